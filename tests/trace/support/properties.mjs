// What holds of every trace that was recorded from the start of its run.

import assert from "node:assert/strict";

/** Times are written to the nanosecond, and their sums are rounded. */
const ROUNDING = 0.002;

/** These run because nothing else is left. */
const NODE_ENDING = ["beforeExit", "exit"];

const end = (slice) => slice.ts + slice.dur;
const holds = (outer, inner) => outer.ts <= inner.ts && end(inner) <= end(outer) + ROUNDING;
const check = (condition, problem, event) => assert.ok(condition, `${problem}: ${JSON.stringify(event)}`);
const messages = (trace, direction) => trace.of("ipc").filter(({ args }) => args.direction === direction);

function byId(events, idOf = (event) => event.args.id) {
  const found = new Map();
  for (const event of events) {
    check(!found.has(idOf(event)), "its id is not unique", event);
    found.set(idOf(event), event);
  }
  return found;
}

function receiptsFollowSends(trace) {
  const sends = byId(messages(trace, "send"));
  const flows = (phase) =>
    byId(
      trace.events.filter(({ ph }) => ph === phase),
      (flow) => flow.id,
    );
  const [starts, finishes] = [flows("s"), flows("f")];
  assert.ok(messages(trace, "receive").length > 0, "the trace has no message");
  for (const receipt of messages(trace, "receive")) {
    const send = sends.get(receipt.args.id);
    check(send?.ts <= receipt.ts, "it was received before it was sent", receipt);
    check(send.name === receipt.name && send.pid !== receipt.pid, "it does not match its send", receipt);
    check(starts.get(send.args.id)?.tid === send.tid, "no flow starts at it", send);
    check(finishes.get(send.args.id)?.tid === receipt.tid, "no flow ends at it", receipt);
  }
}

function causesExistAndComeEarlier(trace) {
  const causes = byId([...trace.of("task", "microtask"), ...messages(trace, "send")]);
  for (const event of trace.of("task", "microtask", "ipc", "schedule", "console")) {
    for (const id of [event.args.cause, event.args.via].filter(Boolean))
      check(causes.get(id)?.ts <= event.ts, "its cause is missing or later", event);
  }
  for (const event of trace.of("task", "microtask", "console"))
    check(event.args.cause || NODE_ENDING.includes(event.name), "it has no cause", event);
}

function tasksAreScheduledThenQueuedThenRun(trace) {
  const schedules = byId(trace.of("schedule"));
  for (const task of trace.of("task", "microtask")) {
    const { id, ready, queued, site, source } = task.args;
    check(schedules.get(id)?.ts <= queued, "it was not scheduled before it was queued", task);
    check(ready <= queued && queued <= task.ts, "its times are out of order", task);
    check(task.cat === "microtask" || source === "command" || site, "it has no site", task);
  }
}

function slicesNest(trace) {
  const stacks = new Map();
  const slices = trace.events.filter(({ ph }) => ph === "X").sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  for (const slice of slices) {
    const open = (stacks.get(slice.tid) ?? []).filter((outer) => end(outer) > slice.ts + ROUNDING);
    check(open.length === 0 || holds(open.at(-1), slice), "it straddles the end of another", slice);
    stacks.set(slice.tid, [...open, slice]);
  }
}

function guiWorksOnlyWhileJsIsBlocked(trace) {
  const onJs = (category) => trace.of(category).filter((slice) => trace.threadOf(slice) === "js");
  const [tasks, waits] = [onJs("task"), onJs("blocked")];
  for (const work of trace.of("gui")) {
    if (trace.threadOf(work) === "compositor") continue;
    check(trace.threadOf(work) === "gui", "it is not on the gui thread", work);
    const isInTask = tasks.some(
      (task) => task.pid === work.pid && task.ts < end(work) && work.ts < end(task),
    );
    const isAwaited = waits.some((wait) => wait.pid === work.pid && holds(wait, work));
    check(!isInTask || isAwaited, "js was not blocked on it", work);
  }
}

function allIsNamedAndNothingDropped(trace) {
  assert.equal(trace.metadata("tabscope_trace")[0].args.version, 1);
  assert.deepEqual(trace.metadata("dropped_events"), []);
  const processes = new Set(trace.metadata("process_name").map(({ pid }) => pid));
  for (const event of trace.of("task", "handover", "gui"))
    check(processes.has(event.pid) && trace.threadOf(event), "its process or thread has no name", event);
}

export function checkProperties(trace) {
  receiptsFollowSends(trace);
  causesExistAndComeEarlier(trace);
  tasksAreScheduledThenQueuedThenRun(trace);
  slicesNest(trace);
  guiWorksOnlyWhileJsIsBlocked(trace);
  allIsNamedAndNothingDropped(trace);
}
