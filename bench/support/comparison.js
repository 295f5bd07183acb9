// Takes the same figures on each engine in turn, and sets them side by side.
import * as engines from "./engines.js";
import { figure, median, table, target } from "./figures.js";
import { TITLES } from "./machine.js";

/** @typedef {() => Promise<engines.Engine>} Launch */
/** @typedef {Record<string, number | undefined>} Figures */

/**
 * @param {string} heading
 * @param {{ key: string, title: string, unit: string, least?: number }[]} rows `least` is the target for Chromium's figure over ours.
 * @param {import("../run.js").Setup} setup
 * @param {(launch: Launch, earlier: Figures[]) => Promise<Figures>} measure It also gets that engine's rounds so far.
 */
export async function sideBySide(heading, rows, { programs, rounds }, measure) {
  const contestants = /** @type {const} */ (["tabscope", "chromium", "lightpanda"]).flatMap((name) => {
    const program = programs[name];
    if (!program) return [];
    return { name, launch: () => engines[name](program), samples: /** @type {Figures[]} */ ([]) };
  });
  for (let round = 0; round < rounds; round++)
    for (const { launch, samples } of contestants) samples.push(await measure(launch, samples));

  const peers = contestants.slice(1).map(({ name }) => TITLES[name]);
  const headings = ["Figure", "tabscope", ...peers, ...peers.map((peer) => `${peer} / tabscope`)];
  const hasTargets = programs.chromium && rows.some(({ least }) => least);
  if (hasTargets) headings.push("Target against Chromium");
  const lines = rows.map(({ key, title, unit, least }) => {
    const values = contestants.map(({ samples }) => median(samples.map((sample) => sample[key] ?? NaN)));
    const ratios = values.slice(1).map((value) => value / values[0]);
    const cells = [
      title,
      ...values.map((value) => figure(value, unit)),
      ...ratios.map((ratio) => figure(ratio, "x")),
    ];
    if (hasTargets) cells.push(least ? target(`${least}x`, ratios[0] >= least) : "");
    return cells;
  });
  return table(heading, headings, lines);
}
