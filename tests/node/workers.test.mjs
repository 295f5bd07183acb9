// Worker threads in traces, on virtual time and in a search.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";

const HEAD = 'const { Worker, parentPort, workerData } = require("worker_threads");\n';

const project = (t, main, worker) => folderWith(t, { "main.js": HEAD + main, "worker.js": HEAD + worker });
const node = (cwd, ...options) => run(BINARY, ["node", ...options, "main.js"], { cwd });

test("a worker has a lane of its own in a trace", async (t) => {
  const main = 'new Worker("./worker.js").on("message", console.log);';
  const cwd = project(t, main, 'setImmediate(() => console.log("printed"));');
  assert.equal((await node(cwd, "--trace", "trace.json")).stdout, "printed\n");
  const { traceEvents } = JSON.parse(fs.readFileSync(path.join(cwd, "trace.json"), "utf8"));
  const lane = traceEvents.find(({ name, args }) => name === "thread_name" && args.name === "worker-1");
  assert.ok(
    traceEvents.some(({ tid, cat, name }) => tid === lane.tid && cat === "task" && name === "setImmediate"),
  );
});

test("on virtual time all threads share one clock", async (t) => {
  const main = `for (const hours of [3, 1]) new Worker("./worker.js", { workerData: hours }).on("message", console.log);
    setTimeout(console.log, 2 * 3600e3, "main");`;
  const worker =
    "setTimeout(() => parentPort.postMessage(Math.round(performance.now() / 3600e3)), workerData * 3600e3);";
  assert.equal((await node(project(t, main, worker), "--virtual-time")).stdout, "1\nmain\n3\n");
});

for (const name of ["worker-threads-exit", "worker-threads-loop"]) {
  test(`on virtual time, ${name} prints what Node does`, async () => {
    const stem = path.join(REPOSITORY, "tests/conformance/node", name);
    const { stdout } = await run(BINARY, ["node", "--virtual-time", `${stem}.js`]);
    assert.equal(stdout, fs.readFileSync(`${stem}.expected`, "utf8"));
  });
}

test("a search finds which of two workers answers first, replays each, and leaves the files alone", async (t) => {
  const main =
    'for (const name of "ab") new Worker("./worker.js", { workerData: name }).on("message", console.log);';
  const cwd = project(
    t,
    main,
    'require("fs").writeFileSync("made.txt", ""); parentPort.postMessage(workerData);',
  );
  const { outcomes, code } = await explore(["--node", "--runs", "10", "main.js"], { cwd });
  assert.deepEqual([code, outcomes.map((outcome) => outcome.console.join(""))], [1, ["ab", "ba"]]);
  assert.deepEqual(fs.readdirSync(cwd), ["main.js", "worker.js"]);
  assert.equal((await node(cwd, "--schedule", outcomes[1].schedule)).stdout, "b\na\n");
});

test("a search gives a worker with one order a clean verdict", async (t) => {
  const main = 'new Worker("./worker.js").on("message", console.log).on("exit", console.log);';
  const cwd = project(t, main, 'setTimeout(() => parentPort.postMessage("answer"), 10);');
  const { outcomes, code } = await explore(["--node", "--depth", "1", "main.js"], { cwd });
  assert.deepEqual([code, outcomes.map((outcome) => outcome.console)], [0, [["answer", "0"]]]);
});

for (const [state, code] of Object.entries({
  spins: "for (;;);",
  "is blocked": "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
})) {
  test(`a worker that ${state} can be terminated`, async (t) => {
    const main =
      'const worker = new Worker("./worker.js").on("message", () => worker.terminate().then(console.log));';
    const cwd = project(t, main, `parentPort.postMessage(0); ${code}`);
    assert.deepEqual(await node(cwd), { code: 0, stdout: "1\n", stderr: "" });
  });
}
