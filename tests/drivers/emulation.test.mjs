// What Playwright's context options and `emulateMedia` change for a page, its frames and its workers.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

let browser, site;

before(async () => {
  browser = await chromium.launch({ executablePath: BINARY });
  site = await listen({
    "/styled": `<!doctype html><style>
      @media print { body { order: 1 } }
      @media (prefers-color-scheme: dark) { body { order: 2 } }
      @media screen and (prefers-reduced-motion:reduce) { body { order: 3 } }
      @media (max-width: 400px) { body { order: 4 } }
      @media (min-resolution: 2dppx) and (pointer: coarse) { body { order: 5 } }
    </style><body>`,
    "/framed": (_, response) =>
      response
        .setHeader("content-type", "text/html")
        .end(`<iframe src="http://localhost:${site.port}/"></iframe>`),
    "/scripted": `<title>quiet</title><script>document.title = "ran"</script>`,
  });
});
after(() => (site?.close(), browser?.close()));

async function open(t, path, options) {
  const page = await browser.newPage(options);
  t.after(() => page.close());
  await page.goto(site.origin + path);
  return page;
}

const matchingRule = (page) => page.evaluate(() => getComputedStyle(document.body).order);

test("style sheets follow the emulated media, after a reload too", async (t) => {
  const page = await open(t, "/styled");
  assert.equal(await matchingRule(page), "0");
  await page.emulateMedia({ media: "print" });
  assert.equal(await matchingRule(page), "1");
  await page.emulateMedia({ media: "screen", colorScheme: "dark" });
  assert.equal(await matchingRule(page), "2");
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await matchingRule(page), "3");
  await page.reload();
  assert.equal(await matchingRule(page), "3");
});

test("a style that is read before the next frame follows the emulated media", async (t) => {
  const page = await open(t, "/styled");
  const session = await page.context().newCDPSession(page);
  const [, { result }] = await Promise.all([
    session.send("Emulation.setEmulatedMedia", { media: "print" }),
    session.send("Runtime.evaluate", { expression: "getComputedStyle(document.body).order" }),
  ]);
  assert.equal(result.value, "1");
});

test("a new viewport fires resize, and then change on media queries", async (t) => {
  const page = await open(t, "/styled");
  await page.evaluate(() => {
    const seen = [];
    addEventListener("resize", () => seen.push(`resize ${innerWidth}x${innerHeight}`));
    window.list = matchMedia("(max-width: 400px)");
    window.changed = new Promise((resolve) => {
      window.list.onchange = (event) => resolve([...new Set(seen), `change ${event.matches}`]);
    });
  });
  await page.setViewportSize({ width: 300, height: 200 });
  assert.deepEqual(await page.evaluate(() => window.changed), ["resize 300x200", "change true"]);
  assert.equal(await matchingRule(page), "4");
});

test("a device has its screen, its pixel ratio and its touch screen", async (t) => {
  const device = { screen: { width: 900, height: 1600 }, deviceScaleFactor: 2, hasTouch: true };
  const page = await open(t, "/styled", { ...device, viewport: { width: 800, height: 500 } });
  const facts = await page.evaluate(() => [
    screen.height,
    devicePixelRatio,
    matchMedia("(device-width: 900px)").matches,
    "ontouchstart" in window,
    navigator.maxTouchPoints,
  ]);
  assert.deepEqual(facts, [1600, 2, true, true, 1]);
  assert.equal(await matchingRule(page), "5");
});

test("turning a phone changes its orientation", async (t) => {
  const page = await open(t, "/", { isMobile: true, viewport: { width: 300, height: 500 } });
  await page.evaluate(() => {
    window.turned = new Promise(
      (resolve) => (screen.orientation.onchange = () => resolve(screen.orientation.angle)),
    );
  });
  assert.equal(await page.evaluate(() => screen.orientation.type), "portrait-primary");
  await page.setViewportSize({ width: 500, height: 300 });
  assert.equal(await page.evaluate(() => window.turned), 90);
});

test("the locale, the time zone and the user agent reach frames of other sites, and workers", async (t) => {
  const page = await open(t, "/framed", {
    locale: "de-DE",
    timezoneId: "America/New_York",
    userAgent: "Mine/1",
  });
  const probe = () => [
    navigator.userAgent,
    navigator.language,
    (1234.5).toLocaleString(),
    Intl.DateTimeFormat().resolvedOptions().timeZone,
    new Date(2024, 0, 15, 12).toISOString(),
    new Date("2024-07-15T12:00:00Z").getHours(),
  ];
  const expected = ["Mine/1", "de-DE", "1.234,5", "America/New_York", "2024-01-15T17:00:00.000Z", 8];
  const inWorker = (source) =>
    new Promise((resolve) => {
      const worker = new Worker(URL.createObjectURL(new Blob([`postMessage((${source})())`])));
      worker.onmessage = ({ data }) => resolve(data);
    });
  assert.deepEqual(await page.evaluate(probe), expected);
  assert.deepEqual(await page.frames()[1].evaluate(probe), expected);
  assert.deepEqual(await page.evaluate(inWorker, `${probe}`), expected);
});

test("a time zone that does not exist is refused", async (t) => {
  const context = await browser.newContext({ timezoneId: "Mars/Olympus" });
  t.after(() => context.close());
  await assert.rejects(context.newPage(), /Invalid timezone ID: Mars\/Olympus/);
});

test("with JavaScript off, a page's scripts do not run", async (t) => {
  const page = await open(t, "/scripted", { javaScriptEnabled: false });
  assert.equal(await page.title(), "quiet");
});

test("a page learns its place only with the permission", async (t) => {
  const page = await open(t, "/", { geolocation: { latitude: 31, longitude: 121 }, permissions: [] });
  const locate = () =>
    new Promise((resolve) =>
      navigator.geolocation.getCurrentPosition(
        ({ coords }) => resolve([coords.latitude, coords.longitude]),
        (error) => resolve(error.code),
      ),
    );
  assert.equal(await page.evaluate(locate), 1);
  await page.context().grantPermissions(["geolocation"], { origin: site.origin });
  assert.deepEqual(await page.evaluate(locate), [31, 121]);
  const query = async () => (await navigator.permissions.query({ name: "geolocation" })).state;
  assert.equal(await page.evaluate(query), "granted");
});
