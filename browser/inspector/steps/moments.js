// Turns a trace into the moments that the Steps view stops at.

import { collectJobs, isMicrotask } from "inspector/steps/jobs.js";
import { parseSite, siteOfError } from "inspector/trace/sites.js";
import { bisect, endOf, isJob } from "inspector/trace/trace.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Thread, Trace } from "inspector/trace/trace.js" */

/**
 * @typedef {{job: Job | undefined, frames: Frame[]}} Stack
 *
 * @typedef {object} Moment
 * @property {string} type An event's category, or `start`, `end`, `returned` or `queued`.
 * @property {number} time
 * @property {Thread} [thread]
 * @property {TraceEvent} [event]
 * @property {Job} [job]
 * @property {Site} [site]
 * @property {Moment[]} effects What a statement printed, scheduled or cancelled.
 * @property {string[]} passed Node's phases that had nothing to do on the way here.
 * @property {Map<Thread, Stack>} stacks
 *
 * @typedef {{time: number, event?: TraceEvent, ends?: Job, queues?: Job}} Mark
 */

const NETWORK_MESSAGES = /^(StartRequest|ResponseHead|RequestFailed)$/;
const NOTICEABLE_WAIT = 500;

export class Story {
  /** @type {Moment[]} */
  moments = [];
  /** @type {Map<Thread, Stack>} */
  #stacks = new Map();
  /** @type {Map<Thread, Job[]>} */
  #open = new Map();
  /** @type {string[]} */
  #passed = [];
  /** What `js` last lent the DOM for. @type {TraceEvent | undefined} */
  #loan;
  /** Whether the user's code has started. */
  #begun = false;
  #jobsById;
  #starts;

