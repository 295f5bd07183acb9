// Runs the benchmark, and prints its figures as Markdown. docs/performance.md explains each of them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { filesOf, listen } from "../tests/support/server.mjs";
import { app } from "./parts/app.js";
import { churn } from "./parts/churn.js";
import { compare } from "./parts/compare.js";
import { explore } from "./parts/explore.js";
import { loading } from "./parts/loading.js";
import { playwright } from "./parts/playwright.js";
import { quickjs } from "./parts/quickjs.js";
import { races } from "./parts/races.js";
import { scaling } from "./parts/scaling.js";
import { supervision } from "./parts/supervision.js";
import { tracing } from "./parts/tracing.js";
import { describeMachine, findPrograms } from "./support/machine.js";

/**
 * What every part is given.
 * @typedef {object} Setup
 * @property {import("./support/machine.js").Programs} programs
 * @property {number} rounds
 * @property {string} [clone] Of microsoft/playwright.
 * @property {number} every Of so many of its tests, one is run.
 * @property {string} base The address at which this folder's pages are served.
 * @property {string} scratch A folder that is removed at the end.
 */

/** @type {Record<string, (setup: Setup) => Promise<string>>} */
const PARTS = {
  compare,
  loading,
  playwright,
  quickjs,
  supervision,
  scaling,
  churn,
  tracing,
  explore,
  app,
  races,
};

const USAGE = `usage: npm run bench -- [OPTION...]
  --only NAME,...    some of: ${Object.keys(PARTS).join(", ")}
  --rounds N         how often to take each figure (3)
  --tabscope BIN     instead of target/release/tabscope
  --chromium BIN     instead of chromium-headless-shell on PATH
  --lightpanda BIN   instead of lightpanda on PATH
  --quickjs BIN      instead of qjs on PATH
  --playwright DIR   a clone of microsoft/playwright; without one, that part is left out
  --every N          run only every Nth of its tests (1)`;

function readCommandLine() {
  const text = /** @type {const} */ ({ type: "string" });
  const programs = { tabscope: text, chromium: text, lightpanda: text, quickjs: text };
  const { values } = parseArgs({
    options: {
      ...programs,
      only: text,
      rounds: text,
      playwright: text,
      every: text,
      help: { type: "boolean" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const names =
    values.only?.split(",") ??
    Object.keys(PARTS).filter((name) => name !== "playwright" || values.playwright);
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) throw new Error(`there is no part called "${unknown}"`);
  const [rounds, every] = [
    wholeNumber("rounds", values.rounds ?? "3"),
    wholeNumber("every", values.every ?? "1"),
  ];
  const clone = values.playwright && path.resolve(process.env.INIT_CWD ?? ".", values.playwright);
  return { names, rounds, every, clone, programs: findPrograms(values) };
}

/** @param {string} option @param {string} text */
function wholeNumber(option, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} takes a whole number, 1 or more`);
  return Number(text);
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

let request;
try {
  request = readCommandLine();
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exit(2);
}
const { names, ...settings } = request;

// With this set, every tab would compile its glue from source.
delete process.env.TABSCOPE_GLUE_DIR;
const scratch = mkdtempSync(path.join(tmpdir(), "tabscope-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.on("SIGINT", () => process.exit(130));
const server = await listen(filesOf(import.meta.dirname));

console.log(describeMachine(settings.programs, settings.rounds));
for (const name of names) {
  const start = performance.now();
  try {
    console.log(`\n${await PARTS[name]({ ...settings, base: server.origin, scratch })}`);
    console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
  } catch (error) {
    console.error(`${name} failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
server.close();
