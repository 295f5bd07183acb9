// The inspector beside a test driver.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { readProc } from "../../bench/support/processes.js";
import { BINARY, start } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { childrenOf, click, inspect, openPage, useChromium, waitForText } from "./harness.mjs";
import { waitForColour } from "./live-tabs.mjs";

useChromium();

const PAGE = (colour) => `<body style="background: ${colour}"><script>console.log("I am ${colour}")</script>`;

test("it shows the tabs of a client's contexts as they come and go", async (t) => {
  const site = await serve(t, { "/red": PAGE("red"), "/blue": PAGE("blue") });
  const server = start(t, BINARY, ["inspect", "--port", "0", "--remote-debugging-port", "0"]);
  const [address] = await server.prints(/http:\S+(?=\n)/);
  while (!/ws:\S+\n/.test(server.stderr)) await once(server.child.stderr, "data");
  const browser = await chromium.connectOverCDP(/ws:\S+/.exec(server.stderr)[0]);
  t.after(() => browser.close());
  const [red, blue] = [await browser.newPage(), await browser.newPage()];
  await red.goto(`${site.origin}/red`);
  await blue.goto(`${site.origin}/blue`);

  const page = await openPage(t, `${address}#processes`);
  await waitForText(page, '[data-tab="1"]', "I am red");
  await waitForText(page, '[data-tab="2"]', "I am blue");
  await waitForColour(page, 2, "0,0,255");
  await red.close();
  await page.waitForSelector('[data-tab="1"]', { hidden: true });
  const crashed = blue.waitForEvent("crash");
  await click(page, '[data-tab="2"] [data-command=kill]');
  await crashed;
});

test("it runs a command, shows the browsers that it launches, and keeps what they did", async (t) => {
  const { promise: wasSeen, resolve: see } = Promise.withResolvers();
  const site = await serve(t, {
    "/red": PAGE("red"),
    "/blue": PAGE("blue"),
    "/seen": (_, response) => wasSeen.then(() => response.end()),
  });
  const script = `
    import { chromium } from ${JSON.stringify(import.meta.resolve("playwright-core"))};
    import puppeteer from ${JSON.stringify(import.meta.resolve("puppeteer-core"))};
    const [executablePath, origin] = process.argv.slice(1);
    const first = await chromium.launch({ executablePath });
    await (await first.newPage()).goto(origin + "/red");
    const second = await puppeteer.launch({ executablePath });
    await (await second.pages())[0].goto(origin + "/blue");
    await fetch(origin + "/seen");
    await Promise.all([first.close(), second.close()]);`;
  const command = [process.execPath, "--input-type=module", "-e", script, BINARY, site.origin];
  const page = await inspect(t, "processes", "--", ...command);
  await waitForText(page, '[data-tab="1"]', "I am red");
  await waitForText(page, '[data-tab="2"]', "I am blue");
  see();
  await page.waitForFunction(() => !document.querySelector("[data-tab]"));
  await waitForText(page, ".placeholder:not([hidden])", "The test has closed its tabs");
  await click(page, ".placeholder:not([hidden]) button");
  await waitForText(page, ".transport", "1 / ");
  // Only the network process, which is the inspector's own, outlives the browsers.
  const others = () =>
    childrenOf(page.serverPid).filter((pid) => !readProc(`/proc/${pid}/cmdline`).includes("network"));
  for (let tries = 0; others().length > 0 && tries < 300; tries++) await sleep(100);
  assert.deepEqual(others(), []);
});
