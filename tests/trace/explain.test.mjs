import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { BINARY } from "../support/programs.mjs";
import { assertInOrder, program, succeed } from "../support/traces.mjs";

/** Both streams in one, as a terminal shows them. */
function narration(t, command, ...args) {
  const file = folder(t)("output.txt");
  const output = openSync(file, "w");
  const options = { stdio: ["ignore", output, output], timeout: 60_000 };
  const { status } = spawnSync(BINARY, [command, "--explain", ...args], options);
  closeSync(output);
  assert.equal(status, 0, readFileSync(file, "utf8"));
  return readFileSync(file, "utf8");
}

test("a page's tasks and microtasks are told between its own lines", (t) => {
  assertInOrder(narration(t, "run", "--lang", "en", program("order.js")), [
    /timer thread.*order\.js:1:/,
    /queues a microtask.*order\.js:2:/,
    /^script$/,
    /Microtask runs.*order\.js:2:/,
    /^promise$/,
    /microtask queue is empty/,
    /Task "setTimeout 10 ms" runs/,
    /^timeout$/,
  ]);
});

test("forced layouts and frames are told", (t) => {
  const text = narration(t, "run", "--lang", "en", "--do", "click #go", program("click.html"));
  assertInOrder(text, [/forces a layout.*click\.html:8:/, /Rendering update/, /draws a frame/]);
});

test("Node's phases are told", (t) => {
  assertInOrder(narration(t, "node", "--lang", "en", program("phases.js")), [
    /Turn 1 of the loop/,
    /Phase: poll/,
    /nextTick callback runs/,
    /^tick$/,
    /Microtask runs/,
    /^promise$/,
    /Phase: check/,
    /^immediate$/,
    /Phase: timers/,
    /^timeout$/,
  ]);
});

test("it speaks Chinese", (t) => {
  const text = narration(t, "run", "--lang", "zh", program("order.js"));
  assertInOrder(text, [/执行微任务/, /^promise$/, /执行宏任务/, /^timeout$/]);
});

for (const command of ["run", "node"]) {
  test(`stdout holds only the script's lines: ${command}`, async () => {
    const { stdout } = await succeed(command, "--explain", program("order.js"));
    assert.equal(stdout, "script\npromise\ntimeout\n");
  });
}
