// The life of each task and microtask: scheduled, queued, running, over.

import { parseSite, sourceLine } from "inspector/trace/sites.js";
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
 * @property {number} scheduled
 * @property {number} queued
 * @property {number} start
 * @property {number} end
 * @property {number} cancelled
 * @property {boolean} isUsers False for the platform's housekeeping, which runs none of the user's code.
 */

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
  const instrumented = events.some((event) => event.cat === "step");

  for (const event of events) {
    const { cat, args, ts, tid } = event;
    const open = openByThread.get(tid) ?? [];
    openByThread.set(tid, open);
    while (open.length && open[open.length - 1].end < ts) open.pop();

    if (cat === "schedule" || isJob(event)) {
      const job = jobs.get(args.id) ?? describeJob(trace, args.id, instrumented);
      jobs.set(args.id, job);
      if (isJob(event)) open.push(job);
    } else if (cat === "cancel") {
      const job = jobs.get(args.id);
      if (job) job.cancelled = ts;
    } else if ((cat === "step" || cat === "console") && open.length) {
      const job = open[open.length - 1];
      const site = parseSite(args.site);
      job.isUsers = true;
      if (cat === "step" && site) job.code ??= sourceLine(trace, site).slice(site.column - 1);
    }
  }
  return jobs;
}

/** @param {Trace} trace @param {EventId} id @param {boolean} instrumented @returns {Job} */
function describeJob(trace, id, instrumented) {
  const slice = trace.jobs.get(id);
  const schedule = trace.schedules.get(id);
  const event = /** @type {TraceEvent} */ (slice ?? schedule);
  const source =
    schedule?.args.source ?? event.args.source ?? (event.name === "nextTick" ? "tick" : "microtask");
  const site = parseSite(event.args.site ?? schedule?.args.site);
  const start = slice?.ts ?? Infinity;
  const enqueued = trace.handovers.get(id)?.find((handover) => handover.name === "enqueue")?.ts;
  const direct = ["microtask", "tick", "immediate"].includes(source) ? schedule?.ts : undefined;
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
    isUsers: !instrumented || site !== undefined,
  };
}
