// Frames, popups, background tabs and the network process: in the map, the task manager, replays and the timeline.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../support/server.mjs";
import * as harness from "./harness.mjs";
import { clickInTab, dataUrl, waitForColour } from "./live-tabs.mjs";

const { click, inspect, openPage, tabscope, temporaryFolder, texts, waitForText, walk } = harness;

harness.useChromium();

const FRAME = '.child[data-kind="frame"]';
const NETWORK = '.child[data-kind="network"]';

/** A page with a frame of its own site, and one of another that fills the picture. */
async function serveFrames(t) {
  const site = await serve(t, {
    "/": (_, response) =>
      response.setHeader("content-type", "text/html").end(`<iframe src="/own"></iframe>
        <iframe src="//localhost:${site.port}/other" style="position: fixed; inset: 0; width: 100%; height: 100%"></iframe>`),
    "/own": "<p>own",
    "/other": `<body style="background: red"><script>console.log("from the frame")</script>`,
  });
  return site;
}

async function pidOf(page, card) {
  await page.waitForSelector(card);
  return Number(/pid (\d+)/.exec(await texts(page, `${card} .numbers`))[1]);
}

/** Each of the task manager's rows: its kind, site and tabs. */
const rowsOf = (page) =>
  page.$$eval(".task-manager tbody tr", (rows) =>
    rows.map((row) => [
      row.dataset.kind,
      ...[".site", ".tabs"].map((it) => row.querySelector(it).textContent),
    ]),
  );

async function openTraceOf(t, ...args) {
  const [trace, html] = ["trace.json", "trace.html"].map((name) => path.join(temporaryFolder(t), name));
  await tabscope("run", "--trace", trace, ...args);
  writeFileSync(html, (await tabscope("trace", "html", trace)).stdout);
  return openPage(t, pathToFileURL(html).href);
}

test("a frame of another site has a card and a row, and dies alone", async (t) => {
  const { origin, port } = await serveFrames(t);
  const page = await inspect(t, "processes", origin);
  await waitForText(page, `${FRAME} .documents`, `localhost:${port}/other`);
  await waitForText(page, '[data-tab="1"] .documents', `127.0.0.1:${port}/own`);
  await waitForColour(page, 1, "255,0,0");
  assert.deepEqual(await texts(page, ".child h2"), ["Tab 1", "Frame of tab 1", "Network process"]);
  assert.deepEqual(await texts(page, '[data-tab="1"] .console li'), ["from the frame"]);

  await click(page, "[name=task-manager]");
  assert.deepEqual(await rowsOf(page), [
    ["browser", "", ""],
    ["network", "", ""],
    ["zygote", "", ""],
    ["renderer", "http://127.0.0.1", "1"],
    ["renderer", "http://localhost", "1"],
  ]);
  const pid = await pidOf(page, FRAME);
  await waitForText(page, `[data-pid="${pid}"] .share`, "%");
  assert.match((await texts(page, `[data-pid="${pid}"] .memory`))[0], /^[\d.]+ MB$/);

  await click(page, `${FRAME} [data-command=kill]`);
  await waitForText(page, `${FRAME}[data-state="crashed"] .numbers`, "SIGKILL");
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
  await waitForColour(page, 1, "221,221,221");
  await page.waitForSelector('[data-tab="1"][data-state="running"]');

  await click(page, "#language");
  await waitForText(page, `${FRAME} h2`, "标签页 1 的 iframe");
  await click(page, "[data-command=reload]");
  await waitForText(page, `${FRAME}[data-state="running"] .documents`, `localhost:${port}/other`);
  assert.equal((await page.$$(FRAME)).length, 1);
});

test("the network process is killed from the task manager, and the next request brings another", async (t) => {
  const { origin } = await serve(t, { "/": `<script>onclick = () => fetch("/")</script>` });
  const page = await inspect(t, "processes", origin);
  const pid = await pidOf(page, NETWORK);
  await click(page, "[name=task-manager]");
  await click(page, `[data-pid="${pid}"] button`);
  await waitForText(page, `${NETWORK}[data-state="crashed"] .numbers`, "SIGKILL");
  await clickInTab(page, 1, 400, 300);
  assert.notEqual(await pidOf(page, `${NETWORK}[data-state="running"]`), pid);

  await click(page, ".pause");
  await page.keyboard.press("End");
  assert.equal((await page.$$(`${NETWORK}[data-state="running"]`)).length, 1);
  const steps = await walk(page, "ArrowLeft");
  assert.match(steps.map(({ words }) => words).join("\n"), /Network process has crashed[^]*SendRequest/);
});

