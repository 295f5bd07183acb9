// Machines and terminals that are set up in ordinary ways, other than the usual one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { folderWith } from "../support/folder.mjs";
import { readPng } from "../support/png.mjs";
import { BINARY, REPOSITORY, run, start } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { startShellWith } from "../support/shell.mjs";
import { Trace } from "../support/traces.mjs";

const FILES = { "main.js": `console.log("ran");`, "page.html": "<title>home</title>" };

/** Each way of starting a child: afresh, from a zygote, and for Node. */
async function assertAllStart(t, env, wrapper = []) {
  const cwd = folderWith(t, FILES);
  const [program, ...before] = [...wrapper, BINARY];
  for (const command of [
    ["run"],
    ["run", "--trace", "out.trace"],
    ["node"],
    ["explore"],
    ["explore", "--node"],
  ]) {
    const { code, stdout, stderr } = await run(program, [...before, ...command, "main.js"], { cwd, env });
    assert.deepEqual({ command, code, stderr }, { command, code: 0, stderr: "" });
    assert.match(stdout, /\bran\n/);
  }
  const shell = await startShellWith(t, { cwd, env, command: [program, ...before] });
  for (const number of [1, 2, 3])
    assert.equal(await (await shell.open("page.html")).eval(`${number}`), number);
  return shell;
}

for (const [name, folderFor] of Object.entries({
  missing: (t) => path.join(folderWith(t), "missing"),
  // Not even root can make a file there.
  "read-only": () => "/proc",
  "over 100 characters long": (t) => {
    const folder = path.join(folderWith(t), "x".repeat(100));
    mkdirSync(folder);
    return folder;
  },
})) {
  test(`everything starts when TMPDIR is ${name}, and a script still sees it`, async (t) => {
    const env = { TMPDIR: folderFor(t) };
    await assertAllStart(t, env);
    const { stdout } = await run(BINARY, ["node", "-"], {
      env,
      input: `console.log(require("os").tmpdir());`,
    });
    assert.equal(stdout, `${env.TMPDIR}\n`);
  });
}

const IGNORING_SIGCHLD = ["env", "--ignore-signal=CHLD"];

test("with SIGCHLD ignored, everything starts, and a tab's end is told rightly", async (t) => {
  const shell = await assertAllStart(t, {}, IGNORING_SIGCHLD);
  await shell.command("kill 2");
  assert.equal((await shell.event(({ event }) => event === "crashed")).reason, "SIGKILL");
  assert.equal(await shell.end(), 0);
});

test("with SIGCHLD ignored, a script's exit code is kept", async () => {
  const [program, ...args] = [...IGNORING_SIGCHLD, BINARY, "node", "-"];
  assert.deepEqual(await run(program, args, { input: "process.exitCode = 7;" }), {
    code: 7,
    stdout: "",
    stderr: "",
  });
});

for (const command of [["run"], ["run", "--trace", "out.trace"], ["node"], ["explore"]]) {
  test(`under nohup, a hang-up does not end: ${command.join(" ")}`, async (t) => {
    const { server, origin } = await serve(t, { "/held": () => {} });
    const cwd = folderWith(t, {
      "main.js": `fetch("${origin}/held", { mode: "no-cors" }).then(() => console.log("went on"));`,
    });
    const program = start(t, "nohup", [BINARY, ...command, "main.js"], { cwd });
    const [, response] = await once(server, "request");
    program.child.kill("SIGHUP");
    // Nothing shows that a signal was ignored, so it gets time to do harm.
    await sleep(300);
    response.end();
    const { code, stdout } = await program.ended;
    assert.equal(code, 0);
    assert.match(stdout, /went on/);
    assert.doesNotMatch(stdout, /interrupted/i);
  });
}

/** As a shell with job control starts it. The kernel drops SIGTSTP for a group that has a session of its own. */
const AS_A_JOB = ["python3", "-c", "import os, sys; os.setpgid(0, 0); os.execv(sys.argv[1], sys.argv[1:])"];
const stateOf = (pid) => /State:\s*(\w)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];

/** Only a parent can wait for a process to stop, so this looks again and again. */
async function statesOnceStopped(pids) {
  for (let tries = 0; tries < 100 && pids.some((pid) => stateOf(pid) !== "T"); tries++) await sleep(50);
  return pids.map(stateOf);
}

