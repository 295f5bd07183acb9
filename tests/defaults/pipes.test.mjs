// A Node script's standard streams, side by side with Node 24.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, start } from "../support/programs.mjs";

const ENGINES = { "Node 24": [NODE], tabscope: [BINARY, "node"] };
const NON_BLOCKING = "import os, sys; os.set_blocking(0, False); os.execv(sys.argv[1], sys.argv[1:])";

for (const [way, source] of Object.entries({
  events: `process.stdin.on("data", (data) => answer(String(data).trim())).on("end", () => console.log("end"));`,
  readline: `require("readline").createInterface(process.stdin).on("line", answer).on("close", () => console.log("end"));`,
})) {
  test(`input that comes late on a non-blocking stdin is read: ${way}`, async (t) => {
    // Each answer waits for a timer, so that the next read finds nothing at first.
    const cwd = folderWith(t, {
      "main.js": `const answer = (text) => setTimeout(console.log, 100, text); ${source} answer("ready");`,
    });
    for (const [engine, command] of Object.entries(ENGINES)) {
      const script = start(t, "python3", ["-c", NON_BLOCKING, ...command, "main.js"], { cwd, input: null });
      await script.prints(/ready/);
      for (const line of ["一", "two"]) {
        script.child.stdin.write(`${line}\n`);
        await script.prints(new RegExp(line));
      }
      script.child.stdin.end();
      assert.deepEqual(
        { engine, ...(await script.ended) },
        { engine, code: 0, stdout: "ready\n一\ntwo\nend\n", stderr: "" },
      );
    }
  });
}

/** More than a pipe holds, so that some of it is written after the reader has gone. */
const flood = (write) => `for (let i = 0; i < 300; i++) ${write}("line " + i + "\\n" + ".".repeat(1000));`;

for (const [name, source, code, stderr] of [
  ["console.log is quiet", `${flood("console.log")} console.error("went on");`, 0, /^went on\n$/],
  ["the script's own exit code stays", `${flood("console.info")} process.exitCode = 3;`, 3, /^$/],
  ["a write to the stream fails", flood("process.stdout.write"), 1, /EPIPE/],
  [
    "a listener hears of it",
    `process.stdout.once("error", ({ code }) => { console.error(code); process.exit(); }); ${flood("console.log")}`,
    0,
    /^EPIPE\n$/,
  ],
]) {
  test(`after \`| head -1\` has gone, ${name}`, async (t) => {
    const cwd = folderWith(t, { "main.js": source });
    for (const [engine, command] of Object.entries(ENGINES)) {
      const result = await run(
        "bash",
        ["-o", "pipefail", "-c", '"$@" main.js | head -1', "bash", ...command],
        { cwd },
      );
      assert.match(result.stderr, stderr, `${engine}: ${result.stderr}`);
      assert.deepEqual([engine, result.code, result.stdout], [engine, code, "line 0\n"]);
    }
  });
}
