import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folder, folderWith } from "../support/folder.mjs";
import { BINARY, NODE, REPOSITORY, run, start } from "../support/programs.mjs";

const RUNNER = path.join(REPOSITORY, "node_modules/@playwright/test/cli.js");
const IN_FLAKY = { cwd: path.join(REPOSITORY, "tests/flaky"), env: { BROWSER_PATH: BINARY } };
const IN_CORRECT = { ...IN_FLAKY, cwd: path.join(REPOSITORY, "tests/drivers/correct") };

/** Runs that go on at once must not share a folder for their results. */
const playwright = (t, ...words) => [
  NODE,
  RUNNER,
  "test",
  "--output",
  folder(t)("out"),
  "--timeout=30000",
  ...words,
];
const tabscope = (words, command, options = IN_FLAKY) => run(BINARY, [...words, "--", ...command], options);

const CAUSES = {
  "no-wait":
    /locator\.count \(no-wait\.spec\.js:9:\d+\) came before the response to POST cart.* \(no-wait\.js:2:/,
  hydration:
    /locator\.click \(hydration\.spec\.js:6:\d+\) came before the response to user \(hydration\.js:2:/,
  "stale-response": /came before the response to cities\?q=Pa? \(stale-response\.js:6:/,
  debounce: /"setTimeout 300 ms" \(debounce\.js:12:\d+\) came before .* \(debounce\.spec\.js:6:/,
  "late-redirect": /\(late-redirect\.spec\.js:\d+:\d+\) came before .* \(late-redirect\.js:/,
  "two-pages": /came before the response to POST user \(two-pages\.js:7:\d+\) in page 1/,
};

test("each flaky test gets its cause, and a token that fails it", async (t) => {
  for (const [name, cause] of Object.entries(CAUSES)) {
    const file = `${name}.spec.js`;
    await t.test(file, async (t) => {
      const { code, stdout, stderr } = await tabscope(["explore", "--json"], playwright(t, file));
      assert.equal(code, 1, stdout + stderr);
      const failure = JSON.parse(stdout).outcomes.find((outcome) => !outcome.passed);
      assert.match(failure.changes.join("\n"), cause);
      assert.equal((await tabscope(["replay", failure.schedule], playwright(t, file))).code, 1);
    });
  }
});

test("a token outlives an edit that moves the test's lines", async (t) => {
  const command = playwright(t, "no-wait.spec.js");
  const { stdout } = await tabscope(["explore", "--json"], command);
  const { schedule } = JSON.parse(stdout).outcomes.find((outcome) => !outcome.passed);
  const cwd = folderWith(t);
  cpSync(IN_FLAKY.cwd, cwd, { recursive: true });
  symlinkSync(path.join(REPOSITORY, "node_modules"), path.join(cwd, "node_modules"));
  const file = path.join(cwd, "no-wait.spec.js");
  writeFileSync(file, `// One more line\n${readFileSync(file, "utf8")}`);
  const replayed = await tabscope(["replay", schedule], command, { ...IN_FLAKY, cwd });
  assert.match(replayed.stdout, /Received: 0/);
  assert.equal(replayed.code, 1);
});

test("a repaired test is quiet", async (t) => {
  const { code, stdout } = await tabscope(["explore"], playwright(t, "hydration.fixed", "no-wait.fixed"));
  assert.equal(code, 0, stdout);
  assert.match(stdout, /2 tests, 0 flaky/);
});

test("no way of waiting makes a correct test fail", async (t) => {
  const { stdout } = await tabscope(["explore", "--json", "--runs", "4"], playwright(t, "waits"), IN_CORRECT);
  const verdicts = JSON.parse(stdout).outcomes.map((outcome) => outcome.error);
  assert.deepEqual(verdicts, [null, null, null, null]);
});

test("a wait for an idle network, or a short poll, outlasts every hold", async (t) => {
  const { code, stdout } = await tabscope(["explore"], playwright(t, "patience"), IN_CORRECT);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /4 tests, 0 flaky/);
});

test("a Puppeteer script is judged by its exit code, and its replay leaves a trace", async (t) => {
  const [command, trace] = [[NODE, "wrong-wait.puppeteer.js"], folder(t)("trace.json")];
  const { code, stdout } = await tabscope(["explore", "--lang", "zh"], command);
  assert.equal(code, 1, stdout);
  assert.match(stdout, /失败的条件：.*wrong-wait\.puppeteer\.js:16:/);
  const [, token] = /tabscope replay (\S+) -- /.exec(stdout);
  assert.equal((await tabscope(["replay", token, "--trace", trace], command)).code, 1);
  assert.match(readFileSync(trace, "utf8"), /Runtime\.callFunctionOn/);
  assert.equal((await run(BINARY, ["trace", "show", trace])).code, 0);
});

test("what cannot be explored or replayed is named", async () => {
  const refusal = async (words, command, code, message) => {
    const ended = await tabscope(words, command);
    assert.match(ended.stderr, message);
    assert.equal(ended.code, code);
  };
  await refusal(["explore"], ["true"], 1, /did not start tabscope as its browser/);
  await refusal(["explore"], ["false"], 1, /failed with code 1 before it had started tabscope/);
  await refusal(["explore"], ["no-such-program"], 1, /cannot run no-such-program/);
  await refusal(["explore", "--check", "1"], ["true"], 2, /are for pages/);
  await refusal(["explore", "--viewport", "100x100"], ["true"], 2, /starts its own browsers/);
  await refusal(["replay", "v2"], ["true"], 2, /not a test's token/);
  await refusal(["replay", "t00000001.v2"], [NODE, "wrong-wait.fixed.puppeteer.js"], 2, /did not run/);
});

test("a replay that is ended takes its command with it", async (t) => {
  const script = "console.log('pid', process.pid); setInterval(() => {}, 1000)";
  const program = start(t, BINARY, ["replay", "t00000001.v2", "--", NODE, "-e", script]);
  const [, pid] = await program.prints(/pid (\d+)\n/);
  program.child.kill("SIGTERM");
  await program.ended;
  assert.equal(existsSync(`/proc/${pid}`), false);
});
