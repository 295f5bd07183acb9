// Nothing that a live tab says or asks is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import {
  assertNothingInjected,
  click,
  inspect,
  MARKUP,
  texts,
  useChromium,
  waitForText,
} from "./harness.mjs";
import { clickInTab, dataUrl, enterAddress, openTab } from "./live-tabs.mjs";

useChromium();

async function search(page, text) {
  await page.locator("[type=search]").fill(text);
  await click(page, ".search [data-icon=forward]");
}

test("output from before the page connects, crash reasons and the timeline outlast a reload", async (t) => {
  const page = await inspect(t, "processes", dataUrl("<script>console.log('ear' + 'ly')</script>"));
  await waitForText(page, ".console li", "early");
  await page.waitForSelector("[data-drawn]");
  await click(page, "[data-command=kill]");
  await waitForText(page, '[data-state="crashed"] .console li', "SIGKILL");

  await page.reload();
  await page.waitForSelector("[data-drawn]");
  await waitForText(page, '[data-state="crashed"] .numbers', "SIGKILL");
  await waitForText(page, ".console li", "SIGKILL");
  assert.deepEqual(await texts(page, ".console li"), ["early", "The process crashed: SIGKILL"]);

  await click(page, "#to-timeline");
  await page.waitForSelector(".chart");
  await page.reload();
  await search(page, "early");
  await waitForText(page, ".details h1", "early");
});

test("the live timeline follows causes, also from a task that is still running", async (t) => {
  const script = "setTimeout(() => { console.log('st' + 'uck'); for (;;); }, 7)";
  const page = await inspect(t, "processes", dataUrl(`<script>${script}</script>`));
  await waitForText(page, ".console li", "stuck");
  // Its scheduling, and its slice.
  await waitForMatches(page, "setTimeout 7 ms", 2);
  await click(page, ".search [data-icon=back]");
  await waitForText(page, ".causes", "LoadDocument");
  assert.match(
    (await texts(page, ".causes .name")).join(" < "),
    /^setTimeout 7 ms < enqueue < timer due < setTimeout 7 ms < parse the document/,
  );
});

test("a lost connection is told until it is back, and repeats no line", async (t) => {
  const page = await inspect(t, "processes", dataUrl("<script>console.log('once')</script>"));
  await waitForText(page, ".console li", "once");
  const sockets = await page.queryObjects(await page.evaluateHandle(() => WebSocket.prototype));
  await sockets.evaluate(([socket]) => socket.close());
  await waitForText(page, ".notice.error", "not answering");
  await page.waitForSelector(".view > .notice.error", { hidden: true });
  await click(page, "[data-command=reload]");
  await page.waitForSelector(".console li:nth-child(3)");
  assert.deepEqual(await texts(page, ".console li"), ["once", "Reloaded", "once"]);
});

/** Refreshes the timeline until a search finds that many events. */
async function waitForMatches(page, text, count) {
  await click(page, "#to-timeline");
  await page.locator("[type=search]").fill(text);
  const isFound = (count) => {
    document.querySelector(".refresh").click();
    return document.querySelector(".found").textContent === `${count} found`;
  };
  await page.waitForFunction(isFound, { polling: 1000 }, count);
}

for (const [awaits, isThinned] of [
  [400, false],
  [50_000, true],
]) {
  test(`a burst of ${awaits} awaits keeps its console line in the timeline`, async (t) => {
    const page = await inspect(t, "processes");
    const burst = `for (let i = 0; i < ${awaits}; i++) await 0; console.log("after the" + " burst")`;
    await openTab(page, 1, `<script type="module">${burst}</script>`);
    await waitForText(page, ".console li", "after the burst");
    // The line itself, and both ends of its message.
    await waitForMatches(page, "after the burst", 3);
    if (!isThinned) assert.deepEqual(await texts(page, ".notice"), []);
  });
}

test("Replay knows that a tab is dead when its other events are gone", async (t) => {
  const page = await inspect(t, "processes");
  await openTab(page, 1, "<script>console.log('short' + ' life')</script>");
  await click(page, "[data-command=kill]");
  await page.waitForSelector('[data-state="crashed"]');
  const flood = `for (;;) {
    for (let i = 0; i < 1000; i++) await 0;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }`;
  await openTab(page, 2, `<script type="module">${flood}</script>`);
  await waitForMatches(page, "short life", 0);
  await click(page, "#to-processes");
  await click(page, '[data-tab="2"] [data-command=kill]');

  for (const prepare of [() => {}, () => page.reload()]) {
    await prepare();
    await waitForText(page, ".console li", "short life");
    await click(page, ".pause");
    await page.keyboard.press("End");
    await waitForText(page, '[data-tab="1"][data-state="crashed"] .numbers', "SIGKILL");
    assert.deepEqual(await texts(page, '[data-tab="1"] .console li'), []);
  }
});

