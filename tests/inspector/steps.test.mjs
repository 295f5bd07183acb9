import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import * as harness from "./harness.mjs";

const { assertNothingInjected, click, inspect, MARKUP, texts, typeCode, waitForText, walk } = harness;

harness.useChromium();

async function run(page, code) {
  await typeCode(page, code);
  await click(page, ".run");
  await page.waitForSelector(".machine");
}

async function finalConsole(page) {
  await click(page, "[data-icon=last]");
  return texts(page, ".output li");
}

test("a lesson steps forwards, and backwards through the same states", async (t) => {
  const page = await inspect(t, "lessons/await");
  await click(page, ".skip");
  const forwards = await walk(page, "ArrowRight");
  const output = ["before await", "inner", "script end", "after await", "then", "timeout"];
  assert.deepEqual(forwards[0].console, []);
  assert.deepEqual(forwards.at(-1).console, output);

  const printing = (text) => forwards.find((step) => step.console.at(-1) === text);
  assert.equal(printing("inner").line, 'console.log("inner");');
  assert.deepEqual(printing("inner").stack, ["inner", "outer", "(top level)"]);
  assert.equal(printing("script end").microtasks.length, 2);
  assert.match(printing("script end").microtasks[0], /log\("after await"\)/);
  assert.equal(printing("script end").timers.length, 1);
  assert.deepEqual(printing("after await").stack, ["outer"]);

  assert.deepEqual(await walk(page, "ArrowLeft"), forwards.toReversed());
});

test("a wrong prediction leads to the step where the run went otherwise", async (t) => {
  const page = await inspect(t, "lessons/tasks-and-microtasks");
  await page.waitForSelector(".choices");
  assert.equal(await page.$eval(".lesson-text", (text) => text.checkVisibility()), false);
  for (const line of ["script start", "executor", "script end", "timeout", "then"]) {
    await click(page, `.choices button::-p-text(${line})`);
  }
  assert.deepEqual(await texts(page, ".wrong, .instead"), ["timeout", "then"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await texts(page, ".output .fresh"), ["then"]);
});

test("a shell lesson shows one tab crashed and one hung", async (t) => {
  const page = await inspect(t, "lessons/crash-isolation", "--lang", "zh");
  await page.waitForSelector(".transport");
  const seen = new Set();
  const last = Number(await page.$eval(".position", (slider) => slider.max));
  for (let step = 0; step < last; step++) {
    await page.keyboard.press("ArrowRight");
    seen.add((await texts(page, ".state")).join());
  }
  assert.ok(seen.has("运行中,已崩溃,无响应"), [...seen].join("\n"));
  assert.deepEqual(await texts(page, ".state"), ["运行中", "运行中", "已崩溃"]);
});

test("the editor offers Node, shows its phases, switches to Node 10 and keeps its code", async (t) => {
  const page = await inspect(t, "steps");
  const code = `for (const name of "ab") setImmediate(() => {
  console.log(name);
  process.nextTick(() => console.log("tick " + name));
});`;
  await typeCode(page, code);
  await click(page, ".notice.info button");
  await page.waitForSelector(".ring");
  const steps = await walk(page, "ArrowRight");
  assert.equal(steps.find((step) => step.console.length > 0).phase, "check");
  assert.deepEqual(steps.at(-1).console, ["a", "tick a", "b", "tick b"]);
  await click(page, "[name=node10]");
  assert.deepEqual(await finalConsole(page), ["a", "b", "tick a", "tick b"]);
  await page.reload();
  assert.equal(await page.$eval(".listing textarea", (field) => field.value), code);
});

test("the editor takes a module that fetches, and an HTML fragment that is clicked", async (t) => {
  const page = await inspect(t, "steps");
  await run(
    page,
    'const response = await fetch("/api/delay?ms=20&body=hi");\nconsole.log(await response.text());',
  );
  assert.deepEqual(await finalConsole(page), ["hi"]);
  await page.type("[name=commands]", "click button");
  await run(page, "<button onclick=\"console.log('pressed')\">Go</button>");
  assert.deepEqual(await finalConsole(page), ["pressed"]);
  assert.ok(await page.$eval(".screen img", async (image) => (await image.decode(), image.naturalWidth > 0)));
});

test("a syntax error points at its line", async (t) => {
  const page = await inspect(t, "steps");
  await run(page, "let a = 1;\nlet b = ;\nlet c = 3;");
  await waitForText(page, ".notice.error", "SyntaxError");
  assert.deepEqual(await texts(page, '[data-mark="error"]'), ["let b = ;"]);
});

test("in Chinese, task names and the engine's hints are Chinese, and name no shell command", async (t) => {
  const page = await inspect(t, "steps", "--lang", "zh");
  await run(page, 'fetch("/api/delay?ms=1").then(() => globalThis.eval("req" + "uire"));');
  const steps = await walk(page, "ArrowRight");
  const words = steps.map((step) => step.words).join("\n");
  assert.match(words, /delay\?ms=1 的响应/);
  assert.doesNotMatch(words, /response to/);
  assert.match(steps.at(-1).console[0], /提示：require 属于 Node，浏览器里没有$/m);
});

test("an endless loop is cut, and the next run works", async (t) => {
  const page = await inspect(t, "steps");
  await run(page, "let turns = 0;\nwhile (true) turns++;");
  await waitForText(page, ".notice.warning", "cut at its limit");
  await run(page, 'console.log("fine")');
  assert.deepEqual(await finalConsole(page), ["fine"]);
});

test("code, names and output stay text", async (t) => {
  const page = await inspect(t, "steps");
  const literal = JSON.stringify(MARKUP);
  await run(
    page,
    `const named = { ${literal}() { console.log(${literal}); } };\nnamed[${literal}]();\nthrow ${literal};`,
  );
  const steps = await walk(page, "ArrowRight");
  assert.equal(steps.at(-1).console[0], MARKUP);
  assert.ok(steps.some((step) => step.stack[0] === MARKUP));
  await assertNothingInjected(page);
});

test("explore finds the stale result, and shows where the two orders part", async (t) => {
  const page = await inspect(t, "lessons/stale-search");
  await click(page, ".edit");
  await waitForText(page, ".run", "Run");
  await click(page, "#to-explore");
  await waitForText(page, ".run", "Explore");
  await click(page, ".run");
  await page.waitForSelector(".outcome, .notice");
  assert.deepEqual(await texts(page, ".notice"), []);
  assert.deepEqual(await texts(page, ".outcome .console"), ["shows cat", "shows ca"]);
  await click(page, ".compare");
  await page.waitForSelector(".parting");
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".side .output li"), ["shows cat", "shows ca"]);
});

