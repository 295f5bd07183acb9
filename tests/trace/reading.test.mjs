import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folder } from "../support/folder.mjs";
import { BINARY, runTabscope } from "../support/programs.mjs";
import {
  assertInOrder,
  program,
  record,
  recordClick,
  servePrograms,
  show,
  succeed,
  why,
} from "../support/traces.mjs";

/** A recording of programs/click.html. Every later tabscope must open it, so it is never made anew. */
const VERSION_1 = fileURLToPath(new URL("../saved/click.trace", import.meta.url));
const FIXTURE = readFileSync(VERSION_1, "utf8");

const write = (t, text) => folder(t, { "trace.json": text })("trace.json");
const recordScript = (t, script) => record(t, "run", folder(t, { "app.js": script })("app.js"));
const columnsOf = (line) => [...line].length + (line.match(/\p{Script=Han}/gu)?.length ?? 0);

function assertTellsOfTheClick(story) {
  assertInOrder(story, [
    /printed by the task "setTimeout 20 ms"/,
    /waited .* for its timer/,
    /timer → event-trigger → js/,
    /waited .* in the timer queue, behind/,
    /ms {2}(the rest of )?the long task "setTimeout 0 ms" \(click\.html:15:/,
    /That timer was set by/,
    /click\.html:16:\d+ │ setTimeout\(\(\) => console\.log\("saved"\), 20\);/,
    /from browser to tab 1/,
    /first cause/,
    /^Long tasks/,
    /"setTimeout 0 ms"/,
    /^Forced layouts/,
    /click\.html:8:/,
  ]);
}

test("why follows a line through its timer to the click, and names what held it up", async (t) => {
  assertTellsOfTheClick(await why((await recordClick(t)).file, "saved"));
});

test("a trace of version 1 opens", async () => {
  assertTellsOfTheClick(await why(VERSION_1, "saved"));
  assert.match(await show(VERSION_1), /log: saved/);
});

test("why crosses a worker and the network", async (t) => {
  const { file } = await record(t, "run", "--instrument", `${await servePrograms(t)}/errands.html`);
  assertInOrder(await why(file, "counted 12"), [
    /counter\.js:1:\d+ │ onmessage =/,
    /ran on tab 1 worker-1/,
    /errands\.html:6:/,
    /errands\.html:5:/,
    /waited .* for the network/,
    /StartRequest from tab 1 http to browser/,
    /ResponseHead from browser/,
    /the message LoadDocument/,
    /first cause/,
  ]);
});

test("why follows Node's callbacks", async (t) => {
  const { file } = await record(t, "node", program("phases.js"));
  assertInOrder(await why(file, "timeout"), [
    /for its timer/,
    /phases\.js:4:\d+ │ setTimeout/,
    /phases\.js:3:/,
    /first cause/,
  ]);
});

test("why prefers an exact match, counts the others and takes --nth", async (t) => {
  const { file } = await recordScript(t, `["done soon", "done", "undone"].forEach((it) => console.log(it))`);
  assert.match(await why(file, "done"), /^Why "done"\?[^]*match 1 of 3/);
  assert.match(await why(file, "done", "--nth", "3"), /^Why "undone"\?/);
  assert.match((await runTabscope("trace", "why", file, "done", "--nth", "4")).stderr, /only 3/);
  assert.match((await runTabscope("trace", "why", file, "absent")).stderr, /no console line.*"absent"/);
});

test("why folds a loop", async (t) => {
  const script = `(function turn(n) { n ? setTimeout(turn, 0, n - 1) : console.log("end"); })(40)`;
  const { file } = await recordScript(t, script);
  assert.match(await why(file, "end"), /That step repeats 39 more times/);
  assert.equal((await why(file, "end", "--all")).match(/the task "setTimeout 0 ms"/g).length, 40);
});

test("show draws arrows in order, and filters by thread, kind and time", async () => {
  assertInOrder(await show(VERSION_1), [
    /┌ browser$/,
    /┌ tab 1 js$/,
    /├─+>.*LoadDocument/,
    /<─+┤.*schedules setTimeout 20 ms/,
    /long task setTimeout 0 ms/,
    /├─+>.*timer due: setTimeout 20 ms/,
    /log: saved/,
  ]);
  const twoThreads = await show(VERSION_1, "--thread", "timer,gui");
  assert.match(twoThreads, /timer due/);
  assert.doesNotMatch(twoThreads, /saved|browser/);
  assert.match(await show(VERSION_1, "--kind", "console"), /^ +ms ┌ tab 1 js\n.*log: saved.*\n$/);
  const [, from] = (await show(VERSION_1, "--limit", "20")).match(/not shown\. Go on with --from (\S+),/);
  const rest = await show(VERSION_1, "--from", from);
  assert.match(rest, /log: saved/);
  assert.doesNotMatch(rest, /LoadDocument/);
});

test("show filters by tab, and fits Chinese into 80 columns", async (t) => {
  const script = folder(t, { "app.js": `setTimeout(() => console.log("事件循环".repeat(30)))` })("app.js");
  const { file } = await record(t, "run", script, script);
  const secondTab = await show(file, "--tab", "2");
  assert.match(secondTab, /tab 2 js/);
  assert.doesNotMatch(secondTab, /tab 1/);
  const { stdout } = spawnSync(BINARY, ["trace", "show", file], {
    env: { ...process.env, COLUMNS: "80" },
    encoding: "utf8",
  });
  assert.match(stdout, /log: 事件循环/);
  for (const line of stdout.split("\n")) assert.ok(columnsOf(line) <= 80, line);
});

test("an unknown filter value gets the list of those that there are", async () => {
  for (const [option, value, list] of [
    ["--tab", "9", /no tab 9. Its tabs: 1/],
    ["--thread", "ui", /no thread "ui".*event-trigger, gui/],
    ["--kind", "job", /no kind "job".*task, microtask/],
  ]) {
    const { code, stderr } = await runTabscope("trace", "show", VERSION_1, option, value);
    assert.notEqual(code, 0);
    assert.match(stderr, list);
  }
});

test("a page's text neither moves the cursor nor leaves its Mermaid label", async (t) => {
  const { file } = await recordScript(t, `console.log("odd\x1b[2J\\r\\nend;p0->>p0:<b>%%\u202e"); // \x9b2J`);
  const mermaid = await show(file, "--format", "mermaid");
  for (const text of [mermaid, await show(file), await why(file, "odd")]) {
    assert.match(text, /odd/);
    assert.doesNotMatch(text.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  }
  const [first, ...lines] = mermaid.trimEnd().split("\n");
  assert.equal(first, "sequenceDiagram");
  for (const line of lines)
    assert.match(line, /^ +(participant p\d+ as|Note over p\d+:|p\d+--?>>p\d+:) ([^#;<>%]|#\d+;)+$/);
});

test("a file that was saved anew, or cut short, opens", async (t) => {
  const story = await why(VERSION_1, "saved");
  const pretty = `\ufeff${JSON.stringify(JSON.parse(FIXTURE), null, 2).replaceAll("\n", "\r\n")}`;
  for (const text of [pretty, JSON.stringify(JSON.parse(FIXTURE))])
    assert.deepEqual(await succeed("trace", "why", write(t, text), "saved"), {
      code: 0,
      stdout: story,
      stderr: "",
    });
  const cut = await succeed("trace", "show", write(t, FIXTURE.slice(0, FIXTURE.indexOf(`"text":"saved"`))));
  assert.match(cut.stderr, /cut short/);
  assert.match(cut.stdout, /LoadDocument/);
});

test("what is no trace, or a newer one, gets an error that says so", async (t) => {
  for (const [file, words] of [
    [folder(t)("absent.json"), /cannot read.*absent\.json/],
    [write(t, ""), /is empty/],
    [program("click.html"), /not a trace/],
    [write(t, FIXTURE.replace(`"version":1`, `"version":99`)), /version 99.*newer/],
  ]) {
    const { code, stdout, stderr } = await runTabscope("trace", "show", file);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, words);
  }
});

test("forged ids and times neither hang nor crash a reader", async (t) => {
  const afterVersion = FIXTURE.indexOf(`"version"`);
  let seed = 1;
  const pick = (values) => values[(seed = (seed * 48271) % 2147483647) % values.length];
  const numbers = ["0", "1", "2", "-1", "1e308", "-1e308", "18446744073709551615"];
  for (const fields of ["id|cause|via|task", "ts|dur|ready|delay", "id|cause|ts", "pid|tid|tab"]) {
    const values = new RegExp(`(?<="(${fields})":)[\\d.]+`, "g");
    const forged = FIXTURE.replace(values, (value, _, at) =>
      at < afterVersion ? value : pick([value, pick(numbers)]),
    );
    const file = write(t, forged);
    assert.match(await show(file), /ms/);
    assert.match(await why(file, "setTimeout", "--all"), /^Why/);
  }
});
