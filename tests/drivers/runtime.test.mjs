// A driver's code in a page: values, handles, worlds, bindings, the console and workers.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

const ROUTES = {
  "/vandal": `<p id="note">still here</p><script>
    window.secret = 1;
    Array.prototype.toJSON = Object.prototype.toJSON = () => "spoiled";
    JSON = Map = Promise = setTimeout = Node = getComputedStyle = null;
  </script>`,
  "/first": "<script>document.title = window.early</script>",
  "/talk": '<script src="talk.js"></script><script src="missing.js"></script>',
  "/talk.js": 'console.warn("rows", [1, 2], { a: 1 });\nPromise.reject(new RangeError("late"));\nnull.x;',
  "/outer.js": 'console.log("outer"); self.ready = true; onmessage = () => new Worker("inner.js");',
  "/module.js": 'import "./slow.js"; self.ready = true;',
  "/slow.js": (_, response) =>
    setTimeout(() => response.setHeader("content-type", "text/javascript").end(), 200),
  "/inner.js": "self.depth = 2;",
};

let browser, site;

before(async () => {
  site = await listen(ROUTES);
  browser = await chromium.launch({ executablePath: BINARY });
});

after(async () => {
  site.close();
  await browser.close();
});

async function open(t, path = "/") {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(site.origin + path);
  const session = await page.context().newCDPSession(page);
  const { frameTree } = await session.send("Page.getFrameTree");
  const evaluate = async (expression, more) => session.send("Runtime.evaluate", { expression, ...more });
  async function createWorld(worldName) {
    const world = await session.send("Page.createIsolatedWorld", { frameId: frameTree.frame.id, worldName });
    return world.executionContextId;
  }
  return { page, session, evaluate, createWorld };
}

test("values are described as V8 describes them", async (t) => {
  const { evaluate } = await open(t, "/vandal");
  const described = {
    "-0": ["number", undefined, "-0"],
    "7n": ["bigint", undefined, "7n"],
    "[1, 2]": ["object", "array", "Array(2)"],
    "new Set([1])": ["object", "set", "Set(1)"],
    "new (class Cart {})()": ["object", undefined, "Cart"],
    "new Proxy({}, { get() { throw 1 } })": ["object", "proxy", "Proxy(Object)"],
    "var gone = Proxy.revocable({}, {}); gone.revoke(); gone.proxy": ["object", undefined, "Object"],
    note: ["object", "node", "p#note"],
  };
  for (const [expression, expected] of Object.entries(described)) {
    const { type, subtype, description } = (await evaluate(expression, { generatePreview: true })).result;
    assert.deepEqual([type, subtype, description], expected, expression);
  }
  const copied = await evaluate("({ rows: [1, { a: null }] })", { returnByValue: true });
  assert.deepEqual(copied.result.value, { rows: [1, { a: null }] });
  await assert.rejects(evaluate("var a = []; a[0] = a; a", { returnByValue: true }), /chain is too long/);
  await assert.rejects(evaluate("secret++", { throwOnSideEffect: true }), /not supported/);
});

test("a handle works until it is released, and only in its own world", async (t) => {
  const { session, evaluate, createWorld } = await open(t);
  const { objectId } = (await evaluate("({ count: 2 })", { objectGroup: "mine" })).result;
  const { result } = await session.send("Runtime.getProperties", { objectId, ownProperties: true });
  assert.deepEqual(
    result.map(({ name, value }) => [name, value.value]),
    [["count", 2]],
  );
  const call = (more) =>
    session.send("Runtime.callFunctionOn", {
      functionDeclaration: "function (n) { return this.count * n }",
      ...more,
    });
  assert.equal((await call({ objectId, arguments: [{ value: 21 }] })).result.value, 42);
  const elsewhere = { executionContextId: await createWorld("other"), arguments: [{ objectId }] };
  await assert.rejects(call(elsewhere), /same JavaScript world/);
  await session.send("Runtime.releaseObjectGroup", { objectGroup: "mine" });
  await assert.rejects(call({ objectId }), /Could not find object/);
});

test("a world has the DOM, and none of the page's changes to globals", async (t) => {
  const { evaluate, createWorld } = await open(t, "/vandal");
  const expression = `window.mine = 1; new Promise((resolve) => {
    window.addEventListener("ping", () => resolve(JSON.stringify([
      typeof secret, new Map().size, note instanceof Node, getComputedStyle(note).display, top === globalThis,
    ])));
    setTimeout(() => dispatchEvent(new Event("ping")));
  })`;
  const { result } = await evaluate(expression, {
    contextId: await createWorld("clean"),
    awaitPromise: true,
  });
  assert.equal(result.value, '["undefined",0,true,"block",true]');
  assert.equal((await evaluate("typeof mine")).result.value, "undefined");
});

