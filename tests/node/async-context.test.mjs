// What `--explain` says of async context. Where a store goes is a recorded case.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";

const SOURCE = `const { AsyncLocalStorage, AsyncResource } = require("async_hooks");
const [storage, bus, waiting] = [new AsyncLocalStorage(), new (require("events"))(), []];
storage.run("request", () => {
  bus.on("done", () => storage.getStore());
  bus.on("done", AsyncResource.bind(() => storage.getStore()));
  waiting.push(() => storage.getStore());
  setImmediate(() => storage.getStore());
});
setTimeout(() => (bus.emit("done"), waiting[0]()));`;

test("--explain tells of each read that misses its store, and of no other", async (t) => {
  const cwd = folderWith(t, { "main.js": SOURCE });
  const { stderr } = await run(BINARY, ["node", "--lang", "en", "--explain", "main.js"], { cwd });
  const lines = stderr.split("\n").filter((line) => line.includes("context"));
  assert.equal(lines.length, 2, stderr);
  assert.match(lines[0], /context is lost: a listener for "done" was added .*\(main\.js:4:\d+\)$/);
  assert.match(lines[1], /finds no store.* began at main\.js:3:.*\(main\.js:6:\d+\)$/);
});
