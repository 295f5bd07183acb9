// The panels that show the event loop's state at one moment.

import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { chip, chips } from "inspector/steps/chips.js";
import { isMicrotask } from "inspector/steps/jobs.js";
import { phaseRing } from "inspector/steps/phase-ring.js";
import { parseSite } from "inspector/trace/sites.js";
import { bisect, compareThreadNames, endOf, roleOf } from "inspector/trace/trace.js";
import { queueName, threadJob } from "inspector/trace/words.js";
import { consoleList, drawConsole, lineOf } from "inspector/widgets/console.js";
import { panel } from "inspector/widgets/controls.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Moment, Stack, Story } from "inspector/steps/moments.js" */
/** @import { Thread } from "inspector/trace/trace.js" */

const RENDERER_THREADS = ["http", "timer", "event-trigger", "js", "gui"];
const NODE_QUEUES = ["timer", "pending", "io", "immediate", "close"];
const FRAMES_SHOWN = 30;

export class Machine {
  #story;
  #node10;
  #isNode;
  #threadNames;
  #hasWorkers;
  #sources;
  #threads = h("ul", { class: "threads", "aria-label": say("steps.threads") });
  #stack = h("ol", "frames");
  #waiting = h("ol", "chips");
  #queues = h("div", "queue-rows");
  #screen = h("div", "screen");
  #console = consoleList();
  /** @type {Map<string, TraceEvent[]>} */
  #byCategory = new Map();

  /** @param {Story} story @param {boolean | undefined} node10 */
  constructor(story, node10) {
    this.#story = story;
    this.#node10 = node10;
    const isNode = (this.#isNode = story.process.kind === "node");
    const others = story.process.threads
      .map(({ name }) => name)
      .filter((name) => /^(worker|pool)-/.test(name));
    this.#threadNames = [...(isNode ? ["js"] : RENDERER_THREADS), ...others].sort(compareThreadNames);
    this.#hasWorkers = others.some((name) => roleOf(name) === "worker");
    const tasks = story.jobs.filter((job) => !isMicrotask(job) && !["parser", "main"].includes(job.source));
    this.#sources = tasks.length ? [...new Set(tasks.map((job) => job.source))] : ["timer"];
    const order = isNode ? NODE_QUEUES : ["rendering"];
    this.#sources.sort((a, b) => order.indexOf(a) - order.indexOf(b));

    const hasScreen = isNode || (story.drawsPage && this.#all("picture").length > 0);
    const screenTitle = isNode ? say("steps.phases") : say("steps.screen");
    this.element = h(
      "div",
      `machine ${hasScreen ? "" : "no-screen"}`,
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
    const pending = this.#story.jobs.filter(
      (job) => job.scheduled <= time && time < job.start && time < job.cancelled && job.source !== "parser",
    );
    const waiting = pending.filter((job) => time < job.queued).sort((a, b) => a.scheduled - b.scheduled);
    const fresh = [moment, ...moment.effects].map(({ event }) => event);
    const printed = this.#until("console", time);
    this.#drawThreads(moment);
    this.#drawQueues(pending.filter((job) => job.queued <= time));
    this.#drawScreen(moment);
    fill(
      this.#stack,
      [...moment.stacks].flatMap(([thread, stack]) => [
        ...stackItems(thread, stack),
        this.#hasWorkers && h("li", "floor", thread.name),
      ]),
    );
    fill(this.#waiting, chips(waiting));
    drawConsole(
      this.#console,
      printed.map((event) => ({ ...lineOf(event), fresh: fresh.includes(event) })),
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
    const row = (/** @type {string} */ source, /** @type {string} */ title, detail = "") =>
      h(
        "div",
        { class: "queue", "data-source": source },
        h("h2", {}, title, detail && h("small", {}, detail)),
        h("ol", "chips", chips(queued.filter((job) => job.source === source))),
      );
    const taskRow = (/** @type {string} */ source) =>
      source === "rendering"
        ? row(source, say("steps.next-frame"))
        : row(source, say("steps.tasks"), queueName(source));
    fill(
      this.#queues,
      this.#isNode && row("tick", "nextTick"),
      row("microtask", say("steps.microtasks")),
      this.#sources.map(taskRow),
    );
  }

  /** @param {Moment} moment */
  #drawScreen({ time, passed }) {
    if (this.#isNode) {
      return fill(this.#screen, phaseRing(this.#openAt("phase", time).at(-1)?.name, passed, this.#node10));
    }
    const png = this.#until("picture", time).at(-1)?.args.png;
    const src = png && `data:image/png;base64,${png}`;
    if (!src) fill(this.#screen, h("p", "faint", say("steps.nothing-drawn")));
    else if (this.#screen.querySelector("img")?.src !== src) {
      fill(this.#screen, h("img", { src, alt: say("steps.last-frame") }));
    }
  }
}

function domBadge() {
  return h("span", { class: "dom-badge", title: say("steps.holds-dom") }, "DOM");
}

/** Innermost first, with the task or microtask underneath. @param {Thread} thread @param {Stack} stack */
function stackItems(thread, { job, frames }) {
  const items = frames.slice(0, FRAMES_SHOWN).map((frame, depth) => {
    const line = parseSite(frame.site)?.line;
    const isTopLevel = depth === frames.length - 1 && (job?.source === "parser" || job?.source === "main");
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
