// Child processes and signals, where tabscope is more than Node: in traces, in a search, and as two processes.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { explore, HARMLESS_RACE } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";

const FORK = 'require("child_process").fork("child.js").on("message", (text) => console.log(text));';

test("a script that a shell starts is traced with the first, and caused by it", async (t) => {
  const cwd = folderWith(t, {
    "main.js": 'setTimeout(() => require("child_process").execSync(`"${process.execPath}" child.js`));',
    "child.js": 'setImmediate(() => console.log("in the child"));',
  });
  assert.equal((await run(BINARY, ["node", "--trace", "trace.json", "main.js"], { cwd })).code, 0);
  const { stdout } = await run(BINARY, ["trace", "why", "trace.json", "in the child"], { cwd });
  assert.match(stdout, /"setImmediate"[^]*child\.js:1[^]*"main script"[^]*"setTimeout 1 ms"/);
});

test("a fork has a fetch of its own", async (t) => {
  const site = await serve(t, { "/": "fetched" });
  const child = `fetch("${site.origin}/").then((response) => response.text()).then(process.send);`;
  const cwd = folderWith(t, { "main.js": FORK, "child.js": child });
  assert.deepEqual(await run(BINARY, ["node", "main.js"], { cwd }), {
    code: 0,
    stdout: "fetched\n",
    stderr: "",
  });
});

test("a child outlives its parent", async (t) => {
  const cwd = folderWith(t, {
    "main.js": 'require("child_process").fork("child.js").on("message", () => process.exit(5));',
    "child.js":
      'process.send("ready"); process.on("disconnect", () => setTimeout(console.log, 100, "alone"));',
  });
  assert.deepEqual(await run(BINARY, ["node", "main.js"], { cwd }), {
    code: 5,
    stdout: "alone\n",
    stderr: "",
  });
});

test("a fork is part of every explored run, and changes no file", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `${FORK}\n${HARMLESS_RACE.node}`,
    "child.js":
      'require("fs").writeFileSync("made.txt", "kept"); process.send(require("fs").readFileSync("made.txt", "utf8"));',
  });
  const { runs, outcomes } = await explore(["--node", "--runs", "3", "main.js"], { cwd });
  assert.deepEqual([runs, outcomes.map((outcome) => outcome.console)], [3, [["kept"]]]);
  assert.deepEqual(fs.readdirSync(cwd), ["child.js", "main.js"]);
});

const COUNT = 'require("child_process").execSync("echo started >> count.txt");';
for (const [who, main] of Object.entries({ "a script": COUNT, "its fork": FORK })) {
  test(`exploring lets ${who} start another program once, unless it is --live`, async (t) => {
    const cwd = folderWith(t, { "main.js": `${main}\n${HARMLESS_RACE.node}`, "child.js": COUNT });
    const starts = () => fs.readFileSync(path.join(cwd, "count.txt"), "utf8").trim().split("\n").length;
    const { stopped_by, code } = await explore(["--node", "main.js"], { cwd });
    assert.deepEqual([starts(), stopped_by, code], [1, "effect", 4]);
    await explore(["--node", "--live", "--runs", "2", "main.js"], { cwd });
    assert.ok(starts() >= 3);
  });
}

test("an explored Unix socket makes no file", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `const net = require("net");
      net.createServer((socket) => socket.end("served")).listen("s").unref();
      net.connect("s").on("data", (data) => { console.log(String(data)); process.exit(); });`,
  });
  const { outcomes, left_out } = await explore(["--node", "--depth", "1", "main.js"], { cwd });
  assert.deepEqual([outcomes.map((outcome) => outcome.console), left_out], [[["served"]], []]);
  assert.deepEqual(fs.readdirSync(cwd), ["main.js"]);
});

for (const [target, sign] of Object.entries({ tabscope: 1, "its whole process group": -1 })) {
  test(`a signal to ${target} runs its listener once`, async (t) => {
    const cwd = folderWith(t, {
      "main.js": `const alive = setInterval(() => {}, 1000);
        process.on("SIGINT", console.log).on("SIGTERM", () => clearInterval(alive));
        console.log("ready");`,
    });
    const child = spawn(BINARY, ["node", "main.js"], { cwd, detached: true });
    t.after(() => child.kill("SIGKILL"));
    let printed = "";
    child.stdout.on("data", (text) => (printed += text));
    await once(child.stdout, "data");
    process.kill(sign * child.pid, "SIGINT");
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    assert.deepEqual([await once(child, "close"), printed], [[0, null], "ready\nSIGINT 2\n"]);
  });
}
