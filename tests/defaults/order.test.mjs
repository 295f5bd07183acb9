// Nothing that tabscope does for its own sake decides an order.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { record, why } from "../support/traces.mjs";

/** Its two lines come from lines 3 and 4 of the original. */
const BUNDLE = `setTimeout(() => console.log("mapped"), 1);
setTimeout(() => fetch("/finished"), 2);
//# sourceMappingURL=app.js.map`;
const MAP = JSON.stringify({
  version: 3,
  sources: ["src/app.ts"],
  sourcesContent: ["type Ms = number;\n\nlater(1 as Ms, report);\nlater(2 as Ms, finish);\n"],
  names: [],
  mappings: "AAEA;AACA",
});
const PATIENCE_MS = 8000;

for (const [place, html] of [
  ["a page", `<script src="app.js"></script>`],
  ["a worker", `<script>new Worker("app.js")</script>`],
]) {
  test(`no task waits for a source map, and sites follow it all the same: ${place}`, async (t) => {
    // The map is held back until the page has done all its work, or plainly waits for it.
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const { origin } = await serve(t, {
      "/": html,
      "/app.js": BUNDLE,
      "/app.js.map": async (_, response) => {
        const timer = setTimeout(release, PATIENCE_MS, "the page waited for its map");
        response.on("close", () => release("the page waited for its map, and gave up"));
        await released;
        clearTimeout(timer);
        response.end(MAP);
      },
      "/finished": (_, response) => (release("the page went on"), response.end()),
    });
    const { file, stdout } = await record(t, "run", "--hang-timeout", "60", origin);
    assert.deepEqual([await released, stdout], ["the page went on", "mapped\n"]);
    assert.match(await why(file, "mapped"), /app\.ts:3:1 │ later\(1 as Ms, report\);/);
  });
}

test("an immediate can come before a timeout of 0 ms, as under Node", async (t) => {
  // What the two calls need is loaded first, and the timer is set last, so that under a millisecond can be left.
  const script = folder(t, {
    "race.js": `clearTimeout(setTimeout(() => {}, 5)); console.log("start");
      setImmediate(() => console.log("immediate"));
      setTimeout(() => console.log("timeout"), 0);`,
  })("race.js");
  const outputs = new Set();
  const wanted = "start\nimmediate\ntimeout\n";
  for (let runs = 0; runs < 100 && !outputs.has(wanted); runs++)
    outputs.add((await runTabscope("node", script)).stdout);
  assert.ok(outputs.has(wanted), "the timeout came first in 100 runs of 100");
});

test("a timeout names what is pending, with its delay and its source line", async (t) => {
  const { origin } = await serve(t, {
    "/": `<script src="app.js"></script>`,
    "/app.js": `setTimeout(() => {}, 765432);\nsetInterval(() => {}, 54321);\nfetch("/never");\nnew Worker("worker.js");`,
    "/worker.js": `\nsetTimeout(() => {}, 876543);`,
    "/never": () => {},
  });
  const { code, stderr } = await runTabscope("run", "--lang", "en", "--timeout", "5", origin);
  assert.equal(code, 4);
  for (const pending of [
    /765,?432 ms.*app\.js:1\b/,
    /54,?321 ms.*app\.js:2\b/,
    /never.*app\.js:3\b/,
    /876,?543 ms.*worker\.js:2\b/,
  ])
    assert.match(stderr, pending);
});
