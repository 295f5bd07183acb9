// Drives the binary: one command to its end, or a session of `shell --json`.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Shell } from "../../tests/support/shell.mjs";

export { Shell };

/** Resolves to a program's output. The promise has the running process as `child`. */
export const runProgram = promisify(execFile);

/** The milliseconds in the line that measure.js logs. @param {string} output */
export function reportedTime(output) {
  const ms = Number(output.split(/\s/)[1]);
  if (Number.isNaN(ms)) throw new Error(`a workload printed "${output.trim()}" instead of its time`);
  return ms;
}

/**
 * @template T
 * @param {string} binary
 * @param {(shell: Shell) => Promise<T>} session
 * @param {string[]} [options]
 */
export async function withShell(binary, session, options = []) {
  // Long tasks are the point of some workloads, and must not be taken for hangs.
  const shell = new Shell(["--hang-timeout", "600", ...options], { command: [binary] });
  try {
    return await session(shell);
  } finally {
    await shell.end();
  }
}

/**
 * Calls a workload of scaling.html or churn.html, and checks that it did all its work.
 * @param {Shell} shell
 * @param {number} tab
 * @param {string} name
 * @param {number} size
 */
export async function callWorkload(shell, tab, name, size) {
  const { value } = await shell.command(`eval ${tab} ${name}(${size})`);
  if (value !== size) throw new Error(`${name}(${size}) gave ${value}`);
}
