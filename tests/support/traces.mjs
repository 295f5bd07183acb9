// Records traces with the real binary, and reads them back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { folder } from "./folder.mjs";
import { REPOSITORY, runTabscope } from "./programs.mjs";
import { filesOf, serve } from "./server.mjs";

export const program = (name) => path.join(REPOSITORY, "tests/trace/programs", name);

/** The address of a server for the programs, whose `/slow` answers after 60 ms. */
export async function servePrograms(t) {
  const slow = (_, response) => setTimeout(() => response.end("twelve bytes"), 60);
  return (await serve(t, { ...filesOf(program(".")), "/slow": slow })).origin;
}

/** The output of a command that must succeed. */
export async function succeed(...args) {
  const output = await runTabscope(...args);
  assert.equal(output.code, 0, output.stderr);
  return output;
}

export async function record(t, command, ...args) {
  const file = folder(t)("trace.json");
  const { stdout, stderr } = await succeed(command, "--trace", file, ...args);
  return Object.assign(new Trace(file), { stdout, stderr });
}

export const recordClick = (t, ...options) =>
  record(t, "run", ...options, "--do", "click #go", program("click.html"));

export const why = async (file, ...args) => (await succeed("trace", "why", file, ...args)).stdout;
export const show = async (file, ...args) => (await succeed("trace", "show", file, ...args)).stdout;

/** A file that is whole JSON. */
export class Trace {
  constructor(file) {
    this.file = file;
    this.events = JSON.parse(readFileSync(file, "utf8")).traceEvents.toSorted((a, b) => a.ts - b.ts);
  }

  /** The slices or instants of those categories. */
  of(...categories) {
    return this.events.filter(({ cat, ph }) => categories.includes(cat) && (ph === "X" || ph === "i"));
  }

  metadata(name) {
    return this.events.filter((event) => event.ph === "M" && event.name === name);
  }

  threadOf({ pid, tid }) {
    return this.metadata("thread_name").find((event) => event.pid === pid && event.tid === tid)?.args.name;
  }

  /** The task or microtask that printed the line. */
  printerOf(text) {
    const line = this.of("console").find(({ args }) => args.text.trimEnd() === text);
    assert.ok(line, `the trace has no console line "${text}"`);
    return this.of("task", "microtask").find(({ args }) => args.id === line.args.cause);
  }
}

/** Each pattern matches a later line than the one before it. */
export function assertInOrder(text, patterns) {
  let lines = text.split("\n");
  for (const pattern of patterns) {
    const index = lines.findIndex((line) => pattern.test(line));
    assert.ok(index >= 0, `no line matches ${pattern} at its turn in:\n${text}`);
    lines = lines.slice(index + 1);
  }
}