test("a popup is drawn in its opener's process until it goes to another site", async (t) => {
  const { origin, port } = await serve(t, {
    "/": `<script>onclick = () => open("/popup")</script>`,
    "/popup": `<body style="background: blue"><script>onclick = () => (location.hostname = "localhost")</script>`,
  });
  const page = await inspect(t, "processes", origin);
  await clickInTab(page, 1, 400, 300);
  await waitForText(page, '[data-tab="1"] [data-tab="2"] .title', `127.0.0.1:${port}/popup · popup of tab 1`);
  await waitForColour(page, 2, "0,0,255");
  await clickInTab(page, 2, 400, 300);
  await waitForText(page, '.child[data-tab="2"] .numbers', "http://localhost · popup of tab 1");
  assert.equal((await page.$$('[data-tab="2"]')).length, 1);
});

test("a tab is hidden and shown again", async (t) => {
  const script = "document.onvisibilitychange = () => console.log(document.visibilityState)";
  const page = await inspect(t, "processes", dataUrl(`<script>${script}</script>`));
  await click(page, "[data-command=hide]");
  await waitForText(page, ".caption", "In the background");
  await click(page, "[data-command=show]");
  await page.waitForSelector(".caption", { hidden: true });
  await waitForText(page, ".console li", "visible");
  assert.deepEqual(await texts(page, ".console li"), ["hidden", "visible"]);
});

test("a saved trace has each stage of a navigation, and its frames' processes", async (t) => {
  const { origin, port } = await serveFrames(t);
  const page = await openTraceOf(t, origin);
  await click(page, `.navigations ::-p-text(localhost:${port}/other)`);
  const stages = ["request", "DNS", "connection", "response", "choice of process", "commit"];
  assert.deepEqual(await texts(page, ".navigation .name"), [...stages, "parse", "layout", "paint"]);
  await waitForText(page, ".details dl", "Network process · network");
  await click(page, ".navigation li:last-child button");
  await waitForText(page, ".details dl", "Frame of tab 1 · gui");

  await click(page, "#to-processes");
  await waitForText(page, `${FRAME} .documents`, `localhost:${port}/other`);
  assert.deepEqual(await texts(page, '[data-tab="1"] .documents span'), [`127.0.0.1:${port}/own`]);
  await page.keyboard.press("Home");
  assert.equal(await page.$(FRAME), null);
});

test("the timeline says that a schedule held a task", async (t) => {
  const script = path.join(temporaryFolder(t), "race.js");
  writeFileSync(script, `for (const text of ["a", "b"]) new Blob([text]).text().then(console.log)`);
  const { stdout } = await tabscope("explore", "--json", script).catch((found) => found);
  const page = await openTraceOf(t, "--schedule", JSON.parse(stdout).outcomes[1].schedule, script);
  await page.locator("[type=search]").fill("blob");
  const count = Number.parseInt((await texts(page, ".found"))[0]);
  let held = 0;
  for (let match = 0; match < count; match++) {
    await page.keyboard.press("Enter");
    if ((await texts(page, ".details dd")).some((text) => text.includes("Held it back"))) held++;
  }
  assert.equal(held, 1);
});

test("a lesson of two processes is stepped through both, and replayed in the map", async (t) => {
  const page = await inspect(t, "lessons/page-and-server");
  await page.waitForSelector(".transport");
  const words = (await walk(page, "ArrowRight")).map((step) => step.words).join("\n");
  assert.match(words, /Tab 1.*PUT note[^]*Node server.*response\.end\(note\)[^]*Tab 1.*the page reads/);
  await click(page, ".to-map");
  await page.waitForSelector(".process-map:not(.live)");
  assert.deepEqual((await texts(page, ".child h2")).slice(0, 2), ["Node server", "Tab 1"]);
});
