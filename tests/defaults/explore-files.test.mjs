// An explored script sees its own changes to files as it would under Node, and nobody else ever does.

import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, start } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { explore, HARMLESS_RACE } from "./support/explore.mjs";
import { snapshotOf } from "./support/snapshot.mjs";

const PRELUDE = `const fs = require("fs"), path = require("path");
const read = (file) => fs.readFileSync(file, "utf8");
const list = (folder) => fs.readdirSync(folder, { recursive: true }).sort().join(" ");
const attempt = (steps) => { try { return steps() ?? "done"; } catch (error) { return error.code; } };
const say = (...values) => console.log(JSON.stringify(values));
${HARMLESS_RACE.node}
`;

function project(t, source) {
  const cwd = folderWith(t, {
    "main.js": PRELUDE + source,
    "data/a.txt": "alpha",
    "data/b.txt": "beta",
    "data/deep/c.txt": "gamma",
    "library.js": `module.exports = "as it was";`,
    "temporary/keep": "",
  });
  symlinkSync("data", path.join(cwd, "shortcut"));
  return cwd;
}

const SCRIPTS = {
  "deleting one file of a folder": `
    fs.unlinkSync("data/" + fs.readdirSync("data").sort()[0]);
    say(list("data"), fs.existsSync("data/a.txt"), attempt(() => read("data/a.txt")));`,
  "writing, appending and truncating": `
    fs.appendFileSync("data/a.txt", "+"); fs.truncateSync("data/b.txt", 2); fs.writeFileSync("new.txt", "新");
    fs.truncateSync("data/deep/c.txt", 7);
    say(read("data/a.txt"), read("data/b.txt"), read("new.txt"), fs.statSync("new.txt").size, read("data/deep/c.txt"));`,
  "renaming files and folders": `
    fs.writeFileSync("data/deep/d.txt", "delta"); fs.renameSync("data", "moved"); fs.renameSync("moved/a.txt", "moved/b.txt");
    say(list("moved"), read("moved/b.txt"), read("moved/deep/c.txt"), fs.existsSync("data"), fs.existsSync("shortcut"));
    fs.mkdirSync("data"); say(list("data"), attempt(() => fs.renameSync("moved", "moved/deep/inside")));`,
  "removing a folder and making it again": `
    fs.rmSync("data", { recursive: true }); say(fs.mkdirSync("data/deep/er", { recursive: true }) !== undefined);
    say(list("data"), attempt(() => read("data/deep/c.txt")));`,
  copying: `
    fs.copyFileSync("data/a.txt", "copy.txt"); fs.cpSync("data", "twin", { recursive: true }); fs.appendFileSync("copy.txt", "!");
    say(read("copy.txt"), read("data/a.txt"), list("twin"), attempt(() => fs.copyFileSync("copy.txt", "data/a.txt", fs.constants.COPYFILE_EXCL)));`,
  "symbolic links": `
    fs.writeFileSync("shortcut/a.txt", "through a link"); fs.symlinkSync("data/deep", "down"); fs.symlinkSync("loop", "loop");
    fs.symlinkSync("later.txt", "dangling"); fs.writeFileSync("dangling", "made");
    say(read("data/a.txt"), read("down/c.txt"), read("down/../b.txt"), fs.readlinkSync("down"), fs.lstatSync("down").isSymbolicLink());
    say(path.relative(".", fs.realpathSync("down")), attempt(() => read("loop")), read("later.txt"));
    fs.unlinkSync("shortcut"); say(fs.existsSync("shortcut"), list("data"));`,
  "hard links": `
    fs.linkSync("data/a.txt", "same.txt"); fs.appendFileSync("same.txt", "!");
    say(read("data/a.txt"), fs.statSync("same.txt").nlink); fs.unlinkSync("data/a.txt"); say(read("same.txt"));`,
  "temporary folders": `
    const [one, two] = [1, 2].map(() => fs.mkdtempSync(path.join(require("os").tmpdir(), "job-")));
    fs.writeFileSync(path.join(one, "x"), "1"); say(one === two, list(one), list(two), fs.readdirSync("temporary").length);`,
  descriptors: `
    const reader = fs.openSync("data/a.txt", "r"), writer = fs.openSync("data/a.txt", "r+"), bytes = Buffer.alloc(8, ".");
    fs.writeSync(writer, "AL"); fs.writeSync(writer, "Z", 6); fs.fsyncSync(writer); fs.unlinkSync("data/a.txt");
    say(fs.readSync(reader, bytes, 0, 8, 0), bytes.toString(), fs.fstatSync(reader).size);
    fs.ftruncateSync(writer, 1); fs.closeSync(writer);
    say(fs.fstatSync(reader).size, attempt(() => fs.writeSync(reader, "x")), attempt(() => fs.writeSync(writer, "x")));`,
  "changing folder": `
    fs.mkdirSync("fresh"); process.chdir("fresh"); fs.writeFileSync("here.txt", "here");
    say(path.basename(process.cwd()), list("."), read("../data/a.txt")); process.chdir(".."); say(read("fresh/here.txt"));`,
  "modes and dates": `
    fs.chmodSync("data/a.txt", 0o600); fs.utimesSync("data/b.txt", 1000, 2000); fs.chmodSync("data/deep", 0o700);
    say(fs.statSync("data/a.txt").mode & 0o777, fs.statSync("data/b.txt").mtimeMs, fs.statSync("data/deep").mode & 0o777, read("data/b.txt"));`,
  "owners, the umask, and the dates of links and open files": `
    const owner = process.getuid() === 0 ? 1 : process.getuid(), fd = fs.openSync("data/b.txt");
    fs.chownSync("data/a.txt", owner, -1); fs.lchownSync("shortcut", owner, -1); fs.fchownSync(fd, owner, -1);
    fs.lutimesSync("shortcut", 1, 2); fs.futimesSync(fd, 3, 4); process.umask(0o077); fs.mkdirSync("mine");
    say(["data/a.txt", "shortcut", "data/b.txt"].map((file) => fs.lstatSync(file).uid === owner), read("shortcut/a.txt"));
    say(fs.lstatSync("shortcut").mtimeMs, fs.statSync("data/b.txt").mtimeMs, fs.statSync("mine").mode & 0o777);`,
  watching: `
    const seen = [], watcher = fs.watch("data", (kind, name) => {
      seen.push(kind + " " + name);
      if (name === "end") { watcher.close(); say(seen); }
    });
    fs.writeFileSync("data/new.txt", "new"); fs.renameSync("data/new.txt", "data/a.txt"); fs.chmodSync("data/b.txt", 0o600);
    fs.appendFileSync("data/deep/c.txt", "!"); fs.unlinkSync("shortcut/b.txt"); fs.mkdirSync("data/end");`,
  "what the system refuses": `
    fs.writeFileSync("lock", "", { flag: "wx" });
    say([() => fs.writeFileSync("lock", "", { flag: "wx" }), () => fs.mkdirSync("data"), () => fs.rmdirSync("data"),
      () => fs.writeFileSync("none/x", ""), () => fs.writeFileSync("lock/x", ""), () => fs.writeFileSync("data", ""),
      () => fs.unlinkSync("data"), () => fs.renameSync("temporary", "data"), () => fs.renameSync("lock", "data"),
      () => fs.rmdirSync("lock"), () => fs.accessSync("lock")].map(attempt));`,
  "loading what it wrote": `
    say(require("./library")); fs.writeFileSync("library.js", "module.exports = 'changed'");
    delete require.cache[require.resolve("./library")];
    fs.mkdirSync("node_modules/made", { recursive: true }); fs.writeFileSync("node_modules/made/package.json", '{"main":"start.js"}');
    fs.writeFileSync("node_modules/made/start.js", "module.exports = 'a package'"); fs.writeFileSync("made.mjs", "export default 7");
    say(require("./library"), require("made")); import("./made.mjs").then((module) => say(module.default));`,
  "promises and streams": `
    (async () => {
      await fs.promises.rename("data/a.txt", "first.txt");
      await require("stream/promises").finished(fs.createWriteStream("first.txt", { flags: "a" }).end("!"));
      say(await fs.promises.readFile("first.txt", "utf8"), list("data"));
    })();`,
};

