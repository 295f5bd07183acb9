// Names for the things in a trace, in the words that learners know.

import { boot } from "inspector/boot.js";
import { say } from "inspector/language.js";
import { wordsOf } from "inspector/server.js";
import { roleOf } from "inspector/trace/trace.js";

/** @import { Process } from "inspector/trace/trace.js" */

const THREAD_JOBS = {
  browser: "names.thread-browser",
  ipc: "names.thread-ipc",
  network: "names.thread-network",
  http: "names.thread-http",
  timer: "names.thread-timer",
  pool: "names.thread-pool",
  "event-trigger": "names.thread-event-trigger",
  js: "names.thread-js",
  gui: "names.thread-gui",
  compositor: "names.thread-compositor",
  worker: "names.thread-worker",
};

const CATEGORIES = {
  task: "names.category-task",
  microtask: "names.category-microtask",
  ipc: "names.category-ipc",
  handover: "names.category-handover",
  gui: "names.category-gui",
  blocked: "names.category-blocked",
  phase: "names.category-phase",
  schedule: "names.category-schedule",
  cancel: "names.category-cancel",
  console: "names.category-console",
  process: "names.category-process",
  crash: "names.category-crash",
  step: "names.category-step",
  picture: "names.category-picture",
  stage: "names.category-stage",
};

const STAGES = {
  request: "names.stage-request",
  dns: "names.stage-dns",
  connection: "names.stage-connection",
  response: "names.stage-response",
  process: "names.stage-process",
  commit: "names.stage-commit",
};

const STATES = {
  waiting: "processes.waiting",
  running: "names.state-running",
  unresponsive: "names.state-unresponsive",
  crashed: "names.state-crashed",
  stopped: "names.state-stopped",
  exited: "names.state-exited",
};

/** A word that the table lacks stands for itself. @param {Record<string, string>} table @param {string} word */
function lookUp(table, word) {
  return Object.hasOwn(table, word) ? say(table[word]) : word;
}

/** The entry `AREA-WORD` for one of the format's fixed words, which `trace show` uses too. @param {string} area @param {string} word */
function nameOf(area, word) {
  const key = `${area}-${word.replaceAll(" ", "-")}`;
  return key in boot.words ? say(key) : word;
}

/** @param {Pick<Process, "kind" | "tab" | "role">} process */
export function processName({ kind, tab, role }) {
  if (kind === "browser") return say("names.process-browser");
  if (kind === "network") return say("names.process-network");
  if (kind === "node") {
    const name = tab === 0 ? say("names.process-server") : `Node ${tab ?? ""}`.trim();
    return role ? say("names.process-descendant", { name }) : name;
  }
  if (!tab) return say("names.process-renderer");
  return role ? say("names.process-frame", { tab }) : say("names.process-tab", { tab });
}

/** @param {string} threadName */
export function threadJob(threadName) {
  return lookUp(THREAD_JOBS, roleOf(threadName));
}

/** @param {string} source */
export function queueName(source) {
  return nameOf("names.queue", source);
}

/** @param {string} category */
export function categoryName(category) {
  return lookUp(CATEGORIES, category);
}

/** @param {string} state */
export function stateName(state) {
  return lookUp(STATES, state);
}

/** A short label. @param {TraceEvent} event @returns {string} */
export function eventName({ cat, name, args }) {
  if (cat === "console") return args.text ?? "";
  if (cat === "crash") return wordsOf(args, args.reason ?? name);
  if (cat === "stage") return lookUp(STAGES, name);
  if (cat === "step") return args.stack?.[0]?.name || categoryName(cat);
  if (cat === "frame-callback") return "requestAnimationFrame";
  if (cat === "cancel" || cat === "picture") return categoryName(cat);
  if (`event.${args.kind}` in boot.words) return say(`event.${args.kind}`, { detail: args.detail ?? "" });
  return cat === "phase" || cat === "ipc" ? name : nameOf("names.event", name);
}

/** Every command travels as `Command`, and which one it is says more. @param {TraceEvent} message */
export function messageName({ name, args }) {
  return (name !== "Reply" && args.variant) || name;
}
