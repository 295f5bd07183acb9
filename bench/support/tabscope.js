// Drives the binary: one command to its end, or a session of `shell --json`.
import { execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/** @typedef {{ ok: boolean, error?: string, tab: number, pid: number, value?: unknown }} Reply */

/** Resolves to a program's output. The promise has the running process as `child`. */
export const runProgram = promisify(execFile);

/** The milliseconds in the line that measure.js logs. @param {string} output */
export function reportedTime(output) {
  const ms = Number(output.split(/\s/)[1]);
  if (Number.isNaN(ms)) throw new Error(`a workload printed "${output.trim()}" instead of its time`);
  return ms;
}

export class Shell {
  #child;
  /** @type {((reply: Reply) => void)[]} */
  #waiting = [];
  #events = new EventEmitter();

  /** @param {string} binary @param {string[]} options */
  constructor(binary, options) {
    // Long tasks are the point of some workloads, and must not be taken for hangs.
    const args = ["shell", "--json", "--hang-timeout", "600", ...options];
    this.#child = spawn(binary, args, { stdio: ["pipe", "pipe", "inherit"] });
    this.pid = Number(this.#child.pid);
    this.closed = once(this.#child, "close");
    createInterface(this.#child.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      if (message.event) this.#events.emit(`on-${message.event}`);
      else this.#waiting.shift()?.(message);
    });
  }

  /** @param {string} line */
  async command(line) {
    this.#child.stdin.write(`${line}\n`);
    /** @type {Reply} */
    const reply = await new Promise((resolve) => this.#waiting.push(resolve));
    if (!reply.ok) throw new Error(`${line}: ${reply.error}`);
    return reply;
  }

  /** @param {string} kind */
  nextEvent(kind) {
    return once(this.#events, `on-${kind}`, { signal: AbortSignal.timeout(30_000) });
  }

  async end() {
    this.#child.stdin.end();
    await this.closed;
  }
}

/**
 * @template T
 * @param {string} binary
 * @param {(shell: Shell) => Promise<T>} session
 * @param {string[]} [options]
 */
export async function withShell(binary, session, options = []) {
  const shell = new Shell(binary, options);
  const died = shell.closed.then(([code, signal]) => {
    throw new Error(`the shell ended early, with ${signal ?? `exit code ${code}`}`);
  });
  try {
    return await Promise.race([session(shell), died]);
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
