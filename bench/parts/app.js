// What one explored run of an app costs, beside the same steps in a fresh context of Chromium.
import { readFileSync } from "node:fs";
import { withApp } from "../support/antd.js";
import { launchChromium } from "../support/engines.js";
import { figure, median, repeat, sum, table, target } from "../support/figures.js";
import { runProgram } from "../support/tabscope.js";

const RUNS = 10;
const TICK_MS = 10;
const IS_FILTERED = "document.querySelectorAll('td.name').length === 2";

/** The whole machine's, since both browsers end processes as they go. @param {() => Promise<unknown>} work */
async function processorTime(work) {
  const busy = () => sum(readFileSync("/proc/stat", "utf8").split(/\s+/).slice(1, 4).map(Number)) * TICK_MS;
  const before = busy();
  await work();
  return busy() - before;
}

/** @param {string} binary @param {string} url */
async function ofTabscope(binary, url) {
  const steps = ["--do", "type #query be", "--do", `wait ${IS_FILTERED}`, "--timeout", "600"];
  /** @param {number} runs */
  const search = (runs) =>
    runProgram(binary, ["explore", url, "--check", "true", "--runs", `${runs}`, ...steps]).catch((error) => {
      // A search that is cut short exits with 4.
      if (error.code !== 4) throw error;
    });
  return ((await processorTime(() => search(RUNS + 1))) - (await processorTime(() => search(1)))) / RUNS;
}

/** @param {string} binary @param {string} url */
async function ofChromium(binary, url) {
  const browser = await launchChromium(binary);
  async function visit() {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    await page.goto(url);
    await (await page.waitForSelector("#query"))?.type("be");
    await page.waitForFunction(IS_FILTERED);
    await context.close();
  }
  try {
    await visit();
    return (await processorTime(() => repeat(RUNS, visit))) / RUNS;
  } finally {
    await browser.close();
  }
}

/** @param {import("../run.js").Setup} setup */
export async function app({ programs: { tabscope, chromium }, rounds }) {
  if (!chromium) throw new Error("this part needs Chromium");
  const pairs = await withApp((url) =>
    repeat(rounds, async () => [await ofTabscope(tabscope, url), await ofChromium(chromium, url)]),
  );
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const row = [
    "`antd-admin`",
    figure(ours, " ms"),
    figure(theirs, " ms"),
    target("less than Chromium", ours < theirs),
  ];
  return table("Processor time of one explored run", ["App", "tabscope", "Chromium", "Target"], [row]);
}
