import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertNothingInjected,
  click,
  inspect,
  MARKUP,
  texts,
  useChromium,
  waitForText,
} from "./harness.mjs";
import { openTab, waitForColour } from "./live-tabs.mjs";

useChromium();

const BUTTON = `<div style="position: fixed; inset: 0; background: red"
  onclick="this.style.background = 'blue'; console.log('clicked', event.isTrusted)"></div>
  <script>onkeydown = (event) => console.log("key", JSON.stringify(event.key))</script>`;

test("a tab opens, takes a click and keys, is killed, and reloads", async (t) => {
  const page = await inspect(t, "processes");
  await openTab(page, 1, BUTTON);
  await waitForColour(page, 1, "255,0,0");
  await click(page, '[data-tab="1"] canvas');
  await waitForText(page, ".console li", "clicked true");
  await waitForColour(page, 1, "0,0,255");
  await page.keyboard.type("1 ");
  await waitForText(page, ".console li", 'key "1"');
  await waitForText(page, ".console li", 'key " "');

  const pid = Number(/pid (\d+)/.exec(await texts(page, '[data-tab="1"] .numbers'))[1]);
  process.kill(pid, 0);
  await click(page, "[data-command=kill]");
  await waitForText(page, '[data-state="crashed"] .numbers', "SIGKILL");
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });

  await click(page, "[data-command=reload]");
  await page.waitForSelector('[data-state="running"]');
  await waitForColour(page, 1, "255,0,0");
});

test("a blocked tab's picture goes on fading", async (t) => {
  const page = await inspect(t, "processes");
  const fading = `<body style="background: blue"><div style="position: fixed; inset: 0; background: red" onclick="
    this.animate({ opacity: [1, 0] }, { duration: 1500, fill: 'forwards' });
    requestAnimationFrame(() => setTimeout(() => { for (;;); }))"></div>`;
  await openTab(page, 1, fading);
  await waitForColour(page, 1, "255,0,0");
  await click(page, '[data-tab="1"] canvas');
  await waitForColour(page, 1, "0,0,255");
});

test("a hung tab keeps its js thread lit while its neighbour answers", async (t) => {
  const page = await inspect(t, "processes");
  await openTab(page, 1, BUTTON);
  await openTab(page, 2, BUTTON);
  await click(page, '[data-tab="1"] [data-command=hang]');
  await page.waitForSelector('[data-tab="1"][data-state="unresponsive"] [data-role="js"].active');
  await click(page, '[data-tab="1"] canvas');
  await click(page, '[data-tab="2"] canvas');
  await waitForColour(page, 2, "0,0,255");
  await waitForColour(page, 1, "255,0,0");
});

test("pausing replays the messages, and the timeline finds them", async (t) => {
  const page = await inspect(t, "processes");
  await openTab(page, 1, "<script>setInterval(() => console.log('later'), 200)</script>");
  await waitForText(page, ".wire", "Console");
  await click(page, ".pause");
  await page.keyboard.press("Home");
  await click(page, "[data-icon=play]");
  await page.locator(".speed input").fill("3");
  await waitForText(page, ".wire", "LoadDocument");

  await click(page, "#to-timeline");
  await page.locator("[type=search]").fill("later");
  await page.keyboard.down("Shift");
  await page.keyboard.press("Enter");
  await waitForText(page, ".causes", "timer due");
});

test("a page's title and console stay text", async (t) => {
  const page = await inspect(t, "processes");
  const literal = JSON.stringify(MARKUP).replaceAll("<", "\\x3c");
  await openTab(page, 1, `<script>document.title = ${literal}; console.log(${literal})</script>`);
  await waitForText(page, ".title", MARKUP);
  await waitForText(page, ".console li", MARKUP);
  await assertNothingInjected(page);
});

test("a target that does not load, and a server that has gone, are told", async (t) => {
  const page = await inspect(t, "processes");
  await page.locator("[name=target]").fill("no-such-file.html");
  await page.keyboard.press("Enter");
  await waitForText(page, ".notice.error", "no-such-file.html");
  await page.stopServer();
  await waitForText(page, ".notice.error", "tabscope is not answering");
});
