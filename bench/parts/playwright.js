// What Playwright's own page tests cost on tabscope and on Chromium.
import { count, figure, sum, table, target } from "../support/figures.js";
import { listTests, startTests, unpack } from "../support/playwright-suite.js";
import { isNode, memoryOf, treeOf } from "../support/processes.js";

const SAMPLE_MS = 200;

/**
 * Gives each test that passes its duration, and the most memory that the browser was seen to have meanwhile.
 * @param {string[]} names
 * @param {string} browser
 */
async function runOn(names, browser) {
  const { pid, results } = startTests(names, browser);
  /** @type {{ time: number, memory: number }[]} */
  const samples = [];
  const browserMemory = () => sum(treeOf(pid).map((member) => (isNode(member) ? 0 : memoryOf(member))));
  const sampler = setInterval(() => samples.push({ time: Date.now(), memory: browserMemory() }), SAMPLE_MS);
  const passes = (await results.finally(() => clearInterval(sampler))).filter(({ hasPassed }) => hasPassed);
  return new Map(
    passes.map(({ name, start, duration }) => {
      const meanwhile = samples.filter(({ time }) => time >= start && time <= start + duration);
      return [name, { duration, memory: Math.max(0, ...meanwhile.map(({ memory }) => memory)) }];
    }),
  );
}

/** @param {import("../run.js").Setup} setup */
export async function playwright({ programs, clone, every }) {
  if (!programs.chromium) throw new Error("this part needs Chromium");
  if (!clone) throw new Error("this part needs --playwright");
  unpack(clone);
  const all = await listTests();
  const chosen = all.filter((_, index) => index % every === 0);
  const theirs = await runOn(chosen, programs.chromium);
  const ours = await runOn([...theirs.keys()], programs.tabscope);

  const shared = [ours, theirs].map((side) =>
    [...side].filter(([name]) => ours.has(name)).map(([, cost]) => cost),
  );
  /** @param {string} title @param {number[]} values @param {string} unit @param {number} least */
  const row = (title, [our, their], unit, least) => [
    title,
    figure(our, unit),
    figure(their, unit),
    figure(their / our, "x"),
    target(`${least}x`, their / our >= least),
  ];
  const seconds = shared.map((costs) => sum(costs.map(({ duration }) => duration)) / 1000);
  const peaks = shared.map((costs) => Math.max(...costs.map(({ memory }) => memory)));
  const among =
    every === 1 ? count(all.length) : `${count(chosen.length)}, one in ${every} of ${count(all.length)}`;
  return table(
    "Playwright's page tests",
    ["Figure", "tabscope", "Chromium", "Chromium / tabscope", "Target"],
    [
      [`Tests that pass, of ${among}`, count(ours.size), count(theirs.size), "", ""],
      row("Time of those that pass on both", seconds, " s", 2),
      row("Peak memory during those", peaks, " MB", 4),
    ],
  );
}
