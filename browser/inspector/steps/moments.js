// Turns a trace into the moments that the Steps view stops at.

import { CallStacks } from "inspector/steps/call-stacks.js";
import {
  collectJobs,
  isMicrotask,
  isSeenWaiting,
  jobIdOf,
  NANOSECOND,
  startsJob,
} from "inspector/steps/jobs.js";
import { delayOvertakenJobs } from "inspector/steps/queue-order.js";
import { parseSite, siteOfError } from "inspector/trace/sites.js";
import { bisect, endOf, roleOf } from "inspector/trace/trace.js";

/** @import { Run } from "inspector/session.js" */
/** @import { Stack } from "inspector/steps/call-stacks.js" */
/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Thread, Trace } from "inspector/trace/trace.js" */

/**
 * @typedef {object} Moment
 * @property {string} type An event's category, or `start`, `end`, `returned` or `queued`.
 * @property {number} time
 * @property {Thread} [thread]
 * @property {TraceEvent} [event]
 * @property {Job} [job]
 * @property {Site} [site] The line of the user's code that does this.
 * @property {boolean} [byReturn] Whether a microtask was queued by the return of the job's own function.
 * @property {Moment[]} effects What a statement printed, scheduled or cancelled.
 * @property {string[]} passed Node's phases that had nothing to do on the way here.
 * @property {Map<Thread, Stack>} stacks
 *
 * @typedef {{time: number, event?: TraceEvent, ends?: Job, queues?: Job}} Mark
 */

const NETWORK_MESSAGES = ["StartRequest", "ResponseHead", "RequestFailed"];
const EFFECTS = ["console", "schedule", "cancel", "frame-callback"];
const NOTICEABLE_WAIT = 500;

export class Story {
  /** @type {Moment[]} */
  moments = [];
  #stacks = new CallStacks();
  /** @type {Map<Thread, Job[]>} */
  #open = new Map();
  /** Each thread has a loop of its own. @type {Map<Thread | undefined, string[]>} */
  #passed = new Map();
  /** What `js` last lent the DOM for. @type {TraceEvent | undefined} */
  #loan;
  /** Whether the user's code has started. */
  #begun = false;
  #isInstrumented;
  #jobsById;
  #starts;
  #leavings;

  /** @param {Run} run @param {number} pid @param {boolean} everything Whether housekeeping is shown too. */
  constructor({ trace, recording: { cut } }, pid, everything) {
    this.trace = trace;
    this.cut = cut;
    this.process = trace.process(pid);
    this.everything = everything;
    this.hasWorkers = this.process.threads.some(({ name }) => roleOf(name) === "worker");
    const events = trace.events.filter(
      (event) => (event.cat === "crash" ? event.args.pid : event.pid) === pid && !isInCondition(event),
    );
    this.events = events;
    this.drawsPage = everything || this.#usesPage();
    this.#isInstrumented = events.some((event) => event.cat === "step");
    this.#leavings = microtasksOfLeaving(events);
    const horizon = cut === "steps" || cut === "events" ? (events.at(-1)?.ts ?? 0) : Infinity;
    this.#jobsById = collectJobs(trace, events, horizon);
    this.jobs = [...this.#jobsById.values()].filter((job) => this.#shows(job));
    const delayed = delayOvertakenJobs(trace, this.jobs);
    this.jobs.sort((a, b) => a.queued - b.queued || a.scheduled - b.scheduled);
    this.#starts = Map.groupBy(
      this.jobs.toSorted((a, b) => a.start - b.start),
      (job) => job.thread,
    );

    this.#add("start", (events[0]?.ts ?? 0) - 1, {});
    for (const mark of this.#marks(delayed)) this.#visit(mark);
    this.#add("end", trace.end + 1, {});
  }

  /** The jobs that have been scheduled and have yet to run, each queue from its head. @param {number} time */
  pendingAt(time) {
    return this.jobs.filter(
      (job) => job.scheduled <= time && time < job.start && time < job.cancelled && isSeenWaiting(job),
    );
  }

  /** @param {Job | undefined} job @returns {job is Job} */
  #shows(job) {
    if (!job || this.everything) return job !== undefined;
    return job.matters && (job.source !== "rendering" || this.drawsPage);
  }

