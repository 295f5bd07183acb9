// Which documents share a process, and what happens when one dies or hangs.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { readPng } from "../support/png.mjs";
import { OBEDIENT, ask, openSites } from "./support.mjs";

const PAGES = { "/frame": OBEDIENT };

test("each site has one process, however its frames nest", async (t) => {
  const { tab, places, origin, elsewhere, frames } = await openSites(t, PAGES);
  for (const place of [...Object.values(places), elsewhere])
    await tab.eval(`void (await embed("${place}/frame"))`);
  await ask(tab, "frames[2]", `embed("${origin}/frame").then(() => {})`);
  const all = await frames();
  assert.deepEqual(
    all.map(({ pid }) => pid === tab.pid),
    [true, true, false, false, true],
  );
  assert.deepEqual([all[3].pid, all[4].parent, all[2].url], [all[2].pid, all[2].id, `${elsewhere}/frame`]);
  assert.equal(await tab.eval("frames[2][0].document.URL"), `${origin}/frame`);
});

test("a frame's process dies alone, leaves a grey box, and the frame can load again", async (t) => {
  const { shell, tab, elsewhere, frames } = await openSites(t, PAGES);
  await tab.eval(`void (await embed("${elsewhere}/frame"))`);
  process.kill((await frames())[0].pid, "SIGKILL");
  const crash = await shell.event(({ event }) => event === "frame-crashed");
  assert.deepEqual([crash.tab, crash.url], [tab.number, `${elsewhere}/frame`]);
  assert.equal((await frames())[0].state, "crashed");

  const file = folder(t)("page.png");
  await tab.screenshot(file);
  assert.notEqual(readPng(file).colourAt(5, 5), readPng(file).colourAt(400, 5));

  await tab.eval(
    `frames[0].postMessage(0, "*"); frames[0].location = "${elsewhere}/frame"; void (await next("load", document.querySelector("iframe")))`,
  );
  assert.equal(await ask(tab, "frames[0]", "1 + 1"), 2);
  assert.ok(!shell.events.some(({ event }) => event === "crashed"));
});

test("`kill pid` ends a frame's process, and refuses the browser's own", async (t) => {
  const { shell, tab, elsewhere, frames } = await openSites(t, PAGES);
  await tab.eval(`void (await embed("${elsewhere}/frame"))`);
  const [browser] = (await shell.command("ps")).processes;
  assert.match((await shell.send(`kill pid ${browser.pid}`)).error, /is not a renderer/);
  assert.match((await shell.send("kill pid")).error, /usage: kill pid PID/);
  await shell.command(`kill pid ${(await frames())[0].pid}`);
  assert.equal((await frames())[0].state, "crashed");
  assert.equal(await tab.eval("1 + 1"), 2);
});

test("a frame that hangs holds up neither its parent nor a screenshot, and can be removed", async (t) => {
  const { shell, tab, elsewhere, frames } = await openSites(t, PAGES, "--hang-timeout", "1");
  await tab.eval(`void (await embed("${elsewhere}/frame"))`);
  await tab.eval(`frames[0].postMessage("for (;;);", "*")`);
  await shell.event(({ event, text }) => event === "notice" && text.includes("unresponsive"));
  assert.equal((await frames())[0].state, "unresponsive");
  await tab.screenshot(folder(t)("page.png"));
  await tab.eval(`document.querySelector("iframe").remove()`);
  assert.deepEqual(await frames(), []);
});

test("a frame's process ends with its tab", async (t) => {
  const { shell, tab, elsewhere, frames } = await openSites(t, PAGES);
  await tab.eval(`void (await embed("${elsewhere}/frame"))`);
  const [{ pid }] = await frames();
  await shell.command(`close ${tab.number}`);
  assert.ok(!existsSync(`/proc/${pid}/fd/0`));
});

test("a removed frame's timers, worker and event stream end", async (t) => {
  const streamEnded = {};
  streamEnded.promise = new Promise((resolve) => (streamEnded.resolve = resolve));
  const { tab, tabs } = await openSites(t, {
    "/frame": `<script>
      setInterval(() => parent.ticks++);
      var ready = Promise.all([next("message", new Worker("worker.js")), next("open", new EventSource("stream"))]);
    </script>`,
    "/worker.js": "postMessage(0); setInterval(() => {}, 5);",
    "/stream": (_, response) => {
      response
        .on("close", streamEnded.resolve)
        .writeHead(200, { "content-type": "text/event-stream" })
        .write(":\n");
    },
  });
  await tab.eval(`frame = await embed("frame"); await frames[0].ready; frame.remove(); ticks = 0`);
  await streamEnded.promise;
  await tab.wait();
  assert.equal(await tab.eval("ticks"), 0);
  while ((await tabs())[0].threads.includes("worker-1"));
});

test("frames nest only so deep", async (t) => {
  const { shell, tab, frames } = await openSites(t, {
    "/deeper": `<script>embed("deeper" + (location.search || "?") + "x")</script>`,
  });
  await tab.eval(`void (await embed("deeper"))`);
  await shell.event(({ text }) => text?.includes("16 deep"));
  assert.equal((await frames()).length, 16);
});

test("a popup shares its opener's fate, unless it has noopener or shows another site", async (t) => {
  const { shell, tab, elsewhere, tabs, logged } = await openSites(t, {
    "/popup": "<script>console.log(location.search, opener !== null)</script>",
  });
  await tab.eval(`open("popup?a"); open("${elsewhere}/popup?b"); open("popup?c", "", "noopener")`);
  await Promise.all(["?a true", "?b true", "?c false"].map(logged));
  await shell.command(`kill ${tab.number}`);
  await shell.event(({ event, tab }) => event === "crashed" && tab === 2);
  assert.deepEqual(
    (await tabs()).map(({ state, opener }) => [state, opener]),
    [
      ["crashed", undefined],
      ["crashed", 1],
      ["running", 1],
      ["running", undefined],
    ],
  );
});

test("a link opens a tab, and a popup closes itself", async (t) => {
  const { shell, tab, elsewhere, tabs, logged } = await openSites(t, {
    "/": `<a href="popup" target="_blank">Open</a>`,
    "/popup": `${OBEDIENT}<script>console.log("opener", opener !== null); opener?.postMessage(0, "*")</script>`,
  });
  await tab.click("a");
  await logged("opener false");
  await tab.eval(
    `popup = open("${elsewhere}/popup"); await next("message"); popup.postMessage("close()", "*")`,
  );
  await shell.event(({ tab, text }) => tab === 3 && text.includes("closed"));
  await tab.wait("popup.closed");
  assert.equal((await tabs()).length, 2);
});
