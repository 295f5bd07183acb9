// Records traces with the real binary, and reads them back.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { runTabscope } from "../../support/shell.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export const program = (name) => fileURLToPath(new URL(`../programs/${name}`, import.meta.url));

/** A folder that goes with the test `t`. Gives a function from a name to its path. */
export function folder(t, files = {}) {
  const root = mkdtempSync(path.join(tmpdir(), "tabscope 跟踪 "));
  t.after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  }
  return (name) => path.join(root, name);
}

/** The address of a server for the programs, whose `/slow` answers after 60 ms. */
export async function serve(t) {
  const server = createServer(async ({ url }, response) => {
    if (url === "/slow") return setTimeout(() => response.end("twelve bytes"), 60);
    const body = await readFile(program(path.basename(url))).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(url)] ?? "text/plain" });
    response.end(body);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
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
