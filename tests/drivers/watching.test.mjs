// A driven browser's trace, and its narration.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { folder } from "../support/folder.mjs";
import { BINARY, run, start } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { Trace, assertInOrder, why } from "../support/traces.mjs";

test("TABSCOPE_TRACE records every context, and names the driver's calls in both languages", async (t) => {
  const file = folder(t)("trace.json");
  const browser = await chromium.launch({
    executablePath: BINARY,
    env: { ...process.env, TABSCOPE_TRACE: file },
  });
  t.after(() => browser.close());
  for (const word of ["first", "second"]) {
    const page = await browser.newPage();
    await page.evaluate(
      (word) => new Promise((resolve) => setTimeout(() => resolve(console.log(word)), 1)),
      word,
    );
    await page.close();
  }
  await browser.close();

  const trace = new Trace(file);
  const tabOf = (text) =>
    trace.metadata("process_name").findLast(({ pid }) => pid === trace.printerOf(text).pid).args.tab;
  assert.deepEqual([tabOf("first"), tabOf("second")], [1, 2]);
  assert.match(await why(file, "second"), /the test driver's Runtime\.callFunctionOn/);
  assert.match(await why(file, "second", "--lang", "zh"), /测试驱动程序的 Runtime\.callFunctionOn/);
});

test("serve --explain tells of a driver's input, and not of its looking", async (t) => {
  const site = await serve(t, {
    "/": `<button onclick="setTimeout(() => (document.title = 'saved'))">Save</button>`,
  });
  const server = start(t, BINARY, ["serve", "--port", "0", "--explain"]);
  const browser = await chromium.connectOverCDP((await server.prints(/ws:\S+(?=\n)/))[0]);
  const page = await browser.newPage();
  await page.goto(site.origin);
  await page.click("button");
  await page.waitForFunction(() => document.title === "saved");
  await browser.close();
  server.child.kill();
  const { stderr } = await server.ended;
  assertInOrder(stderr, [
    /Task "the test driver's Input\.dispatchMouseEvent" runs/,
    /Task "setTimeout 0 ms" runs/,
  ]);
  assert.doesNotMatch(stderr, /Runtime\.releaseObject/);
});

test("TABSCOPE_TRACE replaces no file of another kind", async (t) => {
  const file = folder(t, { "notes.txt": "mine" })("notes.txt");
  const { code, stderr } = await run(BINARY, ["--remote-debugging-port=0"], {
    env: { TABSCOPE_TRACE: file },
  });
  assert.deepEqual([code, readFileSync(file, "utf8")], [1, "mine"], stderr);
});
