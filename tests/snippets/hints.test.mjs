// What is said about code that was damaged on its way from a blog, or that needs what is absent.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { BINARY } from "../support/programs.mjs";

const run = (input) => spawnSync(BINARY, ["run", "-"], { input, encoding: "utf8", timeout: 60_000 });

const HINTS = [
  ['const a = "中文"； a', "1:15", "full-width character ； (U+FF1B)"],
  ["console.log(“你好”)", "1:13", "left double quotation mark"],
  ["\nconsole.log('a’)", "2:13", "right single quotation mark"],
  ["const f = () ＝> 1", "1:12", "full-width character ＝"],
  ["let a\u200b = 1", "1:6", "U+200B (zero-width space)"],
  ["setTimeout(() =&gt; 1)", "1:13", "&gt; is how HTML writes >"],
  ["console.log(1)复制代码", "1:15", "copy button"],
  ["console.log(1)\n复制代码", "2:1", "copy button"],
  ["```js\nconsole.log(1)\n```", "1:1", "Markdown"],
  ["console.log(await 1)", "1:19", "await works only in"],
  ["await (async () => {})()", "1:1", "await works only in"],
  ["process.nextTick(() => {})", "1:1", "tabscope node FILE"],
  ["new WebAssembly.Memory({})", "1:1", "browsers have WebAssembly, but tabscope does not"],
];

for (const [source, position, hint] of HINTS) {
  test(JSON.stringify(source), () => {
    const { stderr } = run(source);
    assert.ok(stderr.includes(`stdin.js:${position}\n    Hint: `) && stderr.includes(hint), stderr);
  });
}

test("full-width characters inside a string are not blamed", () => {
  const { stderr } = run('console.log("你好，“世界”" 1)');
  assert.match(stderr, /SyntaxError/);
  assert.doesNotMatch(stderr, /Hint/);
});

test("where two calls share the engine's position, the error names both", () => {
  const { stderr } = run("const list = [], user = {}; list.push(user.greet())");
  assert.match(stderr, /TypeError: list\.push or user\.greet is not a function/);
});
