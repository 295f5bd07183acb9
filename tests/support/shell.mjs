// Drives the real binary through `tabscope shell --json`, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { BINARY, DEADLINE_MS } from "./programs.mjs";

/** @typedef {{ ok: boolean, error?: string, tab: number, pid: number, value?: unknown }} Reply */
/** @typedef {{ event: string, tab: number, level?: string, text: string }} ShellEvent */

/**
 * Starts a shell that ends with the test.
 * @param {import("node:test").TestContext} t
 * @param {string[]} options
 */
export const startShell = (t, ...options) => startShellWith(t, {}, ...options);

/**
 * The same, in other surroundings.
 * @param {import("node:test").TestContext} t
 * @param {ConstructorParameters<typeof Shell>[1]} surroundings
 * @param {string[]} options
 */
export async function startShellWith(t, surroundings, ...options) {
  const shell = new Shell(options, surroundings);
  t.after(() => shell.end());
  return shell;
}

export class Shell {
  /** Every event so far, in order. @type {ShellEvent[]} */
  events = [];
  stderr = "";
  #child;
  /** @type {((reply: Reply) => void)[]} */
  #replies = [];
  #arrivals = new EventEmitter();
  /** How to fail each thing that is being waited for. @type {Set<(why: string) => void>} */
  #waits = new Set();
  /** @type {string | undefined} */
  #ending;

  /**
   * @param {string[]} options
   * @param {object} [surroundings]
   * @param {string[]} [surroundings.command] The binary, after any program that is to start it.
   * @param {string} [surroundings.cwd]
   * @param {Record<string, string | undefined>} [surroundings.env] Changes to this process's environment.
   */
  constructor(options, { command: [program, ...args] = [BINARY], cwd, env } = {}) {
    const child = spawn(program, [...args, "shell", "--json", ...options], {
      cwd,
      env: { ...process.env, ...env },
    });
    this.#child = child;
    this.pid = Number(child.pid);
    /** Its exit code, or the signal that ended it. */
    this.exited = once(child, "close").then(([code, signal]) => code ?? signal, String);
    this.exited.then((how) => {
      this.#ending = `the shell ended with ${how}`;
      for (const fail of this.#waits) fail(this.#ending);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk) => (this.stderr += chunk));
    // Writing to a shell that has died is reported by the command that gets no reply.
    child.stdin.on("error", () => {});
    createInterface(child.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      if (!message.event) return this.#replies.shift()?.(message);
      this.events.push(message);
      this.#arrivals.emit("event", message);
    });
  }

  /** The reply to a command, whether or not it is `ok`. @param {string} line @returns {Promise<Reply>} */
  send(line) {
    if (/[\r\n]/.test(line)) throw new Error(`a command is one line: ${line}`);
    this.#child.stdin.write(`${line}\n`);
    return this.#waitFor(`a reply to \`${line}\``, (resolve) => this.#replies.push(resolve));
  }

  /** The reply to a command that must succeed. @param {string} line */
  async command(line) {
    const reply = await this.send(line);
    if (!reply.ok) throw this.#failure(`\`${line}\` failed: ${reply.error}`);
    return reply;
  }

  /** @param {string} target */
  async open(target) {
    const { tab, pid } = await this.command(`open ${target}`);
    return new Tab(this, tab, pid);
  }

  /** The first event, past or future, that matches. @param {(event: ShellEvent) => boolean} matches */
  async event(matches) {
    return this.events.find(matches) ?? this.nextEvent(matches);
  }

  /**
   * The first future event that is of that kind, or matches.
   * @param {string | ((event: ShellEvent) => boolean)} wanted
   * @returns {Promise<ShellEvent>}
   */
  nextEvent(wanted) {
    return this.#waitFor(`an event ${wanted}`, (resolve) => {
      const look = (/** @type {ShellEvent} */ event) => {
        if (typeof wanted === "string" ? event.event !== wanted : !wanted(event)) return;
        this.#arrivals.off("event", look);
        resolve(event);
      };
      this.#arrivals.on("event", look);
    });
  }

  /** Ends the input, and resolves to the exit code. */
  async end() {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), 30_000);
    return this.exited.finally(() => clearTimeout(timer));
  }

  /**
   * Fails if the deadline passes, or the shell ends, before `begin` has resolved it.
   * @template T
   * @param {string} what
   * @param {(resolve: (value: T) => void) => void} begin
   * @returns {Promise<T>}
   */
  #waitFor(what, begin) {
    return new Promise((resolve, reject) => {
      const stop = () => (clearTimeout(timer), this.#waits.delete(fail));
      const fail = (/** @type {string} */ why) => {
        stop();
        reject(this.#failure(`${why} while waiting for ${what}`));
      };
      const timer = setTimeout(fail, DEADLINE_MS, "time ran out");
      if (this.#ending) return fail(this.#ending);
      this.#waits.add(fail);
      begin((value) => (stop(), resolve(value)));
    });
  }

  /** @param {string} message */
  #failure(message) {
    const recent = this.events.slice(-10).map((event) => JSON.stringify(event));
    return new Error([message, ...recent, this.stderr].join("\n"));
  }
}

/** @param {string} word */
const quoted = (word) => (/\s/.test(word) ? `"${word}"` : word);

class Tab {
  /** @param {Shell} shell @param {number} number @param {number} pid */
  constructor(shell, number, pid) {
    this.shell = shell;
    this.number = number;
    this.pid = pid;
  }

  /** The text of its uncaught errors so far. */
  get errors() {
    return this.#events("error").map((event) => event.text);
  }

  /** Its console messages so far, each with `level` and `text`. */
  get console() {
    return this.#events("console");
  }

  /** @param {string} code */
  async eval(code) {
    return (await this.#command("eval", code)).value;
  }

  /** @param {string} selector */
  click(selector) {
    return this.#command("click", quoted(selector));
  }

  /** @param {string} selector @param {string} characters */
  type(selector, characters) {
    return this.#command("type", quoted(selector), characters);
  }

  /** @param {string} key */
  press(key) {
    return this.#command("press", key);
  }

  /** Until the expression is true, or without one until the tab is idle. */
  wait(expression = "") {
    return this.#command("wait", expression);
  }

  /** @param {string} file */
  screenshot(file) {
    return this.#command("screenshot", file);
  }

  async reload() {
    this.pid = (await this.#command("reload")).pid;
  }

  /** @param {string} name @param {string[]} words */
  #command(name, ...words) {
    return this.shell.command([name, this.number, ...words].join(" ").trimEnd());
  }

  /** @param {string} kind */
  #events(kind) {
    return this.shell.events.filter(({ event, tab }) => event === kind && tab === this.number);
  }
}

/**
 * The result of `steps(...args)`, run in the tab.
 * @param {Pick<Tab, "eval">} tab @param {Function} steps @param {unknown[]} args
 */
export function inPage(tab, steps, ...args) {
  return tab.eval(`(0, eval)(${JSON.stringify(`(${steps})`)})(...${JSON.stringify(args)})`);
}