  /** @param {Trace} trace @param {number} pid @param {boolean} everything Whether housekeeping is shown too. */
  constructor(trace, pid, everything) {
    this.trace = trace;
    this.process = trace.process(pid);
    this.everything = everything;
    this.events = trace.events.filter(
      (event) => (event.cat === "crash" ? event.args.pid : event.pid) === pid,
    );
    this.drawsPage = everything || this.#usesPage();
    this.#jobsById = collectJobs(trace, this.events);
    this.jobs = [...this.#jobsById.values()].filter((job) => this.#shows(job));
    this.jobs.sort((a, b) => a.queued - b.queued || a.scheduled - b.scheduled);
    this.#starts = this.jobs.map((job) => job.start).sort((a, b) => a - b);

    this.#add("start", (this.events[0]?.ts ?? 0) - 1, {});
    for (const mark of this.#marks()) this.#visit(mark);
    this.#stacks = new Map([...this.#stacks].filter(([, stack]) => stack.job?.end === Infinity));
    this.#add("end", trace.end + 1, {});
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

  #marks() {
    /** @type {Mark[]} */
    const marks = this.events.map((event) => ({ time: event.ts, event }));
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
    if (this.#shows(queues)) return this.#add("queued", time, { job: queues });
    if (!event) return;
    const { cat, name, args } = event;
    const thread = this.trace.threadOf(event);
    const job = this.#jobsById.get(cat === "handover" ? args.task : args.id);
    const isIndirect =
      cat === "schedule" && !this.#stacks.get(thread)?.frames.length && job && isMicrotask(job);
    const site = name === "uncaught" ? siteOfError(event) : isIndirect ? undefined : parseSite(args.site);
    const stop = () => this.#add(cat, time, { event, thread, job, site });

    if (isJob(event) && job) return this.#beginJob(job, event);
    if (args.stack) this.#setStack(thread, { job: this.#open.get(thread)?.at(-1), frames: args.stack });
    else if (site && cat !== "handover") this.#returnTo(thread, site);
    if (cat === "step" || cat === "crash") stop();
    else if (cat === "console") this.#addEffect(stop());
    else if (cat === "phase") this.#enterPhase(event, stop);
    else if (cat === "schedule" || cat === "cancel") {
      if (this.#shows(job) && (this.everything || this.#isSchedulingTold(job, thread)))
        this.#addEffect(stop());
    } else {
      // With no site, `js` waits for a reason of its own, and the user's code has returned.
      if (cat === "blocked" && !site) this.#emptyStack(thread, time - 0.001);
      if (cat === "blocked") this.#loan = event;
      if (this.everything || this.#isWorthTelling(event, job)) stop();
    }
  }

  /** @param {Job} job @param {Thread} thread */
  #isSchedulingTold(job, thread) {
    const inUsersCode = Boolean(this.#stacks.get(thread)?.frames.length);
    if (job.askedFor || isMicrotask(job)) return true;
    return inUsersCode && !["parser", "rendering", "dom-manipulation"].includes(job.source);
  }

  /** @param {TraceEvent} event @param {Job | undefined} job */
  #isWorthTelling({ cat, name, args }, job) {
    if (cat === "ipc") return this.#begun && NETWORK_MESSAGES.test(name) && !/\bblob:/.test(args.summary);
    if (cat === "blocked")
      return args.site !== undefined && !["parse", "frame", "layout query"].includes(name);
    if (cat === "handover")
      return this.#shows(job) && !["parser", "rendering", "command"].includes(job.source);
    if (!this.drawsPage) return false;
    if (cat === "picture" || this.#loan?.args.site) return true;
    if (name === "parse") return !this.moments.some((moment) => moment.event?.name === "parse");
    return [...this.#open.values()].some(([task]) => task?.source === "rendering" && this.#shows(task));
  }

  /** @param {Job} job @param {TraceEvent} event */
  #beginJob(job, event) {
    const { thread } = job;
    this.#open.set(thread, [...(this.#open.get(thread) ?? []), job]);
    this.#emptyStack(thread, job.start - 0.001);
    if (!this.#shows(job)) return;
    this.#setStack(thread, { job, frames: [] });
    if (job.source !== "parser" || this.everything || !this.drawsPage)
      this.#add(event.cat, job.start, { event, thread, job });
  }

  /** @param {Job} job */
  #endJob(job) {
    const stillOpen = this.#open.get(job.thread)?.filter((open) => open !== job);
    this.#open.set(job.thread, stillOpen ?? []);
    this.#emptyStack(job.thread, job.end);
  }

  /** @param {Thread} thread @param {number} time */
  #emptyStack(thread, time) {
    const stack = this.#stacks.get(thread);
    if (!stack) return;
    const { job, frames } = stack;
    const goesOn = job && time < job.end && job.source === "rendering";
    this.#setStack(thread, goesOn ? { job, frames: [] } : undefined);
    if (frames.length && job && !isMicrotask(job)) this.#add("returned", time, { thread, job });
  }

  /** Something happened on a caller's line, so its callees have returned. @param {Thread} thread @param {Site} site */
  #returnTo(thread, { url, line }) {
    const { job, frames = [] } = this.#stacks.get(thread) ?? {};
    const depth = frames.findIndex((frame) => frame.site?.startsWith(`${url}:${line}:`));
    if (depth > 0) this.#setStack(thread, { job, frames: frames.slice(depth) });
  }

  /** @param {Thread} thread @param {Stack | undefined} stack */
  #setStack(thread, stack) {
    this.#stacks = new Map(this.#stacks);
    if (stack) this.#stacks.set(thread, stack);
    else this.#stacks.delete(thread);
  }

  /** @param {TraceEvent} phase @param {() => void} stop */
  #enterPhase(phase, stop) {
    const hasWork = this.#starts[bisect(this.#starts, (start) => start >= phase.ts)] <= endOf(phase);
    const waits = phase.name === "poll" && phase.args.timeout !== 0;
    if (this.everything || hasWork || waits) stop();
    else this.#passed.push(phase.name);
  }

  /** A statement and what it does are one moment. @param {Moment} effect */
  #addEffect(effect) {
    const statement = this.moments.at(-2);
    if (statement?.type !== "step" || statement.thread !== effect.thread) return;
    if (effect.site && effect.site.line !== statement.site?.line) return;
    if (effect.event?.name === "uncaught") return;
    this.moments.pop();
    statement.effects.push(effect);
    statement.time = effect.time;
  }

  /** @param {string} type @param {number} time @param {Partial<Moment>} details */
  #add(type, time, details) {
    const passed = type === "phase" || type === "end" ? this.#passed.splice(0) : [];
    /** @type {Moment} */
    const moment = { type, time, effects: [], passed, stacks: this.#stacks, ...details };
    this.#begun ||= type === "step" || type === "task" || type === "console" || this.everything;
    this.moments.push(moment);
    return moment;
  }
}

/** The processes that ran JavaScript. @param {Trace} trace */
export function steppableProcesses(trace) {
  const pids = new Set([...trace.jobs.values()].map((job) => job.pid));
  return [...pids].map((pid) => trace.process(pid));
}