const inside = (cwd) => ({ cwd, env: { TMPDIR: path.join(cwd, "temporary") } });

for (const [name, source] of Object.entries(SCRIPTS)) {
  test(`every run starts from the same files, and leaves them so: ${name}`, async (t) => {
    const expected = await run(NODE, ["main.js"], inside(project(t, source)));
    assert.equal(expected.code, 0, expected.stderr);

    const cwd = project(t, source);
    // Its own temporary files are no concern here, so that folder's date may change.
    const snapshot = () => ({ ...snapshotOf(cwd), temporary: snapshotOf(path.join(cwd, "temporary")) });
    const before = snapshot();
    const { outcomes, runs } = await explore(["--node", "--runs", "6", "main.js"], inside(cwd));
    assert.deepEqual(snapshot(), before, "the files have changed");
    assert.deepEqual(
      outcomes.map(({ console, errors }) => ({ console, errors })),
      [{ console: expected.stdout.trimEnd().split("\n"), errors: [] }],
    );
    assert.ok(runs > 1);
  });
}

test("--live leaves the files alone too", async (t) => {
  const cwd = project(t, SCRIPTS["deleting one file of a folder"]);
  const before = snapshotOf(cwd);
  const { outcomes } = await explore(["--node", "--live", "main.js"], { cwd });
  assert.deepEqual(snapshotOf(cwd), before, "the files have changed");
  assert.equal(outcomes.length, 1);
});

test("a race between two writes is still found", async (t) => {
  const cwd = project(
    t,
    `for (const word of ["one", "two"]) fs.appendFile("data/a.txt", " " + word, () => {});
    process.on("exit", () => console.log(read("data/a.txt")));`,
  );
  const { outcomes, code } = await explore(["--node", "--runs", "60", "main.js"], { cwd });
  assert.deepEqual(outcomes.flatMap(({ console }) => console).sort(), ["alpha one two", "alpha two one"]);
  assert.equal(code, 1);
});

test("the files are as they were during a run, and after the search is killed", async (t) => {
  const { server, origin } = await serve(t, { "/written": () => {} });
  const cwd = project(
    t,
    `fs.rmSync("data", { recursive: true }); fs.writeFileSync("library.js", ""); fetch("${origin}/written");`,
  );
  const before = snapshotOf(cwd);
  const search = start(t, BINARY, ["explore", "--node", "main.js"], { cwd });
  await Promise.race([once(server, "request"), search.ended]);
  assert.deepEqual(snapshotOf(cwd), before, "the files have changed");
  search.child.kill("SIGKILL");
  assert.equal((await search.ended).code, 137);
  assert.deepEqual(snapshotOf(cwd), before, "the files have changed");
});