test("an evaluation fails with its error, or when nothing can finish it", async (t) => {
  const { page } = await open(t);
  await assert.rejects(page.evaluate("(() => document.nope())()"), /document\.nope is not a function/);
  const collected = assert.rejects(page.evaluate("new Promise(() => {})"), /garbage collected/);
  const cutOff = assert.rejects(page.evaluate("new Promise((f) => window.kept = f)"), /navigation/);
  await page.waitForFunction("window.kept !== undefined");
  await page.requestGC();
  await collected;
  await page.reload();
  await cutOff;
});

test("init scripts and bindings come before the page's scripts, in each document", async (t) => {
  const { page } = await open(t);
  await page.exposeFunction("double", (n) => 2 * n);
  await page.addInitScript("window.early = typeof double");
  await page.goto(`${site.origin}/first`);
  assert.equal(await page.title(), "function");
  assert.equal(await page.evaluate("double(4)"), 8);
});

test("a binding for a named world is not in the page's", async (t) => {
  const { session, evaluate, createWorld } = await open(t);
  await session.send("Runtime.enable");
  await session.send("Runtime.addBinding", { name: "report", executionContextName: "private" });
  const [contextId, called] = [await createWorld("private"), once(session, "Runtime.bindingCalled")];
  await evaluate('report("hello")', { contextId });
  assert.deepEqual(await called, [{ name: "report", payload: "hello", executionContextId: contextId }]);
  assert.equal((await evaluate("typeof report")).result.value, "undefined");
});

test("console calls, uncaught errors and failed loads are reported", async (t) => {
  const { page } = await open(t);
  const rejected = page.waitForEvent("pageerror", (error) => error.name === "RangeError");
  await page.goto(`${site.origin}/talk`);
  await rejected;
  const [call, failure] = await page.consoleMessages();
  assert.deepEqual([call.type(), call.text()], ["warning", "rows [1, 2] {a: 1}"]);
  assert.equal(call.location().url, `${site.origin}/talk.js`);
  assert.deepEqual(await call.args()[2].jsonValue(), { a: 1 });
  assert.match(failure.text(), /missing\.js.*404/);
  const [thrown] = await page.pageErrors();
  assert.match(thrown.stack, /^TypeError: Cannot read properties of null.*\n.*talk\.js:3:/);
});

test("a field that was filled and removed is collected", async (t) => {
  const { page } = await open(t);
  await page.setContent("<input id=first><input id=second>");
  await page.fill("#first", "a");
  await page.fill("#second", "b");
  await page.evaluate("window.weak = new WeakRef(first); first.remove()");
  await page.requestGC();
  assert.equal(await page.evaluate("weak.deref() === undefined"), true);
});

test("a script's sourceURL names it in stacks", async (t) => {
  const { page } = await open(t);
  await page.addScriptTag({ content: "\nwindow.made = new Error().stack;\n//# sourceURL=named.js" });
  assert.match(await page.evaluate("made"), /at named\.js:2:15/);
});

test("a worker is a target from before its script until it ends, with those below it", async (t) => {
  const { page } = await open(t);
  const [outer, message] = await Promise.all([
    page.waitForEvent("worker"),
    page.waitForEvent("console"),
    page.evaluate('void (window.worker = new Worker("outer.js"))'),
  ]);
  assert.deepEqual([message.text(), message.worker()], ["outer", outer]);
  assert.equal(await outer.evaluate("ready"), true);
  const [inner] = await Promise.all([page.waitForEvent("worker"), page.evaluate("worker.postMessage(0)")]);
  assert.equal(await inner.evaluate("depth"), 2);
  await Promise.all([once(inner, "close"), once(outer, "close"), page.evaluate("worker.terminate()")]);

  const [last] = await Promise.all([
    page.waitForEvent("worker"),
    page.evaluate('void new Worker("inner.js")'),
  ]);
  await Promise.all([once(last, "close"), last.evaluate("void setTimeout(close)")]);
  assert.deepEqual(page.workers(), []);
});

test("evaluation in a module worker waits for its imports", async (t) => {
  const { page } = await open(t);
  const [worker] = await Promise.all([
    page.waitForEvent("worker"),
    page.evaluate('void new Worker("module.js", { type: "module" })'),
  ]);
  assert.equal(await worker.evaluate("self.ready"), true);
});
