// The life of each task and microtask: scheduled, queued, running, over.

import { codeAt, parseSite } from "inspector/trace/sites.js";
import { endOf, isJob } from "inspector/trace/trace.js";

/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Thread, Trace } from "inspector/trace/trace.js" */

/**
 * A time that the recording did not reach is Infinity.
 * @typedef {object} Job
 * @property {EventId} id
 * @property {TraceEvent} event Its slice, or else what scheduled it.
 * @property {string} source Its queue: a source of the trace, or `frame-callback`.
 * @property {Thread} thread
 * @property {Site} [site] Where it was scheduled.
 * @property {string} [code] The first statement that it runs.
 * @property {boolean} [resumes] Whether it goes on after an `await`.
 * @property {number} scheduled
 * @property {number} queued
 * @property {number} start
 * @property {number} end
 * @property {number} cancelled
 * @property {boolean} askedFor Whether the user's code scheduled it, and not the platform.
 * @property {boolean} matters False for housekeeping, which runs none of the user's code and shows nothing new.
 */

const STARTED_BY_PLATFORM = ["parser", "main", "command", "user-interaction", "rendering"];
// Node's core modules fill these queues on behalf of a statement, with callbacks of their own.
const NODE_ALSO_USES = ["tick", "close", "pending"];

/** In microseconds: the least that a trace's times differ by. */
export const NANOSECOND = 0.001;

/** @param {Job} job */
export function isMicrotask(job) {
  return job.source === "microtask" || job.source === "tick";
}

/** The page's load and Node's main script are where a story starts, and have no queue on screen. @param {Job} job */
export function isSeenWaiting(job) {
  return job.source !== "parser" && job.source !== "main";
}

/** The job that an event starts, schedules, cancels or passes on. @param {TraceEvent} event @returns {EventId} */
export function jobIdOf({ cat, args }) {
  if (cat === "frame-callback") return `frame-callback ${args.handle}`;
  return cat === "handover" ? args.task : args.id;
}

/** @param {TraceEvent} event */
export function startsJob(event) {
  return isJob(event) || (event.cat === "frame-callback" && event.name === "run");
}

/**
 * @param {Trace} trace
 * @param {TraceEvent[]} events
 * @param {number} horizon The recording was cut here, though it has the ends of slices that were open.
 */
export function collectJobs(trace, events, horizon) {
  /** @type {Map<EventId, Job>} */
  const jobs = new Map();
  /** @type {Map<number, Job[]>} */
  const openByThread = new Map();
  /** @type {Job | undefined} */
  let frame;

  for (const event of events) {
    const { cat, name, args, ts, tid } = event;
    const open = openByThread.get(tid) ?? [];
    openByThread.set(tid, open);
    while (open.length && open[open.length - 1].end < ts) open.pop();
    const id = jobIdOf(event);

    if (cat === "schedule" || isJob(event)) {
      const job = jobs.get(id) ?? describeJob(trace, id, horizon);
      jobs.set(id, job);
      if (isJob(event)) open.push(job);
      if (isJob(event) && job.source === "rendering") frame = job;
    } else if (cat === "frame-callback" && name === "request") {
      jobs.set(id, describeFrameCallback(trace, event));
    } else if (cat === "frame-callback" && name === "run") {
      const job = jobs.get(id);
      if (!job) continue;
      // It lasts until the next one starts, or to the end of the frame.
      if (open.at(-1)?.source === "frame-callback") Object.assign(open.pop() ?? {}, { end: ts - NANOSECOND });
      open.push(Object.assign(job, { start: ts, end: frame?.end ?? Infinity }));
    } else if (cat === "cancel" || cat === "frame-callback") {
      const job = jobs.get(id);
      if (job) job.cancelled = ts;
    } else if (cat === "picture") {
      if (frame) frame.matters = true;
    } else if ((cat === "step" || cat === "console") && open.length) {
      const job = open[open.length - 1];
      const site = parseSite(args.site);
      for (const outer of open) outer.matters = true;
      if (cat !== "step" || !site || job.code !== undefined) continue;
      if (name === "resume" && isMicrotask(job)) job.resumes = true;
      else if (name === "step") job.code = codeAt(trace, site);
    }
  }
  const instrumented = events.some((event) => event.cat === "step");
  for (const job of [...jobs.values()].reverse()) {
    const isNodesOwn = NODE_ALSO_USES.includes(job.source) && job.start < Infinity;
    job.matters ||= !instrumented || (job.askedFor && !isNodesOwn);
    // A task that only settles a promise matters for the microtask that this queues. So does each
    // stage of Node's work on a file for the next, or the callback would wait nowhere in between.
    const cause = jobs.get(trace.schedules.get(job.id)?.args.cause);
    const isNextStage = job.source === "io" && cause?.source === "io";
    if (cause && job.matters && (isMicrotask(job) || isNextStage)) cause.matters = true;
  }
  return jobs;
}

/** @param {TraceEvent | undefined} schedule */
function isAskedFor(schedule) {
  const { site, source, inherited, delay } = schedule?.args ?? {};
  if (!site || STARTED_BY_PLATFORM.includes(source)) return false;
  return delay !== undefined || !inherited;
}

/** @param {Trace} trace @param {EventId} id @param {number} horizon @returns {Job} */
function describeJob(trace, id, horizon) {
  const slice = trace.jobs.get(id);
  const schedule = trace.schedules.get(id);
  const event = /** @type {TraceEvent} */ (slice ?? schedule);
  const source =
    schedule?.args.source ?? event.args.source ?? (event.args.kind === "next-tick" ? "tick" : "microtask");
  const site = parseSite(event.args.site ?? schedule?.args.site);
  const start = slice?.ts ?? Infinity;
  const enqueued = trace.handovers.get(id)?.find((handover) => handover.name === "enqueue")?.ts;
  const direct = ["microtask", "tick", "immediate", "rendering"].includes(source) ? schedule?.ts : undefined;
  const queued = Math.min(start - NANOSECOND, direct ?? enqueued ?? slice?.args.queued ?? Infinity);
  return {
    id,
    event,
    source,
    thread: trace.threadOf(event),
    site,
    scheduled: schedule?.ts ?? queued,
    queued: Math.max(queued, schedule?.ts ?? queued),
    start,
    end: slice && !slice.args.unfinished && endOf(slice) <= horizon ? endOf(slice) : Infinity,
    cancelled: Infinity,
    askedFor: isAskedFor(schedule),
    matters: false,
  };
}

/** @param {Trace} trace @param {TraceEvent} request @returns {Job} */
function describeFrameCallback(trace, request) {
  return {
    id: jobIdOf(request),
    event: request,
    source: "frame-callback",
    thread: trace.threadOf(request),
    site: parseSite(request.args.site),
    scheduled: request.ts,
    queued: request.ts,
    start: Infinity,
    end: Infinity,
    cancelled: Infinity,
    askedFor: true,
    matters: true,
  };
}
