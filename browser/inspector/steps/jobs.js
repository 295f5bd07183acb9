// The life of each task and microtask: scheduled, queued, running, over.

import { codeAt, parseSite } from "inspector/trace/sites.js";
import { endOf, isJob } from "inspector/trace/trace.js";

/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Thread, Trace } from "inspector/trace/trace.js" */

/**
 * A time that the recording did not reach is Infinity.
 * @typedef {object} Job
 * @property {EventId} id
 * @property {string} name
 * @property {string} source Its queue.
 * @property {Thread} thread
 * @property {Site} [site] Where it was scheduled.
 * @property {number} [delay]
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

/** @param {Job} job */
export function isMicrotask(job) {
  return job.source === "microtask" || job.source === "tick";
}

/** @param {Trace} trace @param {TraceEvent[]} events */
export function collectJobs(trace, events) {
  /** @type {Map<EventId, Job>} */
  const jobs = new Map();
  /** @type {Map<number, Job[]>} */
  const openByThread = new Map();
  /** @type {Job | undefined} */
  let frame;

  for (const event of events) {
    const { cat, args, ts, tid } = event;
    const open = openByThread.get(tid) ?? [];
    openByThread.set(tid, open);
    while (open.length && open[open.length - 1].end < ts) open.pop();

    if (cat === "schedule" || isJob(event)) {
      const job = jobs.get(args.id) ?? describeJob(trace, args.id);
      jobs.set(args.id, job);
      if (isJob(event)) open.push(job);
      if (isJob(event) && job.source === "rendering") frame = job;
    } else if (cat === "picture") {
      if (frame) frame.matters = true;
    } else if (cat === "cancel") {
      const job = jobs.get(args.id);
      if (job) job.cancelled = ts;
    } else if ((cat === "step" || cat === "console") && open.length) {
      const job = open[open.length - 1];
      const site = parseSite(args.site);
      for (const outer of open) outer.matters = true;
      if (cat !== "step" || !site || job.code !== undefined) continue;
      const code = codeAt(trace, site);
      if (isMicrotask(job) && !job.resumes && /^await\b/.test(code)) job.resumes = true;
      else job.code = code;
    }
  }
  const instrumented = events.some((event) => event.cat === "step");
  for (const job of [...jobs.values()].reverse()) {
    const isNodesOwn = NODE_ALSO_USES.includes(job.source) && job.start < Infinity;
    job.matters ||= !instrumented || (job.askedFor && !isNodesOwn);
    // A task that only settles a promise matters for the microtask that this queues.
    const cause = jobs.get(trace.schedules.get(job.id)?.args.cause);
    if (cause && job.matters && isMicrotask(job)) cause.matters = true;
  }
  return jobs;
}

/** What the platform schedules takes over the site of its cause, or the start of the main file. @param {Trace} trace @param {TraceEvent | undefined} schedule */
function isAskedFor(trace, schedule) {
  const { site, source, cause, delay } = schedule?.args ?? {};
  if (!site || STARTED_BY_PLATFORM.includes(source)) return false;
  const inherited = trace.schedules.get(cause)?.args.site;
  return delay !== undefined || (site !== inherited && !site.endsWith(":1:1"));
}

/** @param {Trace} trace @param {EventId} id @returns {Job} */
function describeJob(trace, id) {
  const slice = trace.jobs.get(id);
  const schedule = trace.schedules.get(id);
  const event = /** @type {TraceEvent} */ (slice ?? schedule);
  const source =
    schedule?.args.source ?? event.args.source ?? (event.name === "nextTick" ? "tick" : "microtask");
  const site = parseSite(event.args.site ?? schedule?.args.site);
  const start = slice?.ts ?? Infinity;
  const enqueued = trace.handovers.get(id)?.find((handover) => handover.name === "enqueue")?.ts;
  const direct = ["microtask", "tick", "immediate", "rendering"].includes(source) ? schedule?.ts : undefined;
  const queued = Math.min(start, direct ?? enqueued ?? slice?.args.queued ?? Infinity);
  return {
    id,
    name: event.name,
    source,
    thread: trace.threadOf(event),
    site,
    delay: schedule?.args.delay,
    scheduled: schedule?.ts ?? queued,
    queued: Math.max(queued, schedule?.ts ?? queued),
    start,
    end: slice && !slice.args.unfinished ? endOf(slice) : Infinity,
    cancelled: Infinity,
    askedFor: isAskedFor(trace, schedule),
    matters: false,
  };
}
