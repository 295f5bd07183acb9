// Making a long trace, and asking `trace why` about its end.
import { readFileSync } from "node:fs";
import { timed } from "./figures.js";
import { peakMemoryOf } from "./processes.js";
import { callWorkload, runProgram, withShell } from "./tabscope.js";

/** What each task of scaling.html's `chainTasks` adds to a trace. */
export const EVENTS_A_TASK = 4;

/** @param {string} file @param {string} text */
export function occurrences(file, text) {
  const bytes = readFileSync(file);
  let found = 0;
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) found++;
  return found;
}

/** @param {import("../run.js").Setup} setup @param {string} file @param {number} events */
export function recordChain({ programs, base }, file, events) {
  /** @param {import("./tabscope.js").Shell} shell */
  async function session(shell) {
    const { tab } = await shell.command(`open ${base}/scaling.html`);
    await callWorkload(shell, tab, "chainTasks", events / EVENTS_A_TASK);
  }
  return withShell(programs.tabscope, session, ["--trace", file]);
}

/** @param {string} binary @param {string} file @param {number} events */
export async function askWhy(binary, file, events) {
  let megabytes = 0;
  const ms = await timed(() => {
    const answer = runProgram(binary, ["trace", "why", file, `the end of ${events / EVENTS_A_TASK}`]);
    // A process's peak can only be read while it lives.
    const watch = setInterval(
      () => (megabytes = Math.max(megabytes, peakMemoryOf(Number(answer.child.pid)))),
      2,
    );
    return answer.finally(() => clearInterval(watch));
  });
  return { ms, megabytes };
}
