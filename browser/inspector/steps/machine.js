// The panels that show the event loop's state at one moment.

import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { chip, chips } from "inspector/steps/chips.js";
import { isMicrotask, isSeenWaiting } from "inspector/steps/jobs.js";
import { phaseRing } from "inspector/steps/phase-ring.js";
import { parseSite } from "inspector/trace/sites.js";
import { bisect, compareThreadNames, endOf, roleOf } from "inspector/trace/trace.js";
import { queueName, threadJob } from "inspector/trace/words.js";
import { consoleList, drawConsole, lineOf } from "inspector/widgets/console.js";
import { panel } from "inspector/widgets/controls.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Stack } from "inspector/steps/call-stacks.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */
/** @import { Thread } from "inspector/trace/trace.js" */

const RENDERER_THREADS = ["http", "timer", "event-trigger", "js", "gui"];
const NODE_QUEUES = ["timer", "pending", "io", "immediate", "close"];
const URGENT_QUEUES = ["user-blocking-yield", "user-blocking", "user-visible-yield"];
const LATE_QUEUES = ["background-yield", "background", "rendering", "frame-callback"];
const FRAMES_SHOWN = 30;

export class Machine {
  #story;
  #node10;
  #isNode;
  #threadNames;
  #rows;
  #threads = h("ul", { class: "threads", "aria-label": say("steps.threads") });
  #stack = h("ol", "frames");
  #waiting = h("ol", "chips");
  #queues = h("div", "queue-rows");
  #screen = h("div", "screen");
  #console = consoleList();
  /** @type {Map<string, TraceEvent[]>} */
  #byCategory = new Map();

