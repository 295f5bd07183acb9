// Races for a lock, a transaction or a shared worker show both orders, and priorities leave no choice.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";

const TAKE_LOCK = `navigator.locks.request("door", { ifAvailable: true }, (lock) => lock && new Promise(win))`;

const PAGES = {
  "/lock.js": `const win = () => console.log("won"); ${TAKE_LOCK}`,
  "/lock": `<script src="lock.js"></script>`,
  "/lock-and-worker": `<script>
    const win = () => (document.title = "page");
    new Worker("worker.js").onmessage = () => (document.title = "worker");
    setTimeout(() => ${TAKE_LOCK}, 10);
    setTimeout(() => console.log(document.title), 60_000);
  </script>`,
  "/worker.js": `const win = () => postMessage(0); ${TAKE_LOCK}`,
  "/transaction": `<script>
    const request = indexedDB.open("queue");
    request.onupgradeneeded = () => request.result.createObjectStore("queue", { autoIncrement: true });
    request.onsuccess = () => {
      const adding = request.result.transaction("queue", "readwrite").objectStore("queue").add("");
      adding.onsuccess = () => adding.result === 1 && console.log("won");
    };
  </script>`,
  "/shared-worker": `<script>new SharedWorker("judge.js").port.onmessage = () => console.log("won")</script>`,
  "/judge.js": `addEventListener("connect", ({ source }) => source.postMessage(0), { once: true })`,
  "/priorities": `<script>
    const post = (priority) => scheduler.postTask(() => console.log(priority), { priority });
    post("background");
    setTimeout(() => console.log("timer"));
    post("user-visible");
    post("user-blocking");
    setTimeout(() => console.log("late timer"), 100);
  </script>`,
};

/** Each outcome's lines, once its token has replayed them. */
async function outcomesOf(t, paths, ...options) {
  const { origin } = await serve(t, PAGES);
  const targets = paths.map((path) => origin + path);
  const { outcomes, left_out } = await explore([...options, ...targets]);
  assert.deepEqual(left_out, []);
  for (const outcome of outcomes) {
    const { code, stdout } = await runTabscope("run", "--schedule", outcome.schedule, ...targets);
    assert.deepEqual([code, stdout.trimEnd().split("\n")], [0, outcome.console]);
  }
  return outcomes.map((outcome) => outcome.console.join(", ")).sort();
}

for (const path of ["/lock", "/transaction", "/shared-worker"]) {
  test(`either of two tabs may win ${path}`, async (t) => {
    assert.deepEqual(await outcomesOf(t, [path, path], "--depth", "1"), ["[tab 1] won", "[tab 2] won"]);
  });
}

test("either a page or its worker may win a lock", async (t) => {
  assert.deepEqual(await outcomesOf(t, ["/lock-and-worker"], "--depth", "1"), ["page", "worker"]);
});

test("only tasks of one priority change places", async (t) => {
  assert.deepEqual(await outcomesOf(t, ["/priorities"]), [
    "user-blocking, timer, user-visible, background, late timer",
    "user-blocking, user-visible, timer, background, late timer",
  ]);
});
