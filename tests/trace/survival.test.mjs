import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, watch } from "node:fs";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { BINARY, start } from "../support/programs.mjs";
import { startShell } from "../support/shell.mjs";
import { show, succeed, Trace, why } from "../support/traces.mjs";
import { checkProperties } from "./support/properties.mjs";

const SPIN = `setTimeout(() => { console.log("spinning"); for (;;); }, 1);`;

/** Resolves once the script has printed, and so is inside its endless task. */
async function startSpinning(t, command) {
  const inFolder = folder(t, { "spin.js": SPIN });
  const file = inFolder("trace.json");
  const program = start(t, BINARY, [command, "--trace", file, inFolder("spin.js")]);
  await program.prints(/spinning/);
  return { child: program.child, file };
}

async function untilWritten(file, text) {
  const watcher = watch(file);
  while (!readFileSync(file, "utf8").includes(text)) await once(watcher, "change");
  watcher.close();
}

test("a renderer that is killed inside a task leaves that task in the trace", async (t) => {
  const file = folder(t)("trace.json");
  const shell = await startShell(t, "--trace", file);
  const tab = await shell.open("about:blank");
  await tab.eval(SPIN);
  await shell.event(({ text }) => text === "spinning");
  process.kill(tab.pid, "SIGKILL");
  await shell.event(({ event }) => event === "crashed");
  assert.equal(await shell.end(), 0);

  const trace = new Trace(file);
  checkProperties(trace);
  assert.equal(trace.printerOf("spinning").args.unfinished, true);
  assert.deepEqual(
    trace.of("crash").map(({ args }) => args),
    [{ pid: tab.pid, tab: 1, reason: "SIGKILL", words: { en: "SIGKILL", zh: "SIGKILL" } }],
  );
  assert.match(await why(file, "SIGKILL"), /during the (long )?task "setTimeout 1 ms"\n.*unfinished/);
  assert.match(await show(file, "--tab", "1"), /tab 1 crashed: SIGKILL/);
});

for (const command of ["run", "node"]) {
  test(`after Ctrl-C the file is whole: ${command}`, async (t) => {
    const { child, file } = await startSpinning(t, command);
    child.kill("SIGINT");
    await once(child, "close");
    assert.equal(new Trace(file).printerOf("spinning").args.unfinished, true);
  });
}

test("after the browser is killed, what was written opens", { timeout: 60_000 }, async (t) => {
  const { child, file } = await startSpinning(t, "run");
  await untilWritten(file, `"text":"spinning"`);
  child.kill("SIGKILL");
  await once(child, "close");
  const { stdout, stderr } = await succeed("trace", "why", file, "spinning");
  assert.match(stderr, /cut short/);
  assert.match(stdout, /setTimeout 1 ms/);
});

test("the shell starts and saves traces at any time", async (t) => {
  const inFolder = folder(t);
  const shell = await startShell(t);
  const tab = await shell.open("about:blank");
  for (const name of ["first", "second"]) {
    await tab.eval(`console.log("unrecorded")`);
    await shell.command(`trace start ${inFolder(name)}`);
    await tab.eval(`new Promise((done) => setTimeout(() => done(console.log("${name}"))))`);
    await shell.command("trace stop");
    const trace = new Trace(inFolder(name));
    assert.deepEqual(
      trace.of("console").map(({ args }) => args.text),
      [name],
    );
    assert.equal(trace.threadOf(trace.printerOf(name)), "js");
    assert.match(await why(trace.file, name), /from browser to tab 1/);
  }
  assert.match((await shell.send("trace stop")).error, /no trace is being recorded/);
});
