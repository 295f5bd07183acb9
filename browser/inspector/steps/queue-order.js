// A queue gives up its tasks from the head. A replay makes a task late by leaving it where it is and
// running others first, so its trace has to be read as if that task had arrived after them.

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

/** In microseconds: far less than a trace can tell apart, so it only orders things. */
const INSTANT = 1e-5;

/**
 * Puts off the `queued` of each job until all that left its queue before it have arrived.
 * @param {Trace} trace
 * @param {Job[]} jobs
 * @returns {Map<TraceEvent, number>} New times for the events that brought those jobs.
 */
export function delayOvertakenJobs(trace, jobs) {
  /** @type {Map<TraceEvent, number>} */
  const times = new Map();
  /** The last arrival in each queue, of the jobs that have run. @type {Map<string, number>} */
  const lastArrivals = new Map();
  const leaves = (/** @type {Job} */ job) => Math.min(job.start, job.cancelled, Number.MAX_VALUE);
  for (const job of jobs.toSorted((a, b) => leaves(a) - leaves(b) || a.queued - b.queued)) {
    const queue = `${job.thread.tid} ${job.source}`;
    const earliest = lastArrivals.get(queue) ?? -Infinity;
    if (job.queued < earliest) {
      const events = arrivalOf(trace, job);
      events.forEach((event, index) => times.set(event, earliest + (index + 1) * INSTANT));
      job.queued = earliest + Math.max(1, events.length) * INSTANT;
    }
    if (job.start < Infinity) lastArrivals.set(queue, job.queued);
  }
  return times;
}

/** The message and the hand-overs that end with the job in its queue. @param {Trace} trace @param {Job} job */
function arrivalOf(trace, { id }) {
  const message = trace.messages.get(trace.jobs.get(id)?.args.via)?.receive;
  const handovers = trace.handovers.get(id) ?? [];
  return message ? [message, ...handovers] : handovers;
}
