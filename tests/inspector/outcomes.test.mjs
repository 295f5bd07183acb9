import assert from "node:assert/strict";
import { test } from "node:test";
import * as harness from "./harness.mjs";

const { assertNothingInjected, chord, inspect, MARKUP, texts, typeCode } = harness;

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
