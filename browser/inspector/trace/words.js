// Names for the things in a trace, in the words that learners know.

import { say } from "inspector/language.js";
import { roleOf } from "inspector/trace/trace.js";

/** @import { Process } from "inspector/trace/trace.js" */

const THREAD_JOBS = {
  browser: "names.thread-browser",
  ipc: "names.thread-ipc",
  http: "names.thread-http",
  timer: "names.thread-timer",
  pool: "names.thread-pool",
  "event-trigger": "names.thread-event-trigger",
  js: "names.thread-js",
  gui: "names.thread-gui",
  worker: "names.thread-worker",
};

const QUEUES = {
  timer: "names.queue-timer",
  networking: "names.queue-networking",
  "posted-message": "names.queue-posted-message",
  "dom-manipulation": "names.queue-dom-manipulation",
  "user-interaction": "names.queue-user-interaction",
  navigation: "names.queue-navigation",
  parser: "names.queue-parser",
  rendering: "names.queue-rendering",
  idle: "names.queue-idle",
  "file-reading": "names.queue-file-reading",
  websocket: "names.queue-websocket",
  worker: "names.queue-worker",
  command: "names.queue-command",
  main: "names.queue-main",
  immediate: "names.queue-immediate",
  io: "names.queue-io",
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
};

const STATES = {
  running: "names.state-running",
  unresponsive: "names.state-unresponsive",
  crashed: "names.state-crashed",
  stopped: "names.state-stopped",
  exited: "names.state-exited",
};

const EVENTS = {
  microtask: "names.event-microtask",
  parse: "names.event-parse",
  style: "names.event-style",
  layout: "names.event-layout",
  paint: "names.event-paint",
  "forced layout": "names.event-forced-layout",
  "forced style": "names.event-forced-style",
  frame: "names.event-frame",
  "timer due": "names.event-timer-due",
  response: "names.event-response",
  input: "names.event-input",
  message: "names.event-message",
  "pool work": "names.event-pool-work",
  enqueue: "names.event-enqueue",
};

/** A word that the table lacks stands for itself. @param {Record<string, string>} table @param {string} word */
function lookUp(table, word) {
  return Object.hasOwn(table, word) ? say(table[word]) : word;
}

/** @param {Pick<Process, "kind" | "tab">} process */
export function processName({ kind, tab }) {
  if (kind === "browser") return say("names.process-browser");
  if (kind === "node") return tab ? `Node ${tab}` : "Node";
  return tab ? say("names.process-tab", { tab }) : say("names.process-renderer");
}

/** @param {string} threadName */
export function threadJob(threadName) {
  return lookUp(THREAD_JOBS, roleOf(threadName));
}

/** @param {string} source */
export function queueName(source) {
  return lookUp(QUEUES, source);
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
  if (cat === "crash") return args.reason ?? name;
  if (cat === "step") return args.stack?.[0]?.name || name;
  if (cat === "frame-callback") return "requestAnimationFrame";
  return cat === "phase" || cat === "ipc" ? name : lookUp(EVENTS, name);
}

/** Every command travels as `Command`, and which one it is says more. @param {TraceEvent} message */
export function messageName({ name, args }) {
  return (name === "Command" && /[A-Z]\w+/.exec(args.summary ?? "")?.[0]) || name;
}
