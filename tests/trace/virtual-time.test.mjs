import assert from "node:assert/strict";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { servePrograms, succeed } from "../support/traces.mjs";

/** Prints the minutes that an hour of timers took, and then all that could differ between runs. */
const HOUR = `const start = Date.now();
while (Date.now() < start + 2);
let ticks = 0;
const interval = setInterval(() => {
  if (++ticks < 60) return;
  clearInterval(interval);
  console.log(Math.round((Date.now() - start) / 60000), new Date().toISOString());
  console.log(performance.now(), Math.random(), crypto.randomUUID());
}, 60000);`;

const FILES = { "hour.js": HOUR, "worker.html": `<script>new Worker("hour.js")</script>` };

for (const [place, command, target] of [
  ["a page", "run", "hour.js"],
  ["a worker", "run", "worker.html"],
  ["Node", "node", "hour.js"],
]) {
  test(`an hour passes at once and alike, traced or not, in ${place}`, async (t) => {
    const inFolder = folder(t, FILES);
    const run = async (...options) =>
      (await succeed(command, "--virtual-time", ...options, inFolder(target))).stdout;
    const first = await run();
    assert.match(first, /^60 2025-01-01T01:00:00\.\d+Z\n\S+ 0\.\d+ [\da-f-]{36}\n$/);
    assert.equal(await run(), first);
    assert.equal(await run("--trace", inFolder("trace.json"), "--instrument"), first);
  });
}

test("the clock waits for a request", async (t) => {
  const script = `setTimeout(() => console.log("timer"), 1);
    fetch("${await servePrograms(t)}/slow", { mode: "no-cors" }).then(() => console.log("response"));`;
  const { stdout } = await succeed("run", "--virtual-time", folder(t, { "race.js": script })("race.js"));
  assert.equal(stdout, "response\ntimer\n");
});

test("a worker that never stops does not hold the clock for ever", async (t) => {
  const inFolder = folder(t, {
    "spin.js": "postMessage(0); for (;;);",
    "page.html": `<script>
      const worker = new Worker("spin.js");
      setTimeout(() => { worker.terminate(); console.log("gave up"); }, 3600e3);
    </script>`,
  });
  assert.equal((await succeed("run", "--virtual-time", inFolder("page.html"))).stdout, "gave up\n");
});
