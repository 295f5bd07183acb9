import assert from "node:assert/strict";
import { test } from "node:test";
import * as harness from "./harness.mjs";

const { assertNothingInjected, chord, click, inspect, MARKUP, texts, typeCode } = harness;

harness.useChromium();

async function explore(page, code) {
  await typeCode(page, code);
  await chord(page, "Control", "Enter");
  await page.waitForSelector(".outcomes, .notice.error");
}

test("a card shows its page as a picture at full size, and marks what differs in the markup", async (t) => {
  const page = await inspect(t, "explore");
  await explore(
    page,
    `<style>${"p { height: 99px; margin: 0 }".repeat(40)}</style><p id="last"></p><script>
    for (const colour of ["red", "blue"])
      new Blob([colour]).text().then((text) => {
        last.style.background = text;
        last.dataset.note = ${JSON.stringify(MARKUP).replaceAll("<", "\\x3c")};
      });
    </script>`,
  );
  await page.waitForFunction(() => document.querySelectorAll(".outcome img").length === 2);
  const pictures = await page.$$eval(".outcome img", (images) =>
    Promise.all(
      images.map(async (image) => {
        await image.decode();
        const pen = new OffscreenCanvas(50, 50).getContext("2d");
        pen.drawImage(image, 0, 0);
        return [pen.getImageData(30, 30, 1, 1).data.slice(0, 3).join(), image.width / image.naturalWidth];
      }),
    ),
  );
  assert.deepEqual(pictures, [
    ["0,0,255", 1],
    ["255,0,0", 1],
  ]);
  assert.deepEqual(await texts(page, ".outcome mark"), ["blue", "red"]);
  await assertNothingInjected(page);
});

test("outcomes that differ only in a form control show what it holds", async (t) => {
  const page = await inspect(t, "explore");
  await explore(
    page,
    `<input id="same"><input id="colour"><script>
    same.value = "fixed";
    for (const name of ["red", "blue"]) new Blob([name]).text().then((text) => (colour.value = text));
    </script>`,
  );
  const shown = await texts(page, ".form-state li");
  assert.deepEqual(
    shown.map((control) => /red|blue|fixed/.exec(control)[0]),
    ["blue", "red"],
  );
});

test("an outcome's explanation follows a change of language", async (t) => {
  const page = await inspect(t, "explore");
  await explore(page, 'for (const name of "ab") new Blob([name]).text().then(console.log);');
  const english = await texts(page, ".changes li");
  await click(page, "#language");
  const chinese = await texts(page, ".changes li");
  assert.equal(chinese.length, english.length);
  for (const words of chinese) assert.match(words, /\p{Script=Han}/u);
});

test("every order is claimed only by a search that was exhausted", async (t) => {
  const page = await inspect(t, "explore");
  await explore(page, "setTimeout(() => console.log(1))");
  assert.match((await texts(page, ".extent"))[0], /Every order/);

  await explore(page, 'for (const ms of [1, 2]) fetch("/api/delay?ms=" + ms, { method: "POST" });');
  assert.notDeepEqual(await texts(page, ".left-out li"), []);
  assert.doesNotMatch((await texts(page, "main"))[0], /every order|--[a-z]/i);
});

test("code that never ends, or a leftover After load, is told without a flag", async (t) => {
  const page = await inspect(t, "explore");
  await explore(page, "setInterval(() => console.log('tick'), 1)");
  assert.notDeepEqual(await texts(page, ".notice"), []);
  assert.doesNotMatch((await texts(page, ".notice")).join(), /--[a-z]/);

  await page.type("[name=commands]", "click #gone");
  await explore(page, "console.log('ran')");
  assert.deepEqual(await texts(page, ".outcome .console li"), ["ran"]);
  assert.match((await texts(page, ".outcome .notice"))[0], /After load/);
  assert.doesNotMatch((await texts(page, ".notice")).join(), /--[a-z]/);
});
