import assert from "node:assert/strict";
import { test } from "node:test";
import { runTabscope } from "../support/shell.mjs";
import { serveBuild } from "./support/server.mjs";

const TYPE_TWO_LETTERS = ["--do", "type #query be"];
const STALE = "showing results for b";
const FRESH = "showing results for be";

async function explore(url) {
  const { code, stdout, stderr } = await runTabscope(
    "explore",
    url,
    "--json",
    "--runs",
    "200",
    "--timeout",
    "90",
    ...TYPE_TWO_LETTERS,
  );
  assert.ok(code === 0 || code === 1, stderr);
  const { outcomes } = JSON.parse(stdout);
  assert.deepEqual(
    outcomes.flatMap((outcome) => outcome.errors),
    [],
  );
  return { code, outcomes, endings: [...new Set(outcomes.map((outcome) => outcome.console.at(-1)))].sort() };
}

test("explore finds the stale response in a React search box, and its token replays it", async (t) => {
  const url = await serveBuild(t, "react-search");
  const { code, outcomes, endings } = await explore(url);
  assert.equal(code, 1);
  assert.deepEqual(endings, [STALE, FRESH]);

  const stale = outcomes.find((outcome) => outcome.console.at(-1) === STALE);
  const replay = await runTabscope("run", url, "--schedule", stale.schedule, ...TYPE_TWO_LETTERS);
  assert.equal(replay.code, 0, replay.stderr);
  assert.deepEqual(replay.stdout.trimEnd().split("\n"), stale.console);
});

test("explore finds no stale response once the app ignores old answers", async (t) => {
  const { endings } = await explore(`${await serveBuild(t, "react-search")}?fixed`);
  assert.deepEqual(endings, [FRESH]);
});