  /** @param {Story} story @param {boolean | undefined} node10 @param {Story[]} all Those that are told with it. They share one console. */
  constructor(story, node10, all) {
    const lines = all.flatMap(({ events }) => events.filter(({ cat }) => cat === "console"));
    this.#byCategory.set(
      "console",
      lines.sort((a, b) => a.ts - b.ts),
    );
    this.#story = story;
    this.#node10 = node10;
    const isNode = (this.#isNode = story.process.kind === "node");
    const others = story.process.threads
      .map(({ name }) => name)
      .filter((name) => /^(worker|pool)-/.test(name));
    if (this.#all("gui").some(({ name }) => name === "composite")) others.push("compositor");
    this.#threadNames = [...(isNode ? ["js"] : RENDERER_THREADS), ...others].sort(compareThreadNames);
    this.#rows = queuesOf(story);

    const hasScreen = isNode || (story.drawsPage && this.#all("picture").length > 0);
    const screenTitle = isNode ? say("steps.phases") : say("steps.screen");
    this.element = h(
      "div",
      { class: `machine ${hasScreen ? "" : "no-screen"}`, "data-pid": story.process.pid },
      this.#threads,
      panel("stack", say("steps.call-stack"), this.#stack),
      panel("waiting", say("steps.waiting"), this.#waiting),
      hasScreen && panel("picture", screenTitle, this.#screen),
      h("section", "panel queues", this.#queues),
      panel("output", say("steps.console"), this.#console),
    );
  }

  /** @param {string} category */
  #all(category) {
    const events = this.#byCategory.get(category) ?? this.#story.events.filter(({ cat }) => cat === category);
    this.#byCategory.set(category, events);
    return events;
  }

  /** @param {string} category @param {number} time */
  #until(category, time) {
    const events = this.#all(category);
    return events.slice(
      0,
      bisect(events, (event) => event.ts > time),
    );
  }

  /** @param {string} category @param {number} time */
  #openAt(category, time) {
    return this.#until(category, time).filter((event) => time < endOf(event));
  }

  /** @param {Moment} moment */
  show(moment) {
    const { time } = moment;
    const pending = this.#story.pendingAt(time);
    const waiting = pending.filter((job) => time < job.queued).sort((a, b) => a.scheduled - b.scheduled);
    const fresh = [moment, ...moment.effects].map(({ event }) => event);
    const printed = this.#until("console", time);
    this.#drawThreads(moment);
    this.#drawQueues(pending.filter((job) => job.queued <= time));
    this.#drawScreen(moment);
    this.#drawStacks(moment);
    fill(this.#waiting, chips(waiting));
    drawConsole(
      this.#console,
      printed.map((event) => ({ ...lineOf(event), fresh: fresh.includes(event) })),
    );
  }

  /** With workers, each stack stands on its thread's name, and the page's own is always there. @param {Moment} moment */
  #drawStacks({ stacks }) {
    const { hasWorkers, process } = this.#story;
    const threads = process.threads.filter((thread) => stacks.has(thread) || thread.name === "js");
    fill(
      this.#stack,
      threads
        .toReversed()
        .flatMap((thread) => [
          ...stackItems(thread, stacks.get(thread)),
          hasWorkers && h("li", "floor", thread.name),
        ]),
    );
  }

  /** @param {Moment} moment */
  #drawThreads({ time, thread, stacks, type }) {
    const nameOf = (/** @type {TraceEvent} */ event) => this.#story.trace.threadOf(event).name;
    const blocked = this.#openAt("blocked", time).map(nameOf);
    const working = [...this.#openAt("handover", time), ...this.#openAt("gui", time)].map(nameOf);
    const active = new Set([...working, ...[...stacks.keys(), thread].map((each) => each?.name)]);
    const holder = working.includes("gui") ? "gui" : active.has("js") && type !== "picture" ? "js" : "";
    const items = this.#threadNames.map((name) => {
      const state = blocked.includes(name) ? "blocked" : active.has(name) ? "active" : "";
      return h(
        "li",
        { class: `thread ${state}`, "data-role": roleOf(name) },
        h(
          "b",
          {},
          name,
          state === "blocked"
            ? h("small", {}, say("steps.waits"))
            : !this.#isNode && name === holder && domBadge(),
        ),
        h("small", {}, threadJob(name)),
      );
    });
    fill(this.#threads, items);
  }

  /** @param {Job[]} queued */
  #drawQueues(queued) {
    const rows = this.#rows.map(({ thread, source }) => {
      const [title, detail] =
        thread === "js"
          ? queueTitle(source)
          : [thread, source === "microtask" ? say("steps.microtasks") : queueName(source)];
      const jobs = queued.filter((job) => job.source === source && job.thread.name === thread);
      return h(
        "div",
        { class: "queue", "data-source": source },
        h("h2", {}, title, detail && h("small", {}, detail)),
        h("ol", "chips", chips(jobs)),
      );
    });
    fill(this.#queues, rows);
  }

  /** @param {Moment} moment */
  #drawScreen({ time, passed, thread }) {
    if (this.#isNode) {
      // A worker has a loop of its own.
      const loop = thread && roleOf(thread.name) === "worker" ? thread.name : "js";
      const phase = this.#openAt("phase", time).findLast(
        (it) => this.#story.trace.threadOf(it).name === loop,
      );
      return fill(this.#screen, phaseRing(phase?.name, passed, this.#node10));
    }
    const png = this.#until("picture", time).at(-1)?.args.png;
    const src = png && `data:image/png;base64,${png}`;
    if (!src) fill(this.#screen, h("p", "faint", say("steps.nothing-drawn")));
    else if (this.#screen.querySelector("img")?.src !== src) {
      fill(this.#screen, h("img", { src, alt: say("steps.last-frame") }));
    }
  }
}

/** The queues that a story uses. Each thread has its own. @param {Story} story */
function queuesOf({ jobs, process }) {
  const isNode = process.kind === "node";
  const order = ["tick", "microtask", ...(isNode ? NODE_QUEUES : [...URGENT_QUEUES, ...LATE_QUEUES])];
  // Other tasks stand between the urgent ones and the late ones.
  const ordinary = 1.5 + (isNode ? 0 : URGENT_QUEUES.length);
  const rank = (/** @type {string} */ source) => (order.includes(source) ? order.indexOf(source) : ordinary);
  const waiting = jobs.filter(isSeenWaiting);
  const always = [isNode && "tick", "microtask", waiting.every(isMicrotask) && "timer"].filter(
    (it) => it !== false,
  );
  const threads = new Set(["js", ...waiting.map((job) => job.thread.name).sort(compareThreadNames)]);
  return [...threads].flatMap((thread) => {
    const used = waiting.filter((job) => job.thread.name === thread).map((job) => job.source);
    const sources = new Set(thread === "js" ? [...always, ...used] : used);
    return [...sources].sort((a, b) => rank(a) - rank(b)).map((source) => ({ thread, source }));
  });
}

/** @param {string} source @returns {[title: string, detail?: string]} */
function queueTitle(source) {
  if (source === "tick") return ["nextTick"];
  if (source === "microtask") return [say("steps.microtasks")];
  if (source === "rendering") return [say("steps.next-frame")];
  if (source === "frame-callback") return [say("steps.frame-callbacks"), say("steps.for-a-frame")];
  return [say("steps.tasks"), queueName(source)];
}

function domBadge() {
  return h("span", { class: "dom-badge", title: say("steps.holds-dom") }, "DOM");
}

/** Innermost first, with the task or microtask underneath. @param {Thread} thread @param {Stack} [stack] */
function stackItems(thread, { job, frames } = { job: undefined, frames: [] }) {
  const runsScript = job && (!isSeenWaiting(job) || job.event.args.kind === "worker-start");
  const items = frames.slice(0, FRAMES_SHOWN).map((frame, depth) => {
    const line = parseSite(frame.site)?.line;
    const isTopLevel = depth === frames.length - 1 && runsScript;
    const unnamed = isTopLevel ? say("steps.top-level") : say("steps.anonymous");
    return h(
      "li",
      { class: "call", "data-role": roleOf(thread.name) },
      h("span", {}, frame.name.replace("<anonymous>", "") || unnamed),
      line !== undefined && h("small", {}, say("steps.frame-line", { line })),
    );
  });
  const more = frames.length - FRAMES_SHOWN;
  return [...items, more > 0 && h("li", "more", `+${more}`), job && chip(job, false)];
}
