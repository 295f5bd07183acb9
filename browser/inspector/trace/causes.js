import { endOf, isJob } from "inspector/trace/trace.js";

/** @import { Trace } from "inspector/trace/trace.js" */

export const LONGEST_CHAIN = 100;

/**
 * What led to `event`, from the first cause to the event itself.
 * @param {Trace} trace
 * @param {TraceEvent} event
 */
export function chainOfCauses(trace, event) {
  const chain = new Set([event]);
  const add = (/** @type {TraceEvent | undefined} */ link) => link && link.ts <= event.ts && chain.add(link);

  /** Adds a message and the messages before it. @param {EventId | undefined} id */
  function followMessages(id) {
    for (let hops = 0; id !== undefined && trace.messages.has(id) && hops < LONGEST_CHAIN; hops++) {
      const { send, receive } = trace.messages.get(id) ?? {};
      add(receive);
      add(send);
      id = send?.args.cause;
    }
    return id;
  }

  const visited = new Set();
  let id = followMessages(firstId(trace, event));
  while (id !== undefined && !visited.has(id) && chain.size < LONGEST_CHAIN) {
    visited.add(id);
    const job = trace.jobs.get(id);
    const schedule = trace.schedules.get(id);
    add(job);
    trace.handovers.get(id)?.forEach(add);
    const sender = followMessages(job?.args.via);
    add(schedule);
    id = followMessages((job ?? schedule)?.args.cause) ?? sender;
  }
  const complete = id === undefined;
  return { links: [...chain].reverse().sort((a, b) => a.ts - b.ts), complete };
}

/** @param {Trace} trace @param {TraceEvent} event @returns {EventId | undefined} */
function firstId(trace, event) {
  if (isJob(event) || event.cat === "ipc") return event.args.id;
  if (event.cat === "handover") return event.args.task;
  return event.args.cause ?? enclosingJob(trace, event)?.args.id;
}

/** `gui` works only on a loan from `js`, so its slices lie inside a task too. @param {Trace} trace @param {TraceEvent} event */
function enclosingJob(trace, event) {
  const js = trace.process(event.pid).threads.find((thread) => thread.name === "js");
  const tid = event.cat === "gui" || event.cat === "picture" ? js?.tid : event.tid;
  return trace.events.findLast(
    (job) => job.tid === tid && isJob(job) && job.ts <= event.ts && event.ts <= endOf(job),
  );
}
