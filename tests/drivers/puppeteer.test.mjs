// Puppeteer's everyday calls, over each way to reach the browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

const site = await listen({
  "/form": `<!doctype html><title>Form</title><form action=/sent><input name=word><button>Send</button></form>
    <iframe src=/inner></iframe><a href=/popup target=_blank>Open</a>`,
  "*": "<!doctype html><title>Page</title><h1>Hello</h1>",
});
const browser = await puppeteer.launch({ executablePath: BINARY });
after(() => browser.close().then(site.close));

const next = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));

async function open(t, path) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(site.origin + path);
  return page;
}

test("it fills in a form, and goes back", async (t) => {
  const page = await open(t, "/form");
  assert.equal(await page.frames()[1].$eval("h1", (heading) => heading.textContent), "Hello");
  await page.type("input", "hi");
  const [response] = await Promise.all([page.waitForNavigation(), page.locator("button").click()]);
  assert.equal(response.url(), `${site.origin}/sent?word=hi`);
  await page.goBack();
  await page.reload({ waitUntil: "networkidle0" });
  assert.equal(await page.title(), "Form");
});

test("it finds elements by role and name", async (t) => {
  const page = await open(t, "/");
  await page.setContent(`<label>Your name <input id=a></label> <input id=b placeholder="Your name">
    <button id=c><img alt=Send src="data:,"> it</button> <button hidden>Send it</button> <a id=d href=/>Send it</a>
    <div id=e role=tab aria-labelledby="f g"></div> <b id=f>Two</b> <b id=g>parts</b> <input id=h type=submit>`);
  const ids = (query) =>
    page.$$eval(`::-p-aria(${query})`, (all) => all.map((element) => element.id).join(""));
  const queries = ["Your name", "Send it", 'Send it[role="link"]', "Two parts", '[role="button"]'];
  assert.deepEqual(await Promise.all(queries.map(ids)), ["ab", "cd", "d", "e", "ch"]);
});

test("it gets popups, dialogs and calls of exposed functions", async (t) => {
  const page = await open(t, "/form");
  const [popup] = await Promise.all([next(page, "popup"), page.click("a")]);
  await popup.waitForSelector("h1");
  await popup.close();
  page.once("dialog", (dialog) => dialog.accept("21"));
  await page.exposeFunction("double", (text) => 2 * text);
  await page.setContent("<script>result = double(prompt())</script>");
  assert.equal(await page.evaluate("result"), 42);
});

test("a second client sees the pages, and a context has its own storage", async (t) => {
  const page = await open(t, "/stored");
  await page.evaluate(`localStorage.word = "kept"`);
  const second = await puppeteer.connect({ browserURL: `http://${new URL(browser.wsEndpoint()).host}` });
  const same = (await second.pages()).find((each) => each.url() === page.url());
  assert.equal(await same.evaluate("localStorage.word"), "kept");
  const context = await second.createBrowserContext();
  const apart = await context.newPage();
  await apart.goto(page.url());
  assert.equal(await apart.evaluate("localStorage.length"), 0);
  await context.close();
  await (await second.newPage()).goto(`${site.origin}/left`);
  await second.disconnect();
  const left = await (await browser.waitForTarget((target) => target.url().endsWith("/left"))).page();
  assert.equal(await left.title(), "Page");
  assert.equal(await page.title(), "Page");
});

test("it launches with a pipe", async (t) => {
  const piped = await puppeteer.launch({ executablePath: BINARY, pipe: true });
  t.after(() => piped.close());
  const [page] = await piped.pages();
  assert.equal(await page.evaluate("location.href"), "about:blank");
});
