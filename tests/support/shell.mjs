// Drives the real binary ($TABSCOPE, or else the debug build) through `tabscope shell --json`.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const BINARY =
  process.env.TABSCOPE ?? fileURLToPath(new URL("../../target/debug/tabscope", import.meta.url));

const DEADLINE_MS = 60_000;

/** Runs the binary to its end, and resolves whatever its exit code. */
export async function runTabscope(...args) {
  const child = spawn(BINARY, args, { stdio: ["ignore", "pipe", "pipe"], timeout: 2 * DEADLINE_MS });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Starts a shell that ends with the test `t`. */
export async function startShell(t, ...options) {
  const child = spawn(BINARY, ["shell", "--json", ...options]);
  await once(child, "spawn");
  const shell = new Shell(child);
  t.after(() => shell.end());
  return shell;
}

class Shell {
  /** Every event so far, in order. */
  events = [];
  stderr = "";
  #child;
  #exited;
  #replies = [];
  #arrivals = new EventEmitter();

  constructor(child) {
    this.#child = child;
    this.#exited = once(child, "close").then(([code, signal]) => code ?? signal);
    child.stderr.setEncoding("utf8").on("data", (chunk) => (this.stderr += chunk));
    // Writing to a shell that has died is reported by the command that gets no reply.
    child.stdin.on("error", () => {});
    createInterface(child.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      if (!message.event) return this.#replies.shift()(message);
      this.events.push(message);
      this.#arrivals.emit("event");
    });
  }

  get pid() {
    return this.#child.pid;
  }

  /** The reply to a command, whether or not it is `ok`. */
  send(line) {
    if (/[\r\n]/.test(line)) throw new Error(`a command is one line: ${line}`);
    this.#child.stdin.write(`${line}\n`);
    return this.#inTime(new Promise((resolve) => this.#replies.push(resolve)), `a reply to \`${line}\``);
  }

  /** The reply to a command that must succeed. */
  async command(line) {
    const reply = await this.send(line);
    if (!reply.ok) throw this.#failure(`\`${line}\` failed: ${reply.error}`);
    return reply;
  }

  async open(target) {
    const { tab, pid } = await this.command(`open ${target}`);
    return new Tab(this, tab, pid);
  }

  /** The first event, past or future, that `matches`. */
  async event(matches) {
    while (!this.events.some(matches))
      await this.#inTime(once(this.#arrivals, "event"), `an event ${matches}`);
    return this.events.find(matches);
  }

  /** Ends the input, and resolves to the exit code. */
  async end() {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), 10_000);
    return this.#exited.finally(() => clearTimeout(timer));
  }

  async #inTime(promise, what) {
    let timer;
    const late = new Promise((resolve) => (timer = setTimeout(resolve, DEADLINE_MS, "time ran out")));
    const ended = this.#exited.then((code) => `the shell exited with ${code}`);
    const gaveUp = Promise.race([late, ended]).then((why) => {
      throw this.#failure(`${why} while waiting for ${what}`);
    });
    return Promise.race([promise, gaveUp]).finally(() => clearTimeout(timer));
  }

  #failure(message) {
    const recent = this.events.slice(-10).map((event) => JSON.stringify(event));
    return new Error([message, ...recent, this.stderr].join("\n"));
  }
}

const quoted = (word) => (/\s/.test(word) ? `"${word}"` : word);

class Tab {
  constructor(shell, number, pid) {
    Object.assign(this, { shell, number, pid });
  }

  /** The text of its uncaught errors so far. */
  get errors() {
    return this.#events("error").map((event) => event.text);
  }

  /** Its console messages so far, each with `level` and `text`. */
  get console() {
    return this.#events("console");
  }

  async eval(code) {
    return (await this.#command("eval", code)).value;
  }

  click(selector) {
    return this.#command("click", quoted(selector));
  }

  type(selector, characters) {
    return this.#command("type", quoted(selector), characters);
  }

  press(key) {
    return this.#command("press", key);
  }

  /** Until the expression is true, or without one until the tab is idle. */
  wait(expression = "") {
    return this.#command("wait", expression);
  }

  screenshot(file) {
    return this.#command("screenshot", file);
  }

  async reload() {
    this.pid = (await this.#command("reload")).pid;
  }

  #command(name, ...words) {
    return this.shell.command([name, this.number, ...words].join(" ").trimEnd());
  }

  #events(kind) {
    return this.shell.events.filter(({ event, tab }) => event === kind && tab === this.number);
  }
}
