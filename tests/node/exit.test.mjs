// How a script ends: its exit code and output are Node's, and standard error says what went wrong where.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, start } from "../support/programs.mjs";

const ON_EXIT = 'process.on("exit", (code) => console.log("exit", code));\n';

/** Name, source, exit code, and what both must write to standard error. */
const ENDINGS = [
  ["exit-code.js", `${ON_EXIT}process.exitCode = 3;`, 3, /^$/],
  [
    "exit-call.js",
    `${ON_EXIT}setTimeout(() => process.exit("4")); setTimeout(console.log, 1, "late");`,
    4,
    /^$/,
  ],
  [
    "exit-listener-decides.js",
    'process.on("exit", () => (process.exitCode = 5)); throw new Error("x");',
    5,
    /Error: x/,
  ],
  ["exit-listener-throws.js", 'process.on("exit", () => { throw new Error("late"); });', 1, /Error: late/],
  ["bad-exit-code.js", 'process.exit("soon");', 1, /ERR_INVALID_ARG_TYPE/],
  [
    "throw.js",
    `${ON_EXIT}function fail() {\n  throw new RangeError("too far");\n}\nsetImmediate(fail);`,
    1,
    /throw\.js:3\n {2}throw new RangeError\("too far"\);\n {2}\^\n\nRangeError: too far\n {4}at .*fail .*throw\.js:3:9\)/,
  ],
  ["properties.js", 'throw Object.assign(new Error("x"), { code: "MINE" });', 1, / \{\n {2}code: 'MINE'\n\}/],
  ["not-an-error.js", "throw { a: 1 };", 1, /\{ a: 1 \}/],
  [
    "syntax.js",
    'console.log("never");\nlet a = = 1;',
    1,
    /syntax\.js:2\nlet a = = 1;\n {8}\^\n\nSyntaxError/,
  ],
  ["syntax.mjs", "export {};\nlet a = = 1;", 1, /syntax\.mjs:2\nlet a = = 1;\n {8}\^\n\nSyntaxError/],
  [
    "unclosed.js",
    "if (true) {\n  console.log(1);\n",
    1,
    /unclosed\.js:[23]\n[^]*SyntaxError: Unexpected end of input/,
  ],
  [
    "subclass.js",
    "class MyError extends Error {}\nthrow new MyError();",
    1,
    /subclass\.js:2\nthrow new MyError\(\);\n\^/,
  ],
  ["require.mjs", 'require("fs");', 1, /require is not defined[^]*ES module/],
  ["overflow.js", "(function again() { again(); })();", 1, /RangeError: Maximum call stack size exceeded/],
  [
    "rejection.js",
    `${ON_EXIT}Promise.reject(new Error("lost")); setImmediate(console.log, "late");`,
    1,
    /Error: lost/,
  ],
  ["rejection-value.js", "Promise.reject(42);", 1, /the reason "42"[^]*ERR_UNHANDLED_REJECTION/],
  [
    "error-event.js",
    'new (require("events"))().emit("error", new Error("unheard"));',
    1,
    /Unhandled 'error' event/,
  ],
  [
    "handler-throws.js",
    `${ON_EXIT}process.on("uncaughtException", () => { throw new Error("again"); }); throw 1;`,
    7,
    /Error: again/,
  ],
  [
    "throw.mjs",
    `${ON_EXIT}await null;\nthrow new Error("in a module");`,
    1,
    /throw\.mjs:3\n[^]*Error: in a module/,
  ],
  [
    "handled.mjs",
    'process.on("uncaughtException", (e, origin) => console.log(origin));\nthrow new Error();',
    0,
    /^$/,
  ],
  ["unsettled.mjs", "await new Promise(() => {});", 13, /^Warning: Detected unsettled top-level await/],
  [
    "missing.js",
    'require("./nowhere");',
    1,
    /Cannot find module '\.\/nowhere'\nRequire stack:\n- .*missing\.js/,
  ],
  [
    "missing.mjs",
    'import "nowhere";',
    1,
    /ERR_MODULE_NOT_FOUND.*Cannot find package 'nowhere' imported from/,
  ],
  ["missing-export.mjs", 'import { nothing } from "node:path";', 1, /SyntaxError.*'nothing'/],
  [
    "warning.js",
    'process.emitWarning("careful", { code: "W1" });',
    0,
    /^\(node:\d+\) \[W1\] Warning: careful\n/,
  ],
  ["killed.js", 'process.kill(process.pid, "SIGKILL");', 137, /^/],
];

