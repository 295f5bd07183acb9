import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertInOrder, succeed, Trace } from "../support/traces.mjs";

/** For each trace, a text to ask `trace why` about, and the chain that it must tell. */
const STORIES = {
  "page.trace": [
    "counted 3",
    /"setTimeout 5 ms"/,
    /page\.html:5:\d+ │ counter\.onmessage/,
    /counter\.js:1:\d+ │ onmessage/,
    /worker-1/,
    /body of words\.txt/,
    /for the network/,
    /response to words\.txt/,
    /click #go/,
    /first cause/,
  ],
  "node.trace": [
    "timeout",
    /"setTimeout 30 ms"/,
    /script\.js:4:\d+ │ setTimeout/,
    /fs\.readFile words\.txt: close/,
    /pool-2 → js/,
    /fs\.readFile words\.txt: open/,
    /main script/,
    /first cause/,
  ],
  "crash.trace": [
    "SIGKILL",
    /during the long task "setTimeout 1 ms"/,
    /unfinished/,
    /from browser to tab 1/,
    /first cause/,
  ],
  "click.trace": ["saved", /"setTimeout 20 ms"/, /click\.html:16:/, /click #go/, /first cause/],
};

/** A reader warns of whatever it had to leave out. */
async function read(...args) {
  const { stdout, stderr } = await succeed("trace", ...args);
  assert.equal(stderr, "");
  return stdout;
}

const literally = (text) => new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));

for (const [name, [question, ...chain]] of Object.entries(STORIES)) {
  const file = fileURLToPath(new URL(name, import.meta.url));
  const trace = new Trace(file);
  const lines = trace.of("console").map(({ args }) => args.text.trimEnd());

  test(`trace why follows ${name} to its first cause, and knows each of its lines`, async () => {
    assert.equal(trace.metadata("tabscope_trace")[0].args.version, 1);
    assertInOrder(await read("why", file, question), chain);
    for (const line of lines) assert.match(await read("why", file, line), /1\. It was printed by/, line);
  });

  test(`trace show has every task, console line and crash of ${name}`, async () => {
    const rows = async (kind) => {
      const diagram = await read("show", file, "--kind", kind, "--limit", "0");
      return diagram.split("\n").filter((row) => /^ *\d+\.\d+ /.test(row));
    };
    for (const kind of ["task", "crash"].filter((each) => trace.of(each).length > 0))
      assert.equal((await rows(kind)).length, trace.of(kind).length, kind);
    assertInOrder(
      await read("show", file, "--limit", "0"),
      lines.map((line) => literally(`log: ${line}`)),
    );
  });

  test(`trace html has every event of ${name}`, async () => {
    const [, boot] = /<script type="application\/json" id="boot">(.*?)<\/script>/s.exec(
      await read("html", file),
    );
    const { traceEvents, cut } = JSON.parse(boot).recording;
    const outline = (events) => events.map(({ ph, cat, pid, ts }) => `${ph} ${cat} ${pid} ${ts}`).sort();
    assert.equal(cut, null);
    assert.deepEqual(outline(traceEvents), outline(trace.events));
    for (const line of lines)
      assert.ok(
        traceEvents.some(({ args }) => args?.text?.trimEnd() === line),
        line,
      );
  });
}
