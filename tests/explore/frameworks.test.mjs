// The first depth of a page whose libraries do most of the work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";

/** `render` takes twelve messages, as a framework's scheduler might, and `animate` takes sixty frames. */
const LIBRARY = `var stepsLeft = 0, framesLeft = 0;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { if (--stepsLeft) port2.postMessage(0); };
  function render() { if (!stepsLeft) queueMicrotask(() => port2.postMessage(0)); stepsLeft = 12; }
  function animate() {
    framesLeft = 60;
    setTimeout(function next() { if (framesLeft--) requestAnimationFrame(next); });
  }`;

const pageWith = (t, source) =>
  folderWith(t, {
    "node_modules/framework.js": LIBRARY,
    "data.txt": "",
    "page.html": `<!doctype html><script src="node_modules/framework.js"></script><script>${source}</script>`,
  });

/** Two requests in a row, each of which renders, and beside them one whose `response` is the code under test. */
const besideTwoRenders = (response) => `var stage = 0, isWrong = false;
  const advance = () => fetch("data.txt?" + stage).then(() => { stage++; render(); });
  fetch("data.txt").then(() => { ${response}; console.log(isWrong); });
  advance().then(advance);`;

const DEPTH_1 = ["--depth", "1", "--check", "!isWrong", "page.html"];

test("the first depth joins a library's steps, and says so", async (t) => {
  const cwd = pageWith(t, besideTwoRenders(""));
  const joined = await explore(DEPTH_1, { cwd });
  const full = await explore(["--no-prune", ...DEPTH_1], { cwd });
  const verdict = ({ code, depth, joined_library_steps }) => [code, depth, joined_library_steps];
  assert.deepEqual([joined, full].map(verdict), [
    [0, 1, true],
    [0, 1, false],
  ]);
  assert.ok(joined.runs < full.runs / 2, `${joined.runs} runs against ${full.runs}`);
  const { stdout } = await run(BINARY, ["explore", "--lang", "en", ...DEPTH_1], { cwd });
  assert.match(stdout, /at most 1 delay was tried, with a library's steps in a row taken as one task/);
});

test("it is not claimed before its last run", async (t) => {
  const cwd = pageWith(t, besideTwoRenders(""));
  const { runs } = await explore(DEPTH_1, { cwd });
  const { code, depth } = await explore(["--runs", `${runs - 1}`, ...DEPTH_1], { cwd });
  assert.deepEqual({ code, depth }, { code: 4, depth: 0 });
});

test("it finds a response that is wrong only between two of the user's events", async (t) => {
  const cwd = pageWith(t, besideTwoRenders("isWrong = stage === 1"));
  const { code, outcomes } = await explore(DEPTH_1, { cwd });
  assert.deepEqual([code, outcomes.map(({ check }) => check)], [1, [true, false]]);
  const replay = await run(BINARY, ["run", "--schedule", outcomes[1].schedule, "page.html"], { cwd });
  assert.deepEqual([replay.code, replay.stdout], [0, "true\n"]);
});

test("the search goes on to the orders amid a library's steps", async (t) => {
  const cwd = pageWith(t, besideTwoRenders("isWrong = stage === 1 && stepsLeft === 5"));
  const { outcomes } = await explore(["--check", "!isWrong", "page.html"], { cwd });
  assert.deepEqual(
    outcomes.map(({ check }) => check),
    [true, false],
  );
});

test("a timer is tried before an animation, and not before each of its frames", async (t) => {
  const source = `var isWrong = false; setTimeout(() => { BODY }, 5000); fetch("data.txt").then(animate);`;
  const harmless = await explore(DEPTH_1, { cwd: pageWith(t, source.replace("BODY", "")) });
  assert.equal(harmless.code, 0);
  assert.ok(harmless.runs < 10, `${harmless.runs} runs`);
  const early = await explore(DEPTH_1, {
    cwd: pageWith(t, source.replace("BODY", "isWrong = framesLeft > 0")),
  });
  assert.equal(early.code, 1);
});

test("it finds a response that is wrong only during an animation", async (t) => {
  const source = `var isWrong = false; fetch("data.txt").then(() => (isWrong = framesLeft > 0 && framesLeft < 50));
    fetch("data.txt?next").then(animate);`;
  const { code, joined_library_steps } = await explore(DEPTH_1, { cwd: pageWith(t, source) });
  assert.deepEqual([code, joined_library_steps], [1, true]);
});

const addingStyles = (later) => `for (const color of ["red", "green", "blue"]) {
    var style = document.createElement("style");
    style.textContent = "p { color: " + color + " }";
    document.head.append(style);
  }
  const heard = () => console.log("heard");
  setTimeout(() => { ${later} });`;

test("the load of a style that no one hears is not varied", async (t) => {
  const cwd = pageWith(t, addingStyles("document.body.addEventListener('load', heard, true)"));
  const pruned = await explore(["page.html"], { cwd });
  const full = await explore(["--no-prune", "page.html"], { cwd });
  assert.deepEqual([pruned.exhausted, pruned.outcomes.length, full.outcomes.length], [true, 1, 1]);
  assert.ok(pruned.runs < full.runs, `${pruned.runs} runs against ${full.runs}`);
});

for (const listening of [
  "style.onload = heard",
  "style.setAttribute('onload', 'heard()')",
  "document.addEventListener('load', heard, true)",
]) {
  test(`it is varied if a listener comes later: ${listening}`, async (t) => {
    const cwd = pageWith(t, addingStyles(listening));
    const printed = async (...options) =>
      (await explore([...options, "page.html"], { cwd })).outcomes.map((it) => it.console.join()).sort();
    const pruned = await printed();
    assert.ok(pruned.includes("") && pruned.includes("heard"), pruned.join(" | "));
    assert.deepEqual(pruned, await printed("--no-prune"));
  });
}
