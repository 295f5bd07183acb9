// How many runs a second `tabscope explore` makes on the cases of tests/races.
import { readdirSync } from "node:fs";
import path from "node:path";
import { count, figure, median, repeat, sum, table, target } from "../support/figures.js";
import { filesOf, listen } from "../../tests/support/server.mjs";
import { runProgram } from "../support/tabscope.js";

const RACES = path.join(import.meta.dirname, "../../tests/races");
const LEAST_RUNS_A_SECOND = 100;

/** @param {string} binary @param {string[]} program */
async function search(binary, program) {
  const start = performance.now();
  const { stdout } = await runProgram(binary, ["explore", "--json", ...program]).catch((error) => {
    // Exit code 1 with a report only says that there are several outcomes.
    if (error.code === 1 && error.stdout) return error;
    throw error;
  });
  const report = JSON.parse(stdout);
  return { ms: performance.now() - start, runs: Number(report.runs + report.runs_to_explain) };
}

/** @typedef {{ title: string, runs: number, ms: number }} Result */

/** @param {Result} result */
const rateOf = ({ runs, ms }) => (runs * 1000) / ms;

/** @param {Result} result */
const cellsOf = (result) => [
  result.title,
  count(result.runs),
  figure(result.ms, " ms"),
  figure(rateOf(result)),
];

/** @param {import("../run.js").Setup} setup */
export async function explore({ programs, rounds }) {
  const server = await listen(filesOf(RACES));
  /** @type {Result[]} */
  const cases = [];
  try {
    for (const name of readdirSync(RACES).filter((file) => /\.(html|m?js)$/.test(file))) {
      const program = name.endsWith(".html")
        ? [`${server.origin}/${name}`]
        : ["--node", path.join(RACES, name)];
      const searches = await repeat(rounds, () => search(programs.tabscope, program));
      const [runs, ms] = [median(searches.map((one) => one.runs)), median(searches.map((one) => one.ms))];
      cases.push({ title: `\`${name}\``, runs, ms });
    }
  } finally {
    server.close();
  }
  const all = { title: "All", runs: sum(cases.map((one) => one.runs)), ms: sum(cases.map((one) => one.ms)) };
  const verdict = target(`at least ${LEAST_RUNS_A_SECOND}`, rateOf(all) >= LEAST_RUNS_A_SECOND);
  const rows = [...cases.map((one) => [...cellsOf(one), ""]), [...cellsOf(all), verdict]];
  return table("Exploring", ["Case", "Runs", "Time", "Runs a second", "Target"], rows);
}
