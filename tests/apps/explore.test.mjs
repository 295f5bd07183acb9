import assert from "node:assert/strict";
import { test } from "node:test";
import { runTabscope } from "../support/programs.mjs";
import { serveBuild } from "./support/vite.mjs";

const TYPE_TWO_LETTERS = ["--do", "type #query be"];
const STALE = "showing results for b";
const FRESH = "showing results for be";

/** The search is too large to exhaust. So both apps get the number of runs in which the first shows its bug. */
const RUNS = 40;

async function explore(url) {
  const budget = ["--runs", `${RUNS}`, "--timeout", "100"];
  const { code, stdout, stderr } = await runTabscope(
    "explore",
    url,
    "--json",
    ...budget,
    ...TYPE_TWO_LETTERS,
  );
  assert.equal(code, 1, stderr);
  const { outcomes, runs, stopped_by, unexplored, unrepeatable } = JSON.parse(stdout);
  assert.deepEqual(
    { runs, stopped_by, unexplored, unrepeatable, errors: outcomes.flatMap(({ errors }) => errors) },
    { runs: RUNS, stopped_by: "runs", unexplored: 0, unrepeatable: 0, errors: [] },
  );
  return { outcomes, endings: [...new Set(outcomes.map((outcome) => outcome.console.at(-1)))].sort() };
}

test("explore finds the stale response in a React search box, and its token replays it", async (t) => {
  const url = await serveBuild(t, "react-search");
  const { outcomes, endings } = await explore(url);
  assert.deepEqual(endings, [STALE, FRESH]);

  const stale = outcomes.find((outcome) => outcome.console.at(-1) === STALE);
  const replay = await runTabscope("run", url, "--schedule", stale.schedule, ...TYPE_TWO_LETTERS);
  assert.equal(replay.code, 0, replay.stderr);
  assert.deepEqual(replay.stdout.trimEnd().split("\n"), stale.console);
});

test("explore finds no stale response once the app ignores old answers", async (t) => {
  const { outcomes } = await explore(`${await serveBuild(t, "react-search")}?fixed`);
  // The first answer is shown only when it comes before the second letter.
  assert.deepEqual(outcomes.map((outcome) => outcome.console).sort(), [[STALE, FRESH], [FRESH]]);
});
