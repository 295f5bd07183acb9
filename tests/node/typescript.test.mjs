// TypeScript in pages and in explorations, and its errors. Stripping itself is a recorded case.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";

/** The first file is the target. */
const tabscope = (t, args, files) =>
  run(BINARY, [...args, "--lang", "en", Object.keys(files)[0]], { cwd: folderWith(t, files) });

const LIBRARY = { "sum.ts": "export const sum = (a: number, b: number): number => a + b;" };

for (const [title, files] of Object.entries({
  "a script": { "main.ts": "const three: number = 3; console.log(three);" },
  "a module": { "main.ts": 'import { sum } from "./sum.ts"; console.log(sum(1, 2) as number);', ...LIBRARY },
  "a page's import": {
    "page.html": '<script type="module">import { sum } from "./sum.ts"; console.log(sum(1, 2));</script>',
    ...LIBRARY,
  },
})) {
  test(`run strips the types from ${title}`, async (t) => {
    assert.deepEqual(await tabscope(t, ["run"], files), { code: 0, stdout: "3\n", stderr: "" });
  });
}

for (const command of ["run", "node"]) {
  test(`${command} shows errors at their places in the TypeScript`, async (t) => {
    const thrown = await tabscope(t, [command], {
      "main.ts": "type A = 1;\nconst a: A = 1; throw new Error();",
    });
    assert.match(thrown.stderr, /main\.ts:2:23/);
    const refused = await tabscope(t, [command], { "main.ts": "let a: 1;\n\nenum Size { Small }" });
    assert.match(refused.stderr, /TypeScript enum is not supported/);
    assert.match(refused.stderr, /main\.ts:3/);
  });
}

test("explore finds a race in TypeScript", async (t) => {
  const source =
    "const say = (text: string) => console.log(text); setTimeout(say, 0, 'a'); setImmediate(say, 'b');";
  const { stdout } = await tabscope(t, ["explore", "--node", "--json"], { "main.ts": source });
  assert.deepEqual(
    JSON.parse(stdout)
      .outcomes.map((outcome) => outcome.console.join(""))
      .sort(),
    ["ab", "ba"],
  );
});
