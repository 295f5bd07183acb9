import assert from "node:assert/strict";
import { test } from "node:test";
import * as harness from "./harness.mjs";

const { chord, click, goTo, inspect, texts, typeCode, waitForText } = harness;

harness.useChromium();

const FIELD = ".listing textarea";

async function codeIn(page) {
  const code = await (await page.waitForSelector(FIELD)).evaluate((field) => field.value);
  assert.equal((await texts(page, ".editor .line")).join("\n"), code, "the listing shows the field's text");
  return code;
}

async function emptyEditor(t) {
  const page = await inspect(t, "steps");
  await click(page, FIELD);
  await chord(page, "Control", "a");
  await page.keyboard.press("Backspace");
  return page;
}

async function output(page) {
  await click(page, "[data-icon=last]");
  return texts(page, ".output li");
}

async function run(page, code) {
  await typeCode(page, code);
  await chord(page, "Control", "Enter");
  return output(page);
}

async function editLesson(page, name) {
  await goTo(page, `lessons/${name}`);
  await click(page, ".edit");
  await page.waitForSelector(FIELD);
}

test("code that a lesson's Edit replaced comes back by undo, and by a button after a reload", async (t) => {
  const page = await inspect(t, "steps");
  await typeCode(page, "console.log('mine')");
  await editLesson(page, "real-click");
  assert.match(await codeIn(page), /Click me/);
  await chord(page, "Control", "z");
  assert.equal(await codeIn(page), "console.log('mine')");
  assert.equal(await page.$eval("[name=commands]", (field) => field.value), "");

  await editLesson(page, "await");
  await editLesson(page, "node10");
  await page.reload();
  await click(page, ".restore");
  assert.equal(await codeIn(page), "console.log('mine')");
  assert.equal(await page.$eval(".editor select", (select) => select.value), "auto");
  assert.equal(await page.$(".restore"), null);
});

test("two tabs of the inspector each run and keep their own code", async (t) => {
  const first = await inspect(t, "steps");
  await typeCode(first, "console.log('first')");
  await first.reload();
  const second = await first.browserContext().newPage();
  await second.goto(first.url());
  assert.equal(await codeIn(second), "console.log('first')");
  assert.deepEqual(await run(second, "console.log('second')"), ["second"]);
  await first.bringToFront();
  await click(first, ".run");
  assert.deepEqual(await output(first), ["first"]);
  await first.reload();
  assert.equal(await codeIn(first), "console.log('first')");
});

test("lines indent after an opening bracket, and a closing one steps back", async (t) => {
  const page = await emptyEditor(t);
  await page.keyboard.type('go(() => { // }\nif (a) {\nlog("{");\n}\n});\nf([]);');
  for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("\n1");
  assert.equal(await codeIn(page), 'go(() => { // }\n  if (a) {\n    log("{");\n  }\n});\nf([\n  1\n]);');
});

test("Tab indents a block and Shift+Tab outdents it, and the keyboard can still leave", async (t) => {
  const page = await emptyEditor(t);
  await page.keyboard.type("a\nb\n\nc\nd");
  await page.$eval(FIELD, (field) => field.setSelectionRange(2, 7));
  await page.keyboard.press("Tab");
  await chord(page, "Control", "]");
  assert.equal(await codeIn(page), "a\n    b\n\n    c\nd");
  await chord(page, "Shift", "Tab");
  assert.equal(await codeIn(page), "a\n  b\n\n  c\nd");

  const focused = () => page.evaluate(() => document.activeElement.name || document.activeElement.ariaLabel);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "commands");
  await chord(page, "Shift", "Tab");
  assert.equal(await focused(), "Code");
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "commands");
  assert.equal(await codeIn(page), "a\n  b\n\n  c\nd");
});

test("undo goes by words, through changes of view and language", async (t) => {
  const page = await emptyEditor(t);
  await page.keyboard.type("let total = price");
  const session = await page.createCDPSession();
  for (const text of ["j", "jia", "jiage"])
    await session.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.insertText", { text: "价格" });
  assert.equal(await codeIn(page), "let total = price价格");
  await goTo(page, "timeline");
  await click(page, "#language");
  await goTo(page, "explore");
  for (const expected of ["let total = price", "let total", "let", ""]) {
    await chord(page, "Control", "z");
    assert.equal(await codeIn(page), expected);
  }
  await chord(page, "Control", "Shift", "Z");
  await click(page, "[data-icon=redo]");
  assert.equal(await codeIn(page), "let total");
});

