// A driven browser's trace.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { folder } from "../support/folder.mjs";
import { BINARY } from "../support/programs.mjs";
import { Trace, why } from "../support/traces.mjs";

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
