// How many runs it takes to see each race of bench/races: with `explore`, on Node, and on Node with random delays.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { count, median, repeat, table } from "../support/figures.js";
import { runProgram } from "../support/tabscope.js";

const RACES = path.join(import.meta.dirname, "../races");
const MOST_RUNS = 200;

/** @param {string} line */
const showsTheRace = (line) => line.startsWith("BUG: ");

/** @param {string} binary @param {string} script @param {number} runs */
async function isFoundWithin(binary, script, runs) {
  const options = ["--node", "--json", "--jobs=1", "--timeout=600", `--runs=${runs}`];
  const { stdout } = await runProgram(binary, ["explore", ...options, script]).catch((error) => {
    // With a report, the exit code only gives the verdict.
    if (error.stdout) return error;
    throw error;
  });
  /** @type {{outcomes: {console: string[]}[]}} */
  const report = JSON.parse(stdout);
  return report.outcomes.some((outcome) => outcome.console.some(showsTheRace));
}

/** The smallest `--runs` that finds it. A search takes the same path every time. @param {string} binary @param {string} script */
async function runsToExplore(binary, script) {
  let [tooFew, enough] = [0, 1];
  while (!(await isFoundWithin(binary, script, enough))) {
    if (enough === MOST_RUNS) return Infinity;
    [tooFew, enough] = [enough, Math.min(2 * enough, MOST_RUNS)];
  }
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (await isFoundWithin(binary, script, middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** @param {string[]} args */
async function runsOnNode(args) {
  for (let runs = 1; runs <= MOST_RUNS; runs++) {
    if (showsTheRace((await runProgram(process.execPath, args)).stdout)) return runs;
  }
  return Infinity;
}

/** @param {number} runs */
const cellOf = (runs) => (runs === Infinity ? `none in ${MOST_RUNS}` : count(runs));

/** @param {import("../run.js").Setup} setup */
export async function races({ programs, rounds, scratch }) {
  const folder = path.join(scratch, "races");
  cpSync(RACES, folder, { recursive: true });
  await runProgram("npm", ["install", "--silent", "--ignore-scripts", "--no-audit"], { cwd: folder });
  const { dependencies } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const withDelays = ["--require", path.join(folder, "support/delays.js")];
  const rows = [];
  for (const [name, version] of Object.entries(dependencies)) {
    const script = path.join(folder, `${name}.js`);
    const figures = [
      await runsToExplore(programs.tabscope, script),
      median(await repeat(rounds, () => runsOnNode([script]))),
      median(await repeat(rounds, () => runsOnNode([...withDelays, script]))),
    ];
    rows.push([`${name} ${version}`, ...figures.map(cellOf)]);
  }
  return table(
    "Runs until a real race is first seen",
    ["Package", "`explore`", "Node", "Node with random delays"],
    rows,
  );
}
