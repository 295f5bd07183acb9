// Generated programs print the same under tabscope as under Node.
// PROGRAMS sets how many, FIRST_SEED where to start, and REFERENCE_NODE10 names a Node 10.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { generate } from "./generator.js";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run } from "../support/programs.mjs";

const PROGRAMS = Number(process.env.PROGRAMS ?? 100);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
assert.ok(PROGRAMS > 0 && FIRST_SEED >= 0, "PROGRAMS and FIRST_SEED must be positive numbers");
const NODE10 = process.env.REFERENCE_NODE10;

async function compare(t, reference) {
  const major = parseInt((await run(reference, ["--version"])).stdout.slice(1));
  const folder = folderWith(t);
  let lines = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
    const { name, source } = generate(seed, major);
    const file = path.join(folder, name);
    fs.writeFileSync(file, source);
    const [expected, actual] = await Promise.all([
      run(reference, [file]),
      run(BINARY, ["node", ...(major === 10 ? ["--semantics", "node10"] : []), file]),
    ]);
    assert.equal(expected.code, 0, expected.stderr);
    assert.deepEqual(
      { seed, major, code: actual.code, stderr: actual.stderr, lines: actual.stdout.split("\n") },
      { seed, major, code: 0, stderr: "", lines: expected.stdout.split("\n") },
    );
    lines += expected.stdout.split("\n").length - 1;
  }
  t.diagnostic(`Node ${major}: ${PROGRAMS} programs, ${lines} lines`);
}

test("generated programs run in Node's order", (t) => compare(t, NODE));

test("exploring a generated program finds no order but the one that Node fixes", async (t) => {
  const folder = folderWith(t);
  for (let seed = FIRST_SEED; seed < FIRST_SEED + Math.ceil(PROGRAMS / 4); seed++) {
    const { name, source } = generate(seed);
    const file = path.join(folder, name);
    fs.writeFileSync(file, source);
    const { exhausted, outcomes } = JSON.parse(
      (await run(BINARY, ["explore", "--json", "--node", file])).stdout,
    );
    assert.deepEqual(
      { seed, exhausted, changes: outcomes.map((outcome) => outcome.changes) },
      { seed, exhausted: true, changes: [[]] },
    );
  }
});

// A skipped test would be counted among those that are fine, so without a Node 10 there is none.
if (NODE10) test("generated programs run in Node 10's order", (t) => compare(t, NODE10));
else console.warn("NOT RUN: generated programs were not compared with Node 10. Set REFERENCE_NODE10 to one.");