test("a 404 is told on its card until the tab has another document", async (t) => {
  let status = 404;
  const { origin } = await serve(t, { "/": (_, response) => response.writeHead(status).end() });
  const page = await inspect(t, "processes", origin);
  await waitForText(page, '[data-tab="1"] .notice.warning:not([hidden])', "404");
  await page.setViewport({ width: 1280, height: 600 });
  const bottom = await page.$eval("[data-command=reload]", (each) => each.getBoundingClientRect().bottom);
  assert.ok(bottom <= 600, `the buttons end at ${bottom}`);
  status = 200;
  await click(page, "[data-command=reload]");
  await page.waitForSelector(".notice.warning", { hidden: true });
  await waitForText(page, ".console li", "Reloaded");
  assert.match((await texts(page, ".console li"))[0], /404/);
});

test("dialogs show, outlast a reload, and are answered", async (t) => {
  const page = await inspect(t, "processes");
  const script = `onclick = () => {
    alert(${JSON.stringify(MARKUP).replaceAll("<", "\\x3c")});
    console.log(JSON.stringify([confirm("Sure?"), confirm("Really?"), prompt("Name?", "Ann"), prompt("Motto?"), prompt("Age?")]));
  }`;
  await openTab(page, 1, `<script>${script}</script>`);
  await clickInTab(page, 1, 400, 300);
  await waitForText(page, ".tab-dialog p", MARKUP);
  await assertNothingInjected(page);
  await page.keyboard.press("Enter");
  await waitForText(page, ".tab-dialog p", "Sure?");
  assert.deepEqual(await texts(page, ".notice:not([hidden])"), []);

  await page.reload();
  await page.waitForSelector('[data-state="waiting"] [data-role="js"].active');
  await click(page, ".tab-dialog .primary");
  await waitForText(page, ".tab-dialog p", "Really?");
  await click(page, ".tab-dialog .dismiss");
  await waitForText(page, ".tab-dialog p", "Name?");
  await page.keyboard.press("Enter");
  await waitForText(page, ".tab-dialog p", "Motto?");
  const motto = ` "a" b `;
  await page.keyboard.type(`${motto}\n`);
  await waitForText(page, ".tab-dialog p", "Age?");
  await page.keyboard.press("Escape");
  await waitForText(page, ".console li", JSON.stringify([true, false, "Ann", motto, null]));
  await page.waitForSelector(".tab-dialog", { hidden: true });
});

test("a double click on × closes one tab", async (t) => {
  const page = await inspect(t, "processes", ...Array(6).fill(dataUrl("<p>tab")));
  const close = await page.waitForSelector('[data-tab="1"] header [data-icon=close]');
  const { x, y } = await close.clickablePoint();
  await page.mouse.click(x, y);
  await page.waitForSelector('[data-tab="1"]', { hidden: true });
  const under = (x, y) =>
    document.elementFromPoint(x, y).closest("[data-icon=close]")?.closest(".child").dataset.tab;
  assert.equal(await page.evaluate(under, x, y), "2");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await openTab(page, 7, "<p>later");
  assert.equal((await page.$$(".child")).length, 6);
});

test("a slow address shows that it is loading, and Enter again opens no second tab", async (t) => {
  const held = [];
  let arrived;
  const asked = new Promise((resolve) => (arrived = resolve));
  const { origin } = await serve(t, { "/": (_, response) => arrived(held.push(response)) });
  const page = await inspect(t, "processes");
  await enterAddress(page, origin);
  await waitForText(page, ".opening", origin);
  await page.keyboard.press("Enter");
  await asked;

  await click(page, "#language");
  await waitForText(page, ".opening", `正在打开 ${origin}`);
  await enterAddress(page, dataUrl("<title>quick</title>"));
  await waitForText(page, ".title", "quick");
  assert.equal(held.length, 1);
  held[0].setHeader("content-type", "text/html").end("<title>slow</title>");
  await page.waitForSelector(".opening", { hidden: true });
  await waitForText(page, ".title", "slow");
  assert.deepEqual(await texts(page, "[data-tab] .title"), ["quick", "slow"]);
});