for (const [name, source, code, stderr] of ENDINGS) {
  test(`${name} ends as under Node`, async (t) => {
    const file = path.join(folderWith(t, { [name]: source }), name);
    const [expected, actual] = await Promise.all([run(NODE, [file]), run(BINARY, ["node", file])]);
    for (const result of [expected, actual]) {
      assert.match(result.stderr, stderr);
      assert.equal(result.code, code);
    }
    assert.equal(actual.stdout, expected.stdout);
  });
}

async function runSource(t, source, { flags = [], ...options } = {}) {
  const cwd = folderWith(t, { "main.js": source });
  return run(BINARY, ["node", ...flags, "main.js"], { cwd, ...options });
}

test("Node 10 only warns of an unhandled rejection", async (t) => {
  const source = 'Promise.reject(new Error("lost")); setImmediate(console.log, "goes on");';
  const { code, stdout, stderr } = await runSource(t, source, { flags: ["--semantics", "node10"] });
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "goes on\n" });
  assert.match(stderr, /UnhandledPromiseRejectionWarning: Error: lost[^]*rejection id: 1[^]*\[DEP0018\]/);
});

for (const [source, name] of [
  ['require("dgram").createSocket("udp4");', "dgram.createSocket"],
  ['import { DatabaseSync } from "node:sqlite"; new DatabaseSync();', "sqlite.DatabaseSync"],
  [
    'require("diagnostics_channel").subscribe("net.client.socket", () => {});',
    "The diagnostics channel 'net.client.socket'",
  ],
  ["process.initgroups();", "process.initgroups"],
  ["crypto.subtle.encrypt();", "crypto.subtle.encrypt"],
  ['new (require("fs").Utf8Stream)();', "fs.Utf8Stream"],
  ['new (require("util").MIMEType)("a/b");', "util.MIMEType"],
]) {
  test(`what is absent is named: ${name}`, async (t) => {
    const { code, stderr } = await runSource(t, source);
    assert.ok(stderr.includes(`${name} is not implemented in tabscope`), stderr);
    assert.ok(stderr.includes("main.js"), stderr);
    assert.equal(code, 1);
  });
}

test("a module that does not parse is not blamed for being a module", async (t) => {
  const { stderr } = await runSource(t, 'import fs from "fs";\nlet a = = 1;');
  assert.match(stderr, /main\.js:2\nlet a = = 1;\n {8}\^/);
});

test("the caret allows for wide characters and tabs", async (t) => {
  const { stderr } = await runSource(t, '\t"中文"; throw new Error("x");');
  assert.match(stderr, /\n\t {8}\^\n/);
});

test("standard input is read to its end", async (t) => {
  const source =
    '(async () => { for await (const line of require("readline").createInterface(process.stdin)) console.log([line]); })();';
  const { code, stdout } = await runSource(t, source, { input: "一\r\ntwo" });
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "[ '一' ]\n[ 'two' ]\n" });
});

test("a paused standard input lets the process end", async (t) => {
  const source =
    'process.stdin.on("data", () => {}); setImmediate(() => setImmediate(() => process.stdin.pause()));';
  assert.equal((await runSource(t, source, { input: null })).code, 0);
});

test("a script that prints for ever ends when its reader goes", async (t) => {
  const cwd = folderWith(t, { "main.js": "setInterval(console.log, 1, 'more');" });
  const { child, ended } = start(t, BINARY, ["node", "main.js"], { cwd });
  child.stdout.once("data", () => child.stdout.destroy());
  assert.match((await ended).stdout, /^more\n/);
  assert.equal(child.killed, false);
});