test("Ctrl-Z stops every tab and script, and after resuming none is said to have hung", async (t) => {
  const hangSeconds = 3;
  const { server, origin } = await serve(t, { "/held": () => {} });
  const cwd = folderWith(t, { "main.js": "setInterval(() => {}, 10);" });
  const shell = await startShellWith(
    t,
    { cwd, command: [...AS_A_JOB, BINARY] },
    "--hang-timeout",
    `${hangSeconds}`,
  );
  const [ticking, inTask, script] = [
    await shell.open("main.js"),
    await shell.open(origin),
    await shell.open("--node main.js"),
  ];
  const pids = [shell.pid, ticking.pid, inTask.pid, script.pid];

  // Twice, since a handler for the signal has to put itself back.
  for (const seconds of [hangSeconds + 1, 0]) {
    const task = inTask.eval(
      `request = new XMLHttpRequest(), request.open("GET", "/held", false), request.send(), request.status`,
    );
    const [, response] = await once(server, "request");
    process.kill(-shell.pid, "SIGTSTP");
    const states = await statesOnceStopped(pids);
    await sleep(seconds * 1000);
    process.kill(-shell.pid, "SIGCONT");
    response.end();
    task.catch(() => {});
    assert.deepEqual(states, ["T", "T", "T", "T"]);
    assert.deepEqual([await task, await ticking.eval("1")], [200, 1]);
  }
  assert.deepEqual(
    (await shell.command("ps")).tabs.map(({ state }) => state),
    ["running", "running", "running"],
  );
  assert.deepEqual(shell.events, []);
});

test("~ is the home folder in every shell command that takes a file", async (t) => {
  const home = folderWith(t, FILES);
  const shell = await startShellWith(t, { cwd: folderWith(t), env: { HOME: home } }, "--viewport", "40x30");
  const tab = await shell.open("~/page.html");
  assert.equal(await tab.eval("document.title"), "home");
  await shell.command("trace start ~/out.trace");
  await shell.command("goto 1 ~/main.js");
  await shell.command("trace stop");
  await tab.screenshot("~/out.png");
  await shell.open("--node ~/main.js");
  await shell.event(({ tab, text }) => tab === 2 && text.startsWith("ran"));
  assert.ok(new Trace(path.join(home, "out.trace")).printerOf("ran"));
  assert.equal(readPng(path.join(home, "out.png")).width, 40);
});

/** A copy of a monospaced font, under a name that no installed font has. */
function renamedFont() {
  const file = execFileSync("fc-match", ["--format=%{file}", "Liberation Mono"], { encoding: "utf8" });
  const wide = (name) => [...name].join("\0");
  const bytes = readFileSync(file, "latin1")
    .replaceAll("Liberation", "Onlyinhere")
    .replaceAll(wide("Liberation"), wide("Onlyinhere"));
  return Buffer.from(bytes, "latin1");
}

const settings = (inside) => `<?xml version="1.0"?><fontconfig>${inside}</fontconfig>`;
const SYSTEM = "<include>/etc/fonts/fonts.conf</include>";

for (const [name, file, envFor, prefix = ""] of [
  ["FONTCONFIG_FILE", "own.conf", (home) => ({ FONTCONFIG_FILE: `${home}/own.conf` }), SYSTEM],
  ["~/.config/fontconfig", ".config/fontconfig/fonts.conf", () => ({})],
  ["XDG_CONFIG_HOME", "settings/fontconfig/fonts.conf", (home) => ({ XDG_CONFIG_HOME: `${home}/settings` })],
]) {
  test(`a sandboxed tab has the fonts of a folder that is named in ${name}`, async (t) => {
    const fonts = folderWith(t, { "mono.ttf": renamedFont() });
    const home = folderWith(t, { [file]: settings(`${prefix}<dir>${fonts}</dir>`) });
    const env = { HOME: home, XDG_CONFIG_HOME: undefined, XDG_CACHE_HOME: undefined, ...envFor(home) };
    assert.match((await run("fc-list", [], { env })).stdout, /Onlyinhere Mono/);

    const shell = await startShellWith(t, { env });
    const html = `<body style="font: 20px 'Onlyinhere Mono', serif"><span>iiiiiiiiii</span>`;
    for (const origin of ["afresh", "from a zygote"]) {
      const tab = await shell.open(`data:text/html,${encodeURIComponent(html)}`);
      // Each letter is 0.6 em wide. In a serif font these are under half of that.
      assert.deepEqual([origin, await tab.eval("document.querySelector('span').offsetWidth")], [origin, 120]);
    }
    assert.ok((await shell.command("ps")).tabs.every(({ sandbox }) => sandbox.includes("seccomp")));
  });
}

test("rquickjs-sys is pinned exactly, since `cargo install` ignores the lock file", () => {
  const [, locked] = /name = "rquickjs-sys"\nversion = "(.*)"/.exec(
    readFileSync(path.join(REPOSITORY, "Cargo.lock"), "utf8"),
  );
  const [workspace, runtime] = ["Cargo.toml", "runtime/Cargo.toml"].map((file) =>
    readFileSync(path.join(REPOSITORY, file), "utf8"),
  );
  assert.equal(/^rquickjs-sys = .*?"(=[^"]*)"/m.exec(workspace + runtime)?.[1], `=${locked}`);
  assert.match(runtime, /^rquickjs-sys\b/m);
});