test("Ctrl+Enter runs wherever the focus is", async (t) => {
  const page = await inspect(t, "steps");
  await run(page, "console.log(Math.random())");
  for (const selector of ["main", ".position", "#theme", "[name=commands]"]) {
    const before = await output(page);
    await page.focus(selector);
    await chord(page, "Control", "Enter");
    assert.notDeepEqual(await output(page), before, selector);
  }
});

test("scripts, modules and HTML are told apart", async (t) => {
  const page = await inspect(t, "steps");
  const cases = {
    module: [
      "async function f() {}\nif (f) { await f(); }",
      "const f = async () => 1; for await (const x of [f()]) {}",
      "try { await (async () => {})() } finally {}",
      "async function f() {}\nconsole.log(`${await f()}`)",
      "console.log(import.meta.url)",
      "let a = 1; export { a }",
      "async function f() {}\n{ await f(); }\nlet broken = ;",
    ],
    script: [
      "const f = async () =>\n  await 1;",
      "// await\nconst o = {\n  export: 1,\n  import() {},\n};\nimport('x')",
      "document.body.innerHTML = '<b>x</b>'; let broken = ;",
      "function f() { await g(); }",
    ],
    HTML: ["Hello <b>you</b>", "It's here: <button onclick=\"go('x')\">Go</button>", "Name: <input id=a>"],
  };
  for (const [kind, programs] of Object.entries(cases)) {
    for (const code of programs) {
      await typeCode(page, code);
      assert.deepEqual(await texts(page, ".editor option:checked"), [`Browser: auto (${kind})`], code);
    }
  }
  assert.deepEqual(await run(page, "async function f() {}\n{ await f(); console.log('m'); }"), ["m"]);
  assert.deepEqual(
    await run(page, "Hi <b>you</b><script>console.log(document.body.firstChild.data)</script>"),
    ["Hi "],
  );
});

test("with Node chosen, a page's code is offered the browser", async (t) => {
  const page = await inspect(t, "steps");
  for (const code of ["console.log(document.nodeType)", "<script>console.log(9)</script>"]) {
    await page.select(".editor select", "node");
    await typeCode(page, code);
    await click(page, ".advice");
    assert.deepEqual(await output(page), ["9"]);
  }
});

test("an error's hint names no shell command, and a button does what it would", async (t) => {
  const page = await inspect(t, "steps");
  for (const [code, hint] of [
    ["process.exit()", /belongs to Node/],
    ["document.title", /belongs to pages/],
  ]) {
    const [error] = await run(page, code);
    assert.match(error, hint);
    assert.doesNotMatch((await texts(page, "main"))[0], /tabscope (node|run)/);
    await click(page, ".advice");
    await output(page);
    assert.deepEqual(await texts(page, ".notice.error"), []);
  }
});

test("a leftover After load does not block a run, and the warning names no flag", async (t) => {
  const page = await inspect(t, "steps");
  await editLesson(page, "blocked-rendering");
  const code = "setTimeout(() => console.log('ran'), 50)";
  for (const command of ["click #go", "frobnicate"]) {
    if (command !== "click #go") await page.type("[name=commands]", command);
    assert.deepEqual(await run(page, code), ["ran"]);
    const [warning] = await texts(page, ".editor .notice.warning");
    assert.ok(warning.includes("After load") && warning.includes(command), warning);
    assert.doesNotMatch(warning, /--\w|`help`/);
    await click(page, ".editor .notice.warning button");
    assert.deepEqual(await output(page), ["ran"]);
    assert.deepEqual(await texts(page, ".notice"), []);
  }
});

test("on a phone, a run's buttons, narration and panels are on screen", async (t) => {
  const page = await inspect(t, "steps");
  await page.setViewport({ width: 390, height: 664 });
  await click(page, ".run");
  await waitForText(page, ".counter", "1 /");
  const size = await page.$eval("html", (root) => [root.scrollWidth, root.scrollHeight]);
  assert.deepEqual(size, [390, 664]);
  for (const part of await page.$$(".transport button, .narration, .machine > .panel"))
    assert.ok(await part.isIntersectingViewport({ threshold: 1 }));
});
