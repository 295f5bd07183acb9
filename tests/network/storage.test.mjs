// What tabs of one origin see of each other's localStorage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const KEYS = "Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i))";

test("length and key(i) follow another tab's changes", async (t) => {
  const { origin } = await serve(t, {});
  const shell = await startShell(t);
  const [reader, writer] = [await shell.open(origin), await shell.open(origin)];
  await reader.eval("localStorage.own = 1");
  assert.deepEqual(await reader.eval(KEYS), ["own"]);
  for (const [change, keys] of [
    ["localStorage.added = 1", ["added", "own"]],
    ["localStorage.added = 2", ["added", "own"]],
    ["localStorage.removeItem('own')", ["added"]],
    ["localStorage.clear()", []],
  ]) {
    await writer.eval(change);
    assert.deepEqual(await reader.eval(KEYS), keys, change);
  }
});