  /** A bare script runs in an empty page, whose drawing is of no interest unless the script touches it. */
  #usesPage() {
    if (this.process.kind === "node") return false;
    if (!/\/playground\.m?js$/.test(this.process.url ?? "")) return true;
    const pictures = this.events.filter((event) => event.cat === "picture");
    const text = [...this.trace.sources.values()].join();
    return pictures.length > 1 || /\b(document|requestAnimationFrame)\b/.test(text);
  }

  /** @param {Map<TraceEvent, number>} delayed */
  #marks(delayed) {
    /** @type {Mark[]} */
    const marks = this.events.map((event) => ({ time: delayed.get(event) ?? event.ts, event }));
    for (const job of this.#jobsById.values()) {
      const enqueued = this.trace.handovers.get(job.id)?.some((handover) => handover.name === "enqueue");
      const waited = job.queued > job.scheduled && job.start - job.queued > NOTICEABLE_WAIT;
      if (!enqueued && waited && job.source === "timer") marks.push({ time: job.queued, queues: job });
      if (job.end < Infinity) marks.push({ time: job.end, ends: job });
    }
    return marks.sort((a, b) => a.time - b.time);
  }

  /** @param {Mark} mark */
  #visit({ time, event, ends, queues }) {
    if (ends) return this.#endJob(ends);
    if (this.#shows(queues) && time < queues.cancelled) this.#add("queued", time, { job: queues });
    if (!event) return;
    const { cat, args } = event;
    const thread = this.trace.threadOf(event);
    const job = this.#jobsById.get(jobIdOf(event));
    const stop = (/** @type {Site | undefined} */ site = undefined) =>
      this.#add(cat, time, { event, thread, job, site });

    if (startsJob(event)) return job && this.#beginJob(job, event);
    if (cat === "step") return this.#step(event, thread, stop);
    if (EFFECTS.includes(cat)) return this.#effect(event, thread, job, stop);
    if (cat === "phase") return this.#enterPhase(event, thread, stop);
    // A timer that was cancelled on its way never counts as queued.
    if (cat === "handover" && job && job.cancelled <= time) return;
    if (cat === "blocked") this.#loan = event;
    // With no site, `js` waits for a reason of its own, and the user's code has returned.
    if (cat === "blocked" && !args.site) this.#emptyStack(thread, time - NANOSECOND);
    const site = cat === "blocked" ? this.#place(thread, parseSite(args.site)) : undefined;
    if (this.everything || cat === "crash" || this.#isWorthTelling(event, job)) stop(site);
  }

  /** @param {TraceEvent} event @param {Thread} thread @param {(site?: Site) => Moment} stop */
  #step(event, thread, stop) {
    const { name, args } = event;
    this.#stacks.set(thread, {
      job: this.#open.get(thread)?.at(-1),
      frames: args.stack ?? [],
      hasRunCode: true,
    });
    if (name === "step" || name === "resume") stop(parseSite(args.site));
    else if (name === "return") this.#stacks.pop(thread, 1);
    // An `await` that queues a microtask stays on the stack until that has been told.
    else if (name !== "subscribe" && !this.#leavings.has(event)) this.#stacks.pop(thread, 1);
  }

  /** @param {TraceEvent} event @param {Thread} thread @param {Job | undefined} job @param {(site?: Site) => Moment} stop */
  #effect(event, thread, job, stop) {
    if (event.name === "uncaught") return this.#fail(thread, siteOfError(event), stop);
    const leaving = this.#leavings.get(event)?.name;
    const isInUsersCode = this.#stacks.framesOf(thread).length > 0;
    if (event.cat === "console" || (this.#shows(job) && this.#isSchedulingTold(event, job, isInUsersCode))) {
      // What a function queues by returning is seen from its caller.
      const moment = stop(this.#place(thread, leaving === "return" ? undefined : parseSite(event.args.site)));
      moment.byReturn = leaving === "return" && !isInUsersCode;
      this.#joinWithStatement(moment);
    }
    if (leaving && leaving !== "return") this.#stacks.pop(thread, 1);
  }

  /** Shows the frames that an error came from, which are gone afterwards. @param {Thread} thread @param {Site | undefined} site @param {(site?: Site) => Moment} stop */
  #fail(thread, site, stop) {
    const depth = site ? this.#stacks.depthOf(thread, site) : -1;
    this.#stacks.pop(thread, depth < 0 ? Infinity : depth);
    stop(site);
    this.#stacks.pop(thread, Infinity);
  }

  /**
   * The line that does something. With no code on the stack none does, whatever site the event took
   * over from its cause. A trace without steps has only that site to go by.
   * @param {Thread} thread
   * @param {Site | undefined} site
   */
  #place(thread, site) {
    if (!this.#isInstrumented) return site;
    if (site) this.#stacks.moveTo(thread, site);
    return this.#stacks.siteOf(thread);
  }

  /** @param {TraceEvent} event @param {Job} job @param {boolean} isInUsersCode */
  #isSchedulingTold({ cat }, job, isInUsersCode) {
    if (this.everything || isMicrotask(job)) return true;
    if (cat === "cancel" && this.#isInstrumented) return isInUsersCode;
    return (
      job.askedFor || (isInUsersCode && !["parser", "rendering", "dom-manipulation"].includes(job.source))
    );
  }

  /** @param {TraceEvent} event @param {Job | undefined} job */
  #isWorthTelling({ cat, name, args }, job) {
    if (cat === "ipc") return this.#begun && NETWORK_MESSAGES.includes(name);
    if (cat === "blocked")
      return args.site !== undefined && !["parse", "frame", "layout query"].includes(name);
    if (cat === "handover")
      return this.#shows(job) && !["parser", "rendering", "command"].includes(job.source);
    if (!this.drawsPage) return false;
    if (cat === "picture" || name === "composite" || this.#loan?.args.site) return true;
    if (name === "parse") return !this.moments.some((moment) => moment.event?.name === "parse");
    return [...this.#open.values()].some(([task]) => task?.source === "rendering" && this.#shows(task));
  }

  /** @param {Job} job @param {TraceEvent} event */
  #beginJob(job, event) {
    const { thread } = job;
    this.#emptyStack(thread, job.start - NANOSECOND);
    this.#open.set(thread, [...(this.#open.get(thread) ?? []), job]);
    if (!this.#shows(job)) return;
    // Nothing is taken from a queue before it has been seen there.
    if (isSeenWaiting(job) && this.moments[this.moments.length - 1].time < job.queued) {
      this.#add("queued", job.queued, { job });
    }
    this.#stacks.set(thread, { job, frames: [] });
    if (job.source !== "parser" || this.everything || !this.drawsPage)
      this.#add(job.source === "frame-callback" ? "task" : event.cat, job.start, { event, thread, job });
  }

  /** @param {Job} job */
  #endJob(job) {
    this.#close(job);
    this.#emptyStack(job.thread, job.end);
  }

  /** @param {Job} job */
  #close(job) {
    this.#open.set(job.thread, this.#open.get(job.thread)?.filter((open) => open !== job) ?? []);
  }

  /** @param {Thread} thread @param {number} time */
  #emptyStack(thread, time) {
    const stack = this.#stacks.all.get(thread);
    if (!stack) return;
    const { job, hasRunCode } = stack;
    if (job?.source === "frame-callback") this.#close(job);
    const frame = this.#open.get(thread)?.find((open) => open.source === "rendering" && time < open.end);
    this.#stacks.set(thread, this.#shows(frame) ? { job: frame, frames: [] } : undefined);
    if (hasRunCode && job && !isMicrotask(job)) this.#add("returned", time, { thread, job });
  }

  /** @param {TraceEvent} phase @param {Thread} thread @param {() => void} stop */
  #enterPhase(phase, thread, stop) {
    const jobs = this.#starts.get(thread) ?? [];
    const hasWork = jobs[bisect(jobs, ({ start }) => start >= phase.ts)]?.start <= endOf(phase);
    const waits = phase.name === "poll" && phase.args.timeout !== 0;
    // Node's own work for a socket turns the loop too, which then goes back to waiting.
    const last = this.moments.findLast((moment) => moment.thread === thread);
    const wasWaiting = last?.type === "phase" && last.event?.name === "poll";
    if (this.everything || hasWork || (waits && !wasWaiting)) stop();
    else if (waits) this.#passed.delete(thread);
    else this.#passed.set(thread, [...(this.#passed.get(thread) ?? []), phase.name]);
  }

  /** A statement and what it does are one moment. @param {Moment} effect */
  #joinWithStatement(effect) {
    const { thread, site } = effect;
    const statement = this.moments.at(-2);
    if (!thread || statement?.type !== "step" || statement.thread !== thread) return;
    if (site?.url !== statement.site?.url || site?.line !== statement.site?.line) return;
    if (statement.stacks.get(thread)?.frames.length !== this.#stacks.framesOf(thread).length) return;
    this.moments.pop();
    statement.effects.push(effect);
    statement.time = effect.time;
  }

  /** @param {string} type @param {number} time @param {Partial<Moment>} details */
  #add(type, time, details) {
    const loop = type === "end" ? this.process.threads.find(({ name }) => name === "js") : details.thread;
    const passed = ((type === "phase" || type === "end") && this.#passed.get(loop)?.splice(0)) || [];
    /** @type {Moment} */
    const moment = { type, time, effects: [], passed, stacks: this.#stacks.all, ...details };
    this.#begun ||= type === "step" || type === "task" || type === "console" || this.everything;
    this.moments.push(moment);
    return moment;
  }
}

