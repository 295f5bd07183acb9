// A long script that runs again and again comes as bytecode from a compiler process, and behaves as before.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const PADDING = `\n// ${"x".repeat(20_000)}`;
const tell = (name) =>
  `told.push([${name}, new Error().stack.split("\\n")[1].replace(/.*\\//, ""), String(() => 1 + 1)]);`;

/** How many times a renderer has been sent bytecode, as `--messages` shows. */
const timesSent = (shell) => shell.stderr.match(/Bytes\(<\d+ bytes>\)/g)?.length ?? 0;

test("scripts and modules give the same results from bytecode, until their text changes", async (t) => {
  let word = "old";
  const { origin } = await serve(t, {
    "/": `<script>told = []</script><script src="classic.js"></script><script type="module" src="a.js"></script>`,
    "/classic.js": (_, response) => response.end(`let word = "${word}"; ${tell("word")}${PADDING}`),
    "/a.js": `import { b } from "./b.js"; export function a() { return "a"; } ${tell("b")}${PADDING}`,
    "/b.js": `import { a } from "./a.js"; import c from "./c.json" with { type: "json" }; export const b = a() + c;${PADDING}`,
    "/c.json": "3",
  });
  const shell = await startShell(t, "--messages");
  const tab = await shell.open(origin);
  const fromSource = await tab.eval("told");
  assert.deepEqual(
    fromSource.map(([name]) => name),
    ["old", "a3"],
  );

  // Until one load gets it for both `classic.js` and `a.js`. The attribute of its import keeps `b.js` from having any.
  for (let loads = 0, sent = 0; sent < 2; loads++) {
    assert.ok(loads < 200, "no bytecode came");
    const before = timesSent(shell);
    await tab.reload();
    assert.deepEqual(await tab.eval("told"), fromSource);
    sent = timesSent(shell) - before;
  }

  word = "new";
  await tab.reload();
  assert.equal(await tab.eval("told[0][0]"), "new");
});