test("outcomes that differ only in their warnings show them", async (t) => {
  const page = await inspect(t, "explore");
  await typeCode(page, 'for (const name of "ab") new Blob([name]).text().then(console.warn);');
  await click(page, ".run");
  await page.waitForSelector(".outcome, .notice");
  assert.deepEqual(await texts(page, ".outcome [data-level=warn]"), ["a", "b", "b", "a"]);
});

test("a search leaves no process behind", async (t) => {
  const page = await inspect(t, "explore");
  await page.waitForSelector(".listing");
  const before = harness.childrenOf(page.serverPid);
  await typeCode(page, 'for (const name of "ab") new Blob([name]).text().then(console.log);');
  await click(page, ".run");
  await page.waitForSelector(".outcome");
  const left = () => harness.childrenOf(page.serverPid).filter((pid) => !before.includes(pid));
  const deadline = Date.now() + 30_000;
  while (left().length > 0 && Date.now() < deadline) await setImmediate();
  assert.deepEqual(left(), []);
});

test("no view scrolls sideways at 200% text, and none scrolls at all at 100%", async (t) => {
  const page = await inspect(t, "processes", "about:ticker");
  const views = {
    processes: ".child",
    timeline: ".chart",
    steps: ".listing",
    "lessons/stale-search": ".machine",
  };
  for (const size of ["100%", "200%"]) {
    await page.evaluate((size) => (document.documentElement.style.fontSize = size), size);
    for (const [view, selector] of Object.entries(views)) {
      await page.evaluate((view) => (location.hash = view), view);
      await page.waitForSelector(selector);
      const [width, height] = await page.$eval("html", (root) => [root.scrollWidth, root.scrollHeight]);
      assert.ok(
        width <= 1280 && (size === "200%" || height <= 720),
        `${view} at ${size}: ${width}x${height}`,
      );
    }
  }
});
