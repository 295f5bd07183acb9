import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  click,
  inspect,
  openPage,
  tabscope,
  temporaryFolder,
  texts,
  typeCode,
  useChromium,
} from "./harness.mjs";
import { seededProgram } from "./seeded-programs.mjs";
import { assertTrue, screensOf } from "./step-properties.mjs";

const SEEDS = Number(process.env.SEEDS ?? 16);

useChromium();

/** The steps of a program, which must all be true. */
async function stepsOf(page, kind, code, commands = []) {
  const shown = await screensOf(page, { kind, code, commands });
  assertTrue(shown, code);
  return shown.screens;
}

const told = (steps, pattern) => steps.map(({ words }) => words).filter((words) => pattern.test(words));

async function lastWords(page) {
  await click(page, "[data-icon=last]");
  return (await texts(page, ".narration p"))[0];
}

test("every step of every lesson is true", async (t) => {
  const page = await inspect(t, "steps");
  const lessons = await page.evaluate(async () => (await import("inspector/boot.js")).boot.lessons);
  const programs = lessons.filter(({ kind }) => kind !== "shell");
  assert.ok(programs.length > 20);
  for (const { name, code, kind, commands, compare } of programs) {
    assertTrue(await screensOf(page, { code, kind, commands }), name);
    if (compare)
      assertTrue(await screensOf(page, { code, kind, commands, node10: true }), `${name} on Node 10`);
  }
});

test("every step of seeded programs is true", async (t) => {
  const page = await inspect(t, "steps");
  for (let seed = 1; seed <= SEEDS; seed++) {
    const program = seededProgram(seed);
    const shown = await screensOf(page, program, seed % 5 === 0);
    assert.ok(shown.screens.some(({ printed }) => printed.length > 0));
    assert.deepEqual(
      shown.screens.filter(({ isError }) => isError),
      [],
    );
    assertTrue(shown, `${program.code}\n\nseed ${seed}`);
  }
});

test("every step of every order that a search finds is true", async (t) => {
  const page = await inspect(t, "steps");
  const code = `for (const name of "abc") {
  fetch("/api/delay").then(() => console.log(name));
}`;
  const program = { kind: "script", code };
  const { outcomes } = await page.evaluate(async (program) => {
    const { explore } = await import("inspector/server.js");
    return explore(program, new AbortController().signal);
  }, program);
  assert.equal(outcomes.length, 6);
  for (const { schedule, console: lines } of outcomes) {
    const shown = await screensOf(page, { ...program, schedule });
    assert.deepEqual(
      shown.screens.flatMap(({ printed }) => printed),
      lines,
    );
    assertTrue(shown, `the order ${lines}`);
  }
});

test("a function that has returned is off the stack, and its return is its own step", async (t) => {
  const code = `new Promise(function executor(resolve) {
  resolve();
})
  .then(() => {
    console.log("first");
  })
  .then(() => console.log("second"));`;
  const steps = await stepsOf(await inspect(t, "steps"), "script", code);
  const queuing = steps.filter(({ words }) => words.includes("queues a microtask"));
  assert.deepEqual(
    queuing.map(({ words, tops }) => [words, tops]),
    [
      ["Line 4: queues a microtask.", [{ name: "(top level)", line: 4 }]],
      ["The callback has returned. That resolves its promise, which queues a microtask.", []],
    ],
  );
});

test("the microtasks that adopt a promise belong to no unrelated line", async (t) => {
  const code = `const promise = Promise.resolve();
const adopt = async () => promise;
adopt().then(() => console.log("adopted"));
console.log("unrelated");`;
  const steps = await stepsOf(await inspect(t, "steps"), "script", code);
  assert.deepEqual(told(steps, /^Line.*microtask/), ["Line 3: queues a microtask."]);

  const script = path.join(temporaryFolder(t), "adopt.js");
  writeFileSync(script, code);
  const { stdout, stderr } = await tabscope("run", "--explain", script);
  const lines = [...(stdout + stderr).matchAll(/microtask.*adopt\.js:(\d+)/gi)].map((match) => match[1]);
  assert.deepEqual(new Set(lines), new Set(["2"]));
});

test("inline handlers and scripts are marked and quoted where the page has them", async (t) => {
  const code = `<p>页面</p><script>let count = 0;</script><script>count += 1</script>
<button onclick="count++">One</button>
<button id="two" class="wide" onclick="count++">Two</button>
<button id="three" onclick='count--;
  count *= 2'>Three</button>`;
  const steps = await stepsOf(await inspect(t, "steps"), "html", code, ["click #two", "click #three"]);
  assert.deepEqual(told(steps, /^Line/), [
    "Line 1: runs let count = 0",
    "Line 1: runs count += 1",
    "Line 3: runs count++",
    "Line 4: runs count--",
    "Line 5: runs count *= 2",
  ]);
});