/** The shell's `wait` tries its condition after every task, which is no part of the program. @param {TraceEvent} event */
function isInCondition({ cat, args }) {
  return cat === "step" && parseSite(args.stack?.at(-1)?.site ?? args.site)?.url === "condition";
}

/**
 * Pairs each `return`, `await` and `yield` with the microtask that it queued, in both directions. The trace
 * has that as its thread's next event, with the same site.
 * @param {TraceEvent[]} events
 */
function microtasksOfLeaving(events) {
  /** @type {Map<TraceEvent, TraceEvent>} */
  const pairs = new Map();
  /** @type {Map<number, TraceEvent>} */
  const previous = new Map();
  for (const event of events) {
    const step = previous.get(event.tid);
    const isLeaving = step?.cat === "step" && ["return", "await", "yield"].includes(step.name);
    const isItsMicrotask = event.cat === "schedule" && event.args.source === "microtask";
    if (isLeaving && isItsMicrotask && event.args.site === step.args.site)
      pairs.set(step, event).set(event, step);
    previous.set(event.tid, event);
  }
  return pairs;
}

/** The processes that ran JavaScript. @param {Trace} trace */
export function steppableProcesses(trace) {
  const pids = new Set([...trace.jobs.values()].map((job) => job.pid));
  return [...pids].map((pid) => trace.process(pid));
}
