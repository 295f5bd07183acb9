// `node:test` beside Node 24's, and the exploration of tests.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, REPOSITORY, run } from "../support/programs.mjs";

const MOCHA = path.join(REPOSITORY, "node_modules/mocha/bin/mocha.js");
const IMPORTS = `const { after, afterEach, before, beforeEach, describe, it, mock, test } = require("node:test");
  const assert = require("node:assert");
  const log = console.error;\n`;

/** Without durations, and without the errors, whose stacks differ. */
const resultsIn = (stdout) => stdout.split("ℹ duration_ms")[0].replace(/ \([\d.]+ms\)/g, "");

const FILES = {
  "suites, hooks and marks": `
    before(() => log("root before"));
    after(() => log("root after"));
    beforeEach((t) => log("before", t.fullName));
    test("alone", (t) => t.diagnostic("a note"));
    describe("outer", () => {
      afterEach((t) => log("after", t.name));
      it("passes", (t, done) => setImmediate(done));
      it.skip("skipped");
      it.todo("unfinished", () => assert.fail());
      describe("inner", () => it("fails", () => assert.equal(1, 2)));
    });
    describe("broken", () => {
      before(() => assert.fail());
      it("never runs", () => log("ran"));
    });
    test("parent", { concurrency: 2 }, async (t) => {
      const { promise, resolve } = Promise.withResolvers();
      await Promise.all([t.test("waits", () => promise), t.test("frees", () => resolve())]);
    });`,
  "ways to fail": `
    test("timeout", { timeout: 1 }, (t) => new Promise((resolve) => t.signal.addEventListener("abort", resolve)));
    test("plan", (t) => (t.plan(2), t.assert.ok(true)));
    test("uncaught", () => new Promise(() => setImmediate(() => assert.fail())));
    test("not awaited", (t) => void t.test("child", () => new Promise((resolve) => setTimeout(resolve, 20))));`,
  only: `
    test("left out", () => log("ran"));
    describe("suite", () => {
      it("left out", () => log("ran"));
      it.only("chosen", () => {});
    });`,
  mocks: `
    const shop = { price: (count) => 2 * count };
    test("functions", (t) => {
      const price = t.mock.method(shop, "price", () => 0, { times: 2 });
      price.mock.mockImplementationOnce(() => 1);
      log(shop.price(1), shop.price(2), shop.price(3), price.mock.calls.map((call) => call.arguments));
    });
    test("timers", (t) => {
      t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: 1000 });
      const tick = mock.fn();
      setInterval(tick, 30);
      clearTimeout(setTimeout(log, 10, "cleared"));
      setTimeout(log, 50, "due");
      t.mock.timers.tick(100);
      log(tick.mock.callCount(), Date.now());
    });
    test("restored", () => new Promise((resolve) => setTimeout(resolve)));`,
};

for (const [title, source] of Object.entries(FILES)) {
  test(`node:test agrees with Node on ${title}`, async (t) => {
    const options = {
      cwd: folderWith(t, { "main.js": IMPORTS + source }),
      env: { NODE_TEST_CONTEXT: undefined },
    };
    const runs = [
      run(BINARY, ["node", "main.js"], options),
      run(NODE, ["--no-warnings", "main.js"], options),
    ];
    const [ours, nodes] = (await Promise.all(runs)).map((end) => ({ ...end, stdout: resultsIn(end.stdout) }));
    assert.deepEqual(ours, nodes);
  });
}

const specWith = (secondTest) => `
  const assert = require("node:assert");
  const { stat } = require("node:fs/promises");
  describe("files", () => {
    it("waits", () => new Promise((resolve) => setTimeout(resolve, 100)));
    it("keeps order", async () => { ${secondTest} });
  });`;
const RACY = `const order = [];
  await Promise.all([1, 2].map((number) => stat(".").then(() => order.push(number))));
  assert.deepEqual(order, [1, 2]);`;
const SOUND = `assert.deepEqual(await Promise.all([1, 2].map((number) => stat(".").then(() => number))), [1, 2]);`;

const NODE_TEST = `const { describe, it } = require("node:test");`;

const explore = (cwd, ...args) =>
  run(BINARY, ["explore", "--lang", "en", "--node", "--depth", "1", ...args], { cwd });

for (const [runner, command, head] of [
  ["node:test", ["spec.js"], NODE_TEST],
  ["mocha", [MOCHA, "spec.js"], ""],
]) {
  test(`exploring ${runner} names the test that fails in some order, and its token fails it again`, async (t) => {
    const cwd = folderWith(t, { "spec.js": head + specWith(RACY) });
    const { code, stdout, stderr } = await explore(cwd, "--json", ...command);
    const { outcomes } = JSON.parse(stdout);
    const failed = outcomes.map((outcome) => outcome.failed_tests);
    assert.deepEqual({ code, failed }, { code: 1, failed: [[], ["files > keeps order"]] }, stderr);
    const replay = await run(BINARY, ["node", "--schedule", outcomes[1].schedule, ...command], { cwd });
    assert.equal(replay.code, 1);
    assert.match(replay.stdout, /keeps order[^]*AssertionError/);
  });
}

test("tests that pass in every order are one outcome, whatever their durations", async (t) => {
  const cwd = folderWith(t, { "spec.js": NODE_TEST + specWith(SOUND) });
  const { code, stdout } = await explore(cwd, "spec.js");
  assert.match(stdout, /tests: +none fails[^]*1 outcome/);
  assert.equal(code, 0, stdout);
});
