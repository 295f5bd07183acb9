// The programs that tests run: the real binary, and the Node 24 that it is compared with.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = path.resolve(process.env.TABSCOPE ?? path.join(REPOSITORY, "target/debug/tabscope"));
/** `npm ci` installs it, whichever Node runs the tests. */
export const NODE = path.join(REPOSITORY, "node_modules/node/bin/node");

export const DEADLINE_MS = 120_000;

/**
 * @typedef {object} Options
 * @property {string} [cwd]
 * @property {Record<string, string | undefined>} [env] Changes to this process's environment.
 * @property {string | null} [input] With null, standard input stays open.
 */

/** Starts a program, which is killed if it outlasts the deadline. */
export class Program {
  stdout = "";
  stderr = "";

  /** @param {string} command @param {string[]} args @param {Options} [options] */
  constructor(command, args, { cwd, env, input = "" } = {}) {
    const child = spawn(command, args, {
      cwd,
      env: { ...process.env, ...env },
      timeout: DEADLINE_MS,
      killSignal: "SIGKILL",
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    child.stdin.on("error", () => {}); // A program may end without reading its input.
    if (input !== null) child.stdin.end(input);
    this.child = child;
    /** Its output, and its exit code as a shell gives it. */
    this.ended = once(child, "close").then(([code, signal]) => ({
      code: code ?? 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)],
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  /** The first match in its standard output, past or future. @param {RegExp} pattern */
  async prints(pattern) {
    for (;;) {
      const match = pattern.exec(this.stdout);
      if (match) return match;
      const next = await Promise.race([once(this.child.stdout, "data"), this.ended]);
      if ("code" in next) throw new Error(`it ended without printing ${pattern}: ${JSON.stringify(next)}`);
    }
  }
}

/**
 * Starts a program that ends with the test.
 * @param {import("node:test").TestContext} t
 * @param {string} command @param {string[]} args @param {Options} [options]
 */
export function start(t, command, args, options) {
  const program = new Program(command, args, options);
  t.after(() => program.child.kill("SIGKILL"));
  return program;
}

/**
 * Runs a program to its end, and resolves whatever its exit code.
 * @param {string} command @param {string[]} args @param {Options} [options]
 */
export const run = (command, args, options) => new Program(command, args, options).ended;

/** @param {string[]} args */
export const runTabscope = (...args) => run(BINARY, args);
