import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { REPOSITORY, runTabscope } from "../support/programs.mjs";
import { filesOf, serve } from "../support/server.mjs";

const RACES = path.join(REPOSITORY, "tests/races");
const SAVED = JSON.parse(readFileSync(new URL("tokens-v2.json", import.meta.url), "utf8"));

for (const [name, outputs] of Object.entries(SAVED)) {
  test(`each saved token replays its output: ${name}`, async (t) => {
    const file = path.join(RACES, name);
    const [command, ...targets] = name.endsWith(".html")
      ? ["run", file, `${(await serve(t, filesOf(RACES))).origin}/${name}`]
      : ["node", file];
    for (const target of targets) {
      for (const [token, lines] of Object.entries(outputs)) {
        const { code, stdout, stderr } = await runTabscope(command, "--schedule", token, target);
        assert.deepEqual(
          { token, code, stdout },
          { token, code: 0, stdout: `${lines.join("\n")}\n` },
          code ? stderr : undefined,
        );
      }
    }
  });
}
