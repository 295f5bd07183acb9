import assert from "node:assert/strict";
import { test } from "node:test";
import { checkProperties } from "./support/properties.mjs";
import { randomProgram } from "./support/random-program.mjs";
import { folder } from "../support/folder.mjs";
import { program, record, recordClick, servePrograms } from "../support/traces.mjs";

const CALLBACKS = 40;

for (const command of ["run", "node"]) {
  for (const options of [[], ["--instrument"], ["--virtual-time"]]) {
    test(`random programs give sound traces: ${[command, ...options].join(" ")}`, async (t) => {
      for (const seed of [1, 2, 3, 4]) {
        const script = folder(t, { "random.js": randomProgram(command, seed, CALLBACKS) })("random.js");
        const trace = await record(t, command, ...options, script);
        const printed = trace.stdout.trimEnd().split("\n");
        assert.equal(new Set(printed).size, CALLBACKS);
        assert.deepEqual(
          trace.of("console").map(({ args }) => args.text.trimEnd()),
          printed,
        );
        checkProperties(trace);
      }
    });
  }
}

test("a timer travels through timer and event-trigger, and a forced layout blocks js", async (t) => {
  const trace = await recordClick(t);
  checkProperties(trace);
  const { args } = trace.printerOf("saved");
  const handovers = trace.of("handover").filter((handover) => handover.args.task === args.id);
  assert.deepEqual(
    handovers.map((handover) => trace.threadOf(handover)),
    ["timer", "event-trigger"],
  );
  assert.equal(args.source, "timer");
  assert.ok(trace.of("blocked").some(({ name }) => name === "forced layout"));
  assert.deepEqual(
    new Set(trace.of("gui").map(({ name }) => name)),
    new Set(["parse", "style", "layout", "paint"]),
  );
  assert.ok(
    trace.events.some(({ ph, name, args }) => ph === "C" && name === "queue timer" && args.length > 0),
  );
});

test("two tabs with workers and requests give one sound trace", async (t) => {
  const page = `${await servePrograms(t)}/errands.html`;
  const trace = await record(t, "run", page, page);
  checkProperties(trace);
  assert.equal(new Set(trace.of("console").map(({ pid }) => pid)).size, 2);
  assert.ok(trace.of("task").some((task) => trace.threadOf(task) === "worker-1"));
});

test("Node's callbacks lie in their phases, and each poll has a timeout and a reason", async (t) => {
  const trace = await record(t, "node", program("phases.js"));
  checkProperties(trace);
  const phaseOf = ({ ts }) => trace.of("phase").find((phase) => phase.ts <= ts && ts <= phase.ts + phase.dur);
  assert.deepEqual(
    ["tick", "promise", "immediate", "timeout"].map((line) => phaseOf(trace.printerOf(line)).name),
    ["poll", "poll", "check", "timers"],
  );
  assert.equal(trace.printerOf("tick").name, "nextTick");
  const polls = trace.of("phase").filter(({ name }) => name === "poll");
  assert.ok(polls.length > 0 && polls.every(({ args }) => args.timeout >= -1 && args.reason));
});
