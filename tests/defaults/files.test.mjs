// A file is replaced only by one of its own kind, and only once there is something to write.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { readPng } from "../support/png.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";
import { startShellWith } from "../support/shell.mjs";
import { Trace } from "../support/traces.mjs";
import { snapshotOf } from "./support/snapshot.mjs";

const OLD_TRACE = readFileSync(path.join(REPOSITORY, "tests/saved/click.trace"));
const OLD_PICTURE = readFileSync(path.join(REPOSITORY, "docs/inspector.png"));
const FILES = {
  "page.html": `<script>console.log("ran")</script>`,
  "script.js": `console.log("ran");`,
  "package.json": `{"name":"mine","traceEvents":"only a word"}`,
  "notes.png": "text, whatever its name says",
  "old.trace": OLD_TRACE,
  "old.png": OLD_PICTURE,
  "cut.trace": OLD_TRACE.subarray(0, 2000),
  empty: "",
};
const NO_TRACES = ["page.html", "package.json", "old.png", "link"];
const NO_PICTURES = ["page.html", "notes.png", "old.trace", "link"];

function project(t) {
  const cwd = folderWith(t, FILES);
  symlinkSync("script.js", path.join(cwd, "link"));
  return cwd;
}

/** The command fails with those words, and leaves every file as it was. */
async function assertRefused(cwd, args, words) {
  const before = snapshotOf(cwd);
  const { code, stderr } = await run(BINARY, args, { cwd });
  assert.deepEqual(snapshotOf(cwd), before, `tabscope ${args.join(" ")} changed a file`);
  assert.match(stderr, words);
  assert.equal(code, 1);
}

for (const [name, argumentsFor] of Object.entries({
  "with no command": (file) => ["--trace", file],
  shell: (file) => ["shell", "--trace", file, "page.html"],
  run: (file) => ["run", "--trace", file, "page.html"],
  node: (file) => ["node", "--trace", file, "script.js"],
})) {
  test(`--trace replaces no file of another kind: ${name}`, async (t) => {
    for (const file of NO_TRACES) await assertRefused(project(t), argumentsFor(file), /is not a trace/);
  });
}

test("--screenshot replaces no file of another kind", async (t) => {
  for (const file of NO_PICTURES)
    await assertRefused(project(t), ["run", "--screenshot", file, "page.html"], /is not a PNG/);
});

for (const [command, files, words] of [
  ["trace start", NO_TRACES, /is not a trace/],
  ["screenshot 1", NO_PICTURES, /is not a PNG/],
]) {
  test(`the shell's \`${command}\` replaces no file of another kind`, async (t) => {
    const cwd = project(t);
    const before = snapshotOf(cwd);
    const shell = await startShellWith(t, { cwd });
    await shell.open("page.html");
    for (const file of files)
      assert.match((await shell.send(`${command} ${file}`)).error ?? "done", words, file);
    await shell.end();
    assert.deepEqual(snapshotOf(cwd), before);
  });
}

test("demo --export replaces no page that it did not write", async (t) => {
  const cwd = folderWith(t, { "site/index.html": "<!doctype html><title>My own site</title>" });
  await assertRefused(cwd, ["demo", "--export", "site"], /index\.html.*not written by tabscope/);
});

test("demo --export replaces its own page, and leaves the folder's other files", async (t) => {
  const cwd = folderWith(t, { "site/CNAME": "mine", "old.trace": OLD_TRACE });
  const page = path.join(cwd, "site/index.html");
  const ownPage = (await run(BINARY, ["trace", "html", "old.trace"], { cwd })).stdout;
  writeFileSync(page, ownPage);
  const { code, stderr } = await run(BINARY, ["demo", "await", "--export", "site"], { cwd });
  assert.equal(code, 0, stderr);
  assert.match(readFileSync(page, "utf8"), /"mode":"site"/);
  assert.equal(readFileSync(path.join(cwd, "site/CNAME"), "utf8"), "mine");
});

for (const args of [
  ["run", "--trace", "old.trace", "--screenshot", "old.png", "mistyped.html"],
  ["run", "--trace", "new.trace", "--screenshot", "new.png", "mistyped.html"],
  ["node", "--trace", "old.trace", "mistyped.js"],
  ["shell", "--trace", "old.trace", "mistyped.html"],
]) {
  test(`a target that does not open costs no file: ${args.join(" ")}`, (t) =>
    assertRefused(project(t), args, /mistyped/));
}

test("a screenshot of a tab that does not exist costs no file", async (t) => {
  const cwd = project(t);
  const shell = await startShellWith(t, { cwd });
  assert.equal((await shell.send("screenshot 7 old.png")).ok, false);
  assert.ok(readFileSync(path.join(cwd, "old.png")).equals(OLD_PICTURE));
});

test("a file that is missing, empty or of the same kind is written", async (t) => {
  for (const [trace, picture] of [
    ["new.trace", "empty"],
    ["empty", "new.png"],
    ["old.trace", "old.png"],
    ["cut.trace", "old.png"],
  ]) {
    const cwd = project(t);
    const options = ["--trace", trace, "--screenshot", picture, "--viewport", "40x30"];
    const { code, stderr } = await run(BINARY, ["run", ...options, "page.html"], { cwd });
    assert.equal(code, 0, stderr);
    assert.ok(new Trace(path.join(cwd, trace)).printerOf("ran"));
    assert.equal(readPng(path.join(cwd, picture)).width, 40);
  }
});

test("a trace can still go to a pipe", async (t) => {
  const cwd = project(t);
  const script = `"$0" run --trace /dev/fd/3 page.html 3>&1 >/dev/null | cat > piped.trace`;
  const { code, stderr } = await run("bash", ["-o", "pipefail", "-c", script, BINARY], { cwd });
  assert.equal(code, 0, stderr);
  assert.ok(new Trace(path.join(cwd, "piped.trace")).printerOf("ran"));
});
