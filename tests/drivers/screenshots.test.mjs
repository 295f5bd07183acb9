// The pictures that a driver takes.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { decodePng } from "../support/png.mjs";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

let browser, site;

before(async () => {
  browser = await chromium.launch({ executablePath: BINARY });
  const tall = () => `<!doctype html><body style="margin: 0; background: #ff0">
    <div style="height: 50px; width: 50px; background: #f00"></div>
    <div style="height: 2100px"></div>
    <iframe src="http://localhost:${site.port}/blue" style="display: block; border: 0; width: 60px; height: 50px"></iframe>`;
  site = await listen({
    "/tall": (_, response) => response.setHeader("content-type", "text/html").end(tall()),
    "/blue": `<body style="background: #00f">`,
    "/faint": `<body style="margin: 0"><div style="height: 50px; background: #ff000080"></div>`,
  });
});
after(() => (site?.close(), browser?.close()));

async function open(t, path, options) {
  const page = await browser.newPage({ viewport: { width: 100, height: 100 }, ...options });
  t.after(() => page.close());
  await page.goto(site.origin + path);
  return page;
}

const picture = async (target, options) => decodePng(await target.screenshot(options));

test("a full page has what is out of view, frames too, wherever it is scrolled", async (t) => {
  const page = await open(t, "/tall");
  await page.evaluate(() => scrollTo(0, 700));
  const { width, height, colourAt } = await picture(page, { fullPage: true });
  assert.deepEqual([width, height], [100, 2200]);
  assert.deepEqual(
    [colourAt(10, 10), colourAt(10, 1500), colourAt(10, 2149), colourAt(10, 2150), colourAt(80, 2190)],
    ["#ff0000", "#ffff00", "#ffff00", "#0000ff", "#ffff00"],
  );
  assert.equal(await page.evaluate(() => scrollY), 700);
});

test("a clip is drawn at the device's scale, and shows the latest change", async (t) => {
  const page = await open(t, "/tall", { deviceScaleFactor: 2 });
  await page.evaluate(() => (document.querySelector("div").style.background = "#0f0"));
  const clip = { x: 40, y: 40, width: 20, height: 30 };
  const { width, height, colourAt } = await picture(page, { clip });
  assert.deepEqual([width, height, colourAt(19, 19), colourAt(20, 20)], [40, 60, "#00ff00", "#ffff00"]);
  assert.equal((await picture(page, { clip, scale: "css" })).width, 20);
});

test("the background is white unless it is omitted, and JPEG is JPEG", async (t) => {
  const page = await open(t, "/faint");
  const [usual, bare] = [await picture(page), await picture(page, { omitBackground: true })];
  assert.deepEqual([usual.colourAt(5, 5), usual.colourAt(5, 80)], ["#ff7f7f", "#ffffff"]);
  assert.deepEqual([bare.colourAt(5, 5), bare.alphaAt(5, 5), bare.alphaAt(5, 80)], ["#ff0000", 128, 0]);
  assert.equal((await page.screenshot({ type: "jpeg" })).toString("hex", 0, 3), "ffd8ff");
});

test("a screencast sends a frame when the picture changes", async (t) => {
  const page = await open(t, "/blue");
  const session = await page.context().newCDPSession(page);
  const shows = async (colour) => {
    for (;;) {
      const { data, sessionId } = await new Promise((resolve) =>
        session.once("Page.screencastFrame", resolve),
      );
      session.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
      const { width, colourAt } = decodePng(Buffer.from(data, "base64"));
      if (colourAt(5, 5) === colour) return width;
    }
  };
  const [width] = await Promise.all([
    shows("#0000ff"),
    session.send("Page.startScreencast", { maxWidth: 50 }),
  ]);
  assert.equal(width, 50);
  await Promise.all([shows("#00ff00"), page.evaluate(() => (document.body.style.background = "#0f0"))]);
});
