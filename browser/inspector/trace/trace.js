// A trace's events, sorted and indexed by the ids that join them.

import { staysOf } from "inspector/trace/documents.js";

/**
 * @typedef {object} Process
 * @property {number} pid
 * @property {string} kind `browser`, `network`, `renderer` or `node`
 * @property {number} [tab]
 * @property {string} [url]
 * @property {"frame" | "descendant"} [role] It was started for a frame of that tab, or by that tab's script.
 * @property {Thread[]} threads
 *
 * @typedef {{tid: number, name: string, process: Process}} Thread
 * @typedef {{send?: TraceEvent, receive?: TraceEvent}} Message
 */

// Along the way of an event: out of the helpers, through the trigger, into `js` and on to the screen.
const THREAD_ORDER = [
  "browser",
  "ipc",
  "network",
  "http",
  "timer",
  "pool",
  "event-trigger",
  "js",
  "gui",
  "compositor",
  "worker",
];

/** `worker-2` has the role `worker`. @param {string} threadName */
export function roleOf(threadName) {
  return THREAD_ORDER.find((role) => threadName === role || threadName.startsWith(`${role}-`)) ?? "ipc";
}

/** @param {string} a @param {string} b */
export function compareThreadNames(a, b) {
  const byRole = THREAD_ORDER.indexOf(roleOf(a)) - THREAD_ORDER.indexOf(roleOf(b));
  return byRole || a.localeCompare(b, "en", { numeric: true });
}

/** @param {TraceEvent} event */
export function endOf(event) {
  return event.ts + (event.dur ?? 0);
}

/** @param {TraceEvent} event */
export function isJob(event) {
  return event.cat === "task" || event.cat === "microtask";
}

/** The index of the first item for which `isPast` holds. @template T @param {T[]} items @param {(item: T) => boolean} isPast */
export function bisect(items, isPast, low = 0) {
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Trace {
  /** Slices and instants by time, an outer slice before what it holds. @type {TraceEvent[]} */
  events = [];
  /** @type {Map<number, Process>} */
  processes = new Map();
  /** Text by URL. @type {Map<string, string>} */
  sources = new Map();
  /** The slices of tasks and microtasks. @type {Map<EventId, TraceEvent>} */
  jobs = new Map();
  /** @type {Map<EventId, TraceEvent>} */
  schedules = new Map();
  /** By the task that was passed on. @type {Map<EventId, TraceEvent[]>} */
  handovers = new Map();
  /** @type {Map<EventId, Message>} */
  messages = new Map();
  /** @type {Map<TraceEvent, Note>} */
  notes = new Map();
  dropped = 0;
  start = 0;
  end = 0;

  /** @param {TraceEvent[]} events @param {Note[]} [notes] One for each event. */
  constructor(events, notes = []) {
    /** In the recording's order, by which a note names them. */
    this.written = events;
    for (const [position, event] of events.entries()) {
      event.args ??= {};
      if (notes[position]) this.#readNote(event, notes[position]);
      if (event.ph === "M") this.#readMetadata(event);
      else if (event.ph === "X" || event.ph === "i") this.events.push(event);
    }
    this.stays = staysOf(events);
    this.#findRoles();
    this.events.sort((a, b) => a.ts - b.ts || (b.dur ?? 0) - (a.dur ?? 0));
    this.start = this.events[0]?.ts ?? 0;
    for (const event of this.events) this.#index(event);
    for (const { threads } of this.processes.values()) {
      threads.sort((a, b) => compareThreadNames(a.name, b.name));
    }
  }

  /** @param {number} pid */
  process(pid) {
    let process = this.processes.get(pid);
    if (!process) this.processes.set(pid, (process = { pid, kind: "renderer", threads: [] }));
    return process;
  }

  /** @param {{pid: number, tid: number}} event */
  threadOf({ pid, tid }) {
    const process = this.process(pid);
    let thread = process.threads.find((known) => known.tid === tid);
    if (!thread) process.threads.push((thread = { tid, name: String(tid), process }));
    return thread;
  }

  /** This trace's own event, for a copy of it. @param {TraceEvent} copy */
  find({ ts, tid, cat, args }) {
    const [from, to] = [bisect(this.events, (it) => it.ts >= ts), bisect(this.events, (it) => it.ts > ts)];
    return this.events
      .slice(from, to)
      .find((it) => it.tid === tid && it.cat === cat && it.args.id === args.id);
  }

  /** A trace from before there were frames tells of no documents, and each of its children is a tab's own. */
  #findRoles() {
    const firsts = new Map(this.stays.toReversed().map((stay) => [stay.pid, stay]));
    for (const process of this.processes.values()) {
      const first = firsts.get(process.pid);
      if (first?.isFrame) process.role = "frame";
      else if (!first && firsts.size > 0 && process.kind === "node") process.role = "descendant";
    }
  }

  /** @param {TraceEvent} event @param {Note} note */
  #readNote(event, note) {
    this.notes.set(event, note);
    if (!note.label) return;
    [event.args.kind, event.args.detail] = note.label;
    // A trace that has no kinds does not mark the document's start as a stand-in either.
    if (event.args.site?.endsWith(":1:1")) event.args.inherited = "document";
  }

  /** @param {TraceEvent} event */
  #readMetadata(event) {
    const { name, args } = event;
    if (name === "thread_name") this.threadOf(event).name = args.name;
    else if (name === "source") this.sources.set(args.url, args.text);
    else if (name === "dropped_events") this.dropped += args.count;
    else if (name === "process_name") {
      Object.assign(this.process(event.pid), { kind: args.kind, tab: args.tab, url: args.url });
    }
  }

  /** @param {TraceEvent} event */
  #index(event) {
    const { cat, args } = event;
    this.end = Math.max(this.end, endOf(event));
    this.threadOf(event);
    if (isJob(event)) this.jobs.set(args.id, event);
    else if (cat === "schedule") this.schedules.set(args.id, event);
    else if (cat === "handover") {
      this.handovers.set(args.task, [...(this.handovers.get(args.task) ?? []), event]);
    } else if (cat === "ipc") {
      this.messages.set(args.id, { ...this.messages.get(args.id), [args.direction]: event });
    }
  }
}
