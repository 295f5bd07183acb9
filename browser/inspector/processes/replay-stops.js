// Which moments of a trace a replay stops at.

import { navigationsOf } from "inspector/trace/navigations.js";
import { isJob } from "inspector/trace/trace.js";

/** @import { Trace } from "inspector/trace/trace.js" */

/** @typedef {{time: number, event?: TraceEvent, entry?: TranscriptEntry}} Stop */

// A lesson tells of the messages that its commands cause, and not of every renderer's setting up.
const ROUTINE_MESSAGES = ["Configure", "Sandboxed", "Title", "History"];
const LONG_TASK = 100_000;
/** A line of code whose timers run more often than this is a ticker. */
const FEW_RUNS = 3;

/** @param {TraceEvent} event */
const isFate = ({ cat }) => cat === "process" || cat === "crash";
/** @param {TraceEvent} event */
const isSend = ({ cat, args }) => cat === "ipc" && args.direction === "send";
/** @param {TraceEvent} event */
const isThreadWork = ({ cat }) => cat === "task" || cat === "handover" || cat === "gui";
/** @param {TraceEvent} event @returns {Stop} */
const stopAt = (event) => ({ time: event.ts, event });

/** What became of each process. One that crashed has an `exit` too, which would read as a normal end. @param {Trace} trace */
export function fatesOf(trace) {
  const fates = trace.events.filter(isFate);
  const crashed = new Set(fates.filter(({ cat }) => cat === "crash").map(({ args }) => args.pid));
  return fates.filter(({ name, args }) => name !== "exit" || !crashed.has(args.pid));
}

/** @param {Trace} trace @param {{threads: boolean, ticks: boolean}} wanted @returns {Stop[]} */
export function stopsOfTrace(trace, { threads, ticks }) {
  const hidden = ticks ? new Set() : tickingEvents(trace);
  const fates = new Set(fatesOf(trace));
  const isStop = (/** @type {TraceEvent} */ event) =>
    fates.has(event) ||
    ((isSend(event) || event.cat === "stage" || (threads && isThreadWork(event))) && !hidden.has(event));
  return [...trace.events.filter(isStop).map(stopAt), { time: trace.end }];
}

/** @param {Trace} trace @param {TranscriptEntry[]} entries @returns {Stop[]} */
export function stopsOfLesson(trace, entries) {
  // A lesson follows a lone timer through the threads. A ticking one would drown out its story.
  const timers = [...trace.jobs.values()].filter((job) => job.args.source === "timer");
  const stages = new Set(
    navigationsOf(trace).flatMap((navigation) => (navigation.isFetched ? navigation.stages : [])),
  );
  const isStop = (/** @type {TraceEvent} */ event) => {
    const { cat, name, dur = 0, args } = event;
    if (stages.has(event)) return true;
    if (cat === "ipc") return isSend(event) && !ROUTINE_MESSAGES.includes(name);
    if (isFate(event)) return name !== "exit";
    if (timers.length === 1 && (args.task ?? args.id) === timers[0].args.id) return true;
    return cat === "task" && args.source === "command" && dur > LONG_TASK;
  };
  const lastEntry = entries.at(-1)?.ts ?? 0;
  const closing = trace.events.find(
    ({ cat, name, ts }) => cat === "ipc" && name === "Unload" && ts > lastEntry,
  );
  const end = Math.max(lastEntry + 1, closing ? closing.ts - 1 : trace.end);
  const stops = [
    ...entries.map((entry) => ({ time: entry.ts, entry })),
    ...trace.events.filter((event) => event.ts <= end && isStop(event)).map(stopAt),
  ];
  return [...stops.sort((a, b) => a.time - b.time), { time: end }];
}

/** Where the last thing that came from outside began: a new process, a signal, a command or a driver's input. @param {Stop[]} stops */
export function lastAction(stops) {
  const index = stops.findLastIndex(({ event }) => {
    if (event?.cat === "process") return event.name === "spawn" || event.name === "signal";
    if (event?.args.kind === "driver") return event.args.detail?.startsWith("Input.");
    return event && isSend(event) && ["Command", "Crash", "Unload"].includes(event.name);
  });
  return Math.max(0, index);
}

/**
 * What repeats by itself, and all that follows from it: a ticker after its first run, and frames that ask for frames.
 * @param {Trace} trace
 */
function tickingEvents(trace) {
  const repeats = repeatedTimers(trace);
  /** Of jobs and messages. @type {Set<EventId>} */
  const ids = new Set();
  /** By pid: whether the task last begun on `js` ticks. `gui` works only while `js` waits for it. @type {Map<number, boolean>} */
  const jsTicks = new Map();
  /** @type {Set<TraceEvent>} */
  const ticking = new Set();
  for (const event of trace.events) {
    const { cat, pid, args } = event;
    if (cat === "gui" && jsTicks.get(pid)) ticking.add(event);
    if (cat === "stage" && ids.has(args.cause)) ticking.add(event);
    if (!isJob(event) && !isSend(event)) continue;
    const followsFrame =
      args.source === "rendering" && (trace.jobs.get(args.cause) ?? event).args.source === "rendering";
    const ticks = repeats.has(event) || followsFrame || ids.has(args.cause) || ids.has(args.via);
    if (ticks) {
      ids.add(args.id);
      ticking.add(event);
    }
    if (cat === "task" && trace.threadOf(event).name === "js") jsTicks.set(pid, ticks);
  }
  for (const id of ids) for (const handover of trace.handovers.get(id) ?? []) ticking.add(handover);
  return ticking;
}

/** @param {Trace} trace */
function repeatedTimers(trace) {
  const timers = trace.events.filter(
    ({ cat, args }) => cat === "task" && ["timer", "idle"].includes(args.source),
  );
  const bySite = Map.groupBy(timers, ({ pid, args }) => `${pid} ${args.site}`);
  return new Set([...bySite.values()].flatMap((runs) => (runs.length > FEW_RUNS ? runs.slice(1) : [])));
}
