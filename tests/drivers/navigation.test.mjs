// Navigations, history, frames, popups and dialogs, as Playwright sees them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

const site = await listen({
  "/never": (_, response) => site.server.emit("stalled", response),
  "/silent": () => {},
  "/nothing": (_, response) => response.writeHead(204).end(),
  "/moved": (_, response) => response.writeHead(302, { location: "/arrived" }).end(),
  "/report": (_, response) =>
    response.writeHead(200, { "content-disposition": 'attachment; filename="a.csv"' }).end("1"),
  "/worker.js": "onconnect = ({ ports }) => ports[0].postMessage(1)",
  "/frames": `<iframe name=blank></iframe><iframe name=boxed sandbox></iframe><iframe name=full src=/inner></iframe>`,
  "*": "<!doctype html><title>Page</title>",
});
const browser = await chromium.launch({ executablePath: BINARY });
after(() => browser.close().then(site.close));

async function open(t, path = "/first") {
  const page = await (await browser.newContext({ baseURL: site.origin })).newPage();
  t.after(() => page.context().close());
  await page.goto(path);
  return page;
}

test("goto follows redirects, and names what went wrong", async (t) => {
  const page = await open(t, "/moved");
  assert.equal(page.url(), `${site.origin}/arrived`);
  await assert.rejects(page.goto("/nothing"), /net::ERR_ABORTED/);
  assert.equal(await page.goto("/arrived#part"), null);
  assert.equal(await page.evaluate("location.hash"), "#part");
});

test("a newer navigation or window.stop() ends one that waits for its server", async (t) => {
  const page = await open(t);
  const overtaken = assert.rejects(page.goto("/never"), /net::ERR_ABORTED/);
  await once(site.server, "stalled");
  await Promise.all([page.goto("/second"), overtaken]);

  // As in Chromium, waitForURL would reject on hearing that the first was aborted.
  await Promise.all([
    page.waitForEvent("load"),
    page.evaluate(`location.href = "/silent"; location.href = "/third"`),
  ]);
  assert.equal(page.url(), `${site.origin}/third`);

  const [[response]] = await Promise.all([
    once(site.server, "stalled"),
    page.evaluate(`location.href = "/never"`),
  ]);
  await Promise.all([once(response, "close"), page.evaluate("stop()")]);
  assert.equal(await page.evaluate("location.pathname"), "/third");
});

test("a click waits for the navigation of its form", async (t) => {
  const page = await open(t);
  await page.setContent("<form action=/sent><button name=a value=b>Send</button></form>");
  await page.click("button");
  assert.equal(page.url(), `${site.origin}/sent?a=b`);
});

test("the history has the entries of documents and of pushState", async (t) => {
  const page = await open(t);
  await page.goto("/second");
  await page.evaluate(`history.pushState(1, "", "/third"); history.pushState(2, "", "/fourth")`);
  await page.goBack();
  const session = await page.context().newCDPSession(page);
  const { entries, currentIndex } = await session.send("Page.getNavigationHistory");
  assert.deepEqual(
    entries.map((entry) => entry.url.replace(site.origin, "")),
    ["about:blank", "/first", "/second", "/third", "/fourth"],
  );
  assert.deepEqual([currentIndex, await page.evaluate("history.state")], [3, 1]);
  await page.reload();
  const visited = [];
  for (const move of ["goForward", "goBack", "goBack", "goBack"]) {
    await page[move]();
    visited.push(new URL(page.url()).pathname);
  }
  assert.deepEqual(visited, ["/fourth", "/third", "/second", "/first"]);
});

test("each frame is reported, and runs the init scripts", async (t) => {
  const page = await open(t);
  await page.addInitScript("window.runs = (window.runs ?? 0) + 1");
  await page.goto("/frames");
  const frames = page.mainFrame().childFrames();
  assert.deepEqual(
    frames.map((frame) => `${frame.name()} ${frame.url()}`),
    ["blank about:blank", "boxed about:blank", `full ${site.origin}/inner`],
  );
  assert.deepEqual([await frames[0].evaluate("runs"), await frames[2].evaluate("runs")], [1, 1]);
  await page.goto("/second");
  assert.ok(frames.every((frame) => frame.isDetached()));
});

test("a popup's first request is routed, with or without an opener", async (t) => {
  const page = await open(t);
  await page
    .context()
    .route("**/popup", (route) => route.fulfill({ contentType: "text/html", body: "routed" }));
  for (const features of ["", "noopener"]) {
    const opening = page.evaluate((features) => void window.open("/popup", "", features), features);
    const [popup] = await Promise.all([page.waitForEvent("popup"), opening]);
    await popup.waitForLoadState();
    assert.deepEqual(await popup.evaluate("[document.body.textContent, !!opener]"), [
      "routed",
      features === "",
    ]);
  }
});

test("a Ctrl-click opens a page, which a click can close, and a shared worker is none", async (t) => {
  const page = await open(t);
  await page.setContent("<a href=/second>Open</a>");
  await page.evaluate(
    `new Promise((resolve) => (new SharedWorker("/worker.js").port.onmessage = () => resolve()))`,
  );
  const [other] = await Promise.all([
    page.context().waitForEvent("page"),
    page.click("a", { modifiers: ["Control"] }),
  ]);
  assert.deepEqual(page.context().pages(), [page, other]);
  await other.setContent("<button onclick=window.close()>Close</button>");
  const waiting = assert.rejects(other.evaluate("new Promise(() => {})"), /has been closed/);
  await Promise.all([waiting, other.click("button")]);
});

test("closing a popup that shows a dialog frees its opener", async (t) => {
  const page = await open(t);
  const asking = page.evaluate(`window.open().confirm("Sure?")`);
  const dialog = await page.context().waitForEvent("dialog");
  await dialog.page().close();
  assert.equal(await asking, false);
});

test("beforeunload can keep a page open", async (t) => {
  const page = await open(t);
  await page.evaluate(`void (onbeforeunload = (event) => event.preventDefault())`);
  page.once("dialog", (dialog) => dialog.dismiss());
  await assert.rejects(page.goto("/second"), /net::ERR_ABORTED/);
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(dialog.type(), "beforeunload");
  await Promise.all([page.waitForEvent("close"), dialog.accept()]);
});

test("a download is reported as canceled", async (t) => {
  const page = await open(t);
  await page.setContent("<a href=/file download=notes.txt>Save</a>");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("a")]);
  assert.deepEqual([download.suggestedFilename(), await download.failure()], ["notes.txt", "canceled"]);
  const [second] = await Promise.all([
    page.waitForEvent("download"),
    assert.rejects(page.goto("/report"), /Download/),
  ]);
  assert.deepEqual([second.suggestedFilename(), page.url()], ["a.csv", `${site.origin}/first`]);
});

test("a crash is reported, and other pages go on", async (t) => {
  const page = await open(t);
  const other = await page.context().newPage();
  await Promise.all([page.waitForEvent("crash"), assert.rejects(page.goto("chrome://crash"))]);
  assert.equal(await other.evaluate("navigator.webdriver"), true);
});