test("frame callbacks wait in a queue, which a cancelled one leaves", async (t) => {
  const code = `requestAnimationFrame(() => console.log("c1"));
const handle = requestAnimationFrame(() => console.log("c2"));
requestAnimationFrame(() => console.log("c3"));
cancelAnimationFrame(handle);`;
  const page = await inspect(t, "steps");
  await stepsOf(page, "script", code);
  await typeCode(page, code);
  await click(page, ".run");
  await page.waitForSelector(".machine");
  const lengths = [];
  for (let left = await page.$eval(".position", (slider) => Number(slider.max)); left > 0; left--) {
    await click(page, "[data-icon=forward]");
    const { length } = await texts(page, "[data-source=frame-callback] .chip");
    if (length !== (lengths.at(-1) ?? 0)) lengths.push(length);
  }
  assert.deepEqual(lengths, [1, 2, 3, 2, 1, 0]);
});

test("a timer is not told of once it is cancelled", async (t) => {
  // Each is due at once, so its cancellation races with its way through two other threads.
  const code =
    "for (let i = 0; i < 100; i++) clearTimeout(setTimeout(() => {}, 0));\nsetTimeout(() => {}, 20);";
  const steps = await stepsOf(await inspect(t, "steps"), "script", code);
  assert.equal(told(steps, /cancels/).length, 100);
  for (const { words, heads } of steps) {
    if (words.startsWith("event-trigger puts")) assert.equal(heads.length, 1, words);
  }
});

test("a worker is told as a worker, and an empty stack with its thread's name", async (t) => {
  const page = await inspect(t, "steps");
  const code = `const source = "Promise.resolve().then(() => postMessage(1));";
new Worker(URL.createObjectURL(new Blob([source]))).onmessage = () => console.log("got");`;
  const steps = await stepsOf(page, "script", code);
  assert.deepEqual(
    new Set(told(steps, /is empty,/).map((words) => words.split(" is ")[0])),
    new Set(["The call stack of js", "The call stack of worker-1"]),
  );
  assert.match(told(steps, /^Line 2/)[0], /asks for the worker's script/);
  assert.deepEqual(told(steps, /response|Request/), []);
  assert.equal(steps.find(({ words }) => words.startsWith("worker-1 · Line")).tops[0].name, "(top level)");
});

test("the last step says how the program ended", async (t) => {
  const page = await inspect(t, "steps");
  const ending = async (kind, code) => (await stepsOf(page, kind, code)).slice(-2).map(({ words }) => words);

  const failed = await ending("node", 'setTimeout(() => {}, 5000);\nthrow new Error("boom");');
  assert.equal(failed[0], "Line 2: fails with Error: boom");
  assert.match(failed[1], /^Nothing caught the error, so Node exits.* 1 waiting callback never runs/);
  assert.match((await ending("node", "process.exit(3);"))[1], /^process.exit ends Node.* code is 3/);
  assert.match(
    (await ending("node", "setTimeout(() => {}, 5000).unref();"))[1],
    /^Nothing keeps the loop alive/,
  );
  const greedy = 'const kept = [];\nwhile (true) kept.push("x".repeat(2e8));';
  assert.match((await ending("script", greedy))[1], /^The process is gone.*out of memory/);
  // The recording has the end of this task, though not the steps that led there.
  const cut = await ending("script", "for (let i = 0; i < 5100; i++) i;");
  assert.deepEqual(cut, ["Line 1: runs i", "The recording ends here, before the program did."]);
});

test("a run that is cut for time says how long it ran", async (t) => {
  const page = await inspect(t, "steps");
  await typeCode(page, "setTimeout(() => {}, 60_000);");
  await click(page, ".run");
  assert.match(await lastWords(page), /before the program did/);
  assert.match((await texts(page, ".notice.warning"))[0], /after 10 seconds/);
});

test("a page from a cut trace does not claim that the run finished", async (t) => {
  const folder = temporaryFolder(t);
  const [script, trace, html] = ["main.js", "trace.json", "trace.html"].map((name) =>
    path.join(folder, name),
  );
  writeFileSync(script, 'setTimeout(() => console.log("late"), 5);');
  await tabscope("run", script, "--trace", trace, "--instrument=steps");
  writeFileSync(trace, readFileSync(trace).subarray(0, -20));
  writeFileSync(html, (await tabscope("trace", "html", trace)).stdout);
  const page = await openPage(t, `${pathToFileURL(html).href}#steps`);
  assert.match(await lastWords(page), /^The recording ends here/);
  assert.match((await texts(page, ".notice.warning"))[0], /cut short/);
});
