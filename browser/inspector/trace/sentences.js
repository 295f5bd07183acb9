// The sentence for one event of a trace. It needs nothing but the trace.

import { eventName, queueName } from "inspector/trace/words.js";

/** @import { Trace } from "inspector/trace/trace.js" */

/**
 * An entry of the catalogue, in which code stands between backticks. What a statement does starts
 * in lower case, so that it can follow the statement's place.
 * @typedef {{key: string, values?: Record<string, string | number>}} Sentence
 */

/** Node starts an error's report with its place, that line, and a caret under it. */
const NODES_EXCERPT = /^.*\n.*\n\s*\^\n\n/;

/** @type {Record<string, string>} */
const SCHEDULED_BY_SOURCE = {
  microtask: "narration.queue-microtask",
  tick: "narration.queue-tick",
  immediate: "narration.queue-immediate",
  "posted-message": "narration.post-message",
  worker: "narration.post-to-thread",
  networking: "narration.await-network",
  io: "narration.start-io",
  "file-reading": "narration.start-other",
};

/** @type {Record<string, string>} */
const SCHEDULED_BY_KIND = {
  frame: "narration.ask-for-frame",
  "worker-start": "narration.start-worker",
  "worker-script": "narration.ask-for-worker-script",
};

/** @type {Record<string, Record<string, string>>} */
const BY_CATEGORY_AND_NAME = {
  handover: {
    "timer due": "narration.timer-due",
    response: "narration.response",
    input: "narration.input",
    message: "narration.message",
    "pool work": "narration.pool-work",
    enqueue: "narration.enqueue",
  },
  gui: {
    parse: "narration.parse",
    style: "narration.style",
    layout: "narration.layout",
    paint: "narration.paint",
  },
  blocked: {
    "forced layout": "narration.forced-layout",
    "forced style": "narration.forced-style",
    parse: "narration.wait-for-parser",
    "layout query": "narration.wait-for-query",
    frame: "narration.wait-for-frame",
    network: "narration.wait-for-network",
    browser: "narration.wait-for-browser",
    dialog: "narration.wait-for-dialog",
  },
  "frame-callback": {
    request: "narration.request-frame-callback",
    cancel: "narration.cancel-frame-callback",
    run: "narration.run-frame-callback",
  },
};

/** @param {Trace} trace @param {TraceEvent} event @returns {Sentence | undefined} */
export function sentenceOf(trace, event) {
  const { cat, args } = event;
  const key = keyOf(trace, event);
  if (!key) return undefined;
  // A hand-over and a cancellation are about a task.
  const id = cat === "handover" ? args.task : cat === "cancel" ? args.id : undefined;
  const subject = trace.schedules.get(id) ?? trace.jobs.get(id) ?? event;
  const values = {
    name: eventName(subject),
    queue: queueName(subject.args.source ?? ""),
    thread: trace.threadOf(event).name,
    text: event.name === "uncaught" ? args.text.replace(NODES_EXCERPT, "") : (args.text ?? ""),
    timeout: args.timeout ?? 0,
  };
  return { key, values };
}

/** @param {Trace} trace @param {TraceEvent} event @returns {string | undefined} */
function keyOf(trace, event) {
  const { cat, name, args } = event;
  if (cat === "schedule") return scheduled(trace, event);
  if (cat === "task" || cat === "microtask") return started(trace, event);
  if (cat === "cancel") return "narration.cancel";
  if (cat === "console") return name === "uncaught" ? "narration.fail" : "narration.print";
  if (cat === "ipc") return args.direction === "send" ? "narration.send" : "narration.receive";
  if (cat === "picture") return "narration.picture";
  if (cat === "crash") return "narration.crash";
  if (cat !== "phase") return BY_CATEGORY_AND_NAME[cat]?.[name];
  if (!args.timeout) return "narration.phase";
  return args.timeout < 0 ? "narration.poll-forever" : "narration.poll-until";
}

/** @param {Trace} trace @param {TraceEvent} event */
function scheduled(trace, { pid, args }) {
  if (args.delay !== undefined) {
    return trace.process(pid).kind === "node" ? "narration.set-node-timer" : "narration.set-timer";
  }
  return SCHEDULED_BY_KIND[args.kind] ?? SCHEDULED_BY_SOURCE[args.source] ?? "narration.queue-task";
}

/** @param {Trace} trace @param {TraceEvent} event */
function started(trace, event) {
  const { source, kind = source === "rendering" ? "frame" : undefined } = event.args;
  const thread = trace.threadOf(event);
  if (event.cat === "microtask") return source === "tick" ? "narration.run-tick" : "narration.run-microtask";
  if (kind === "before-exit" || kind === "exit") return "narration.run-after-loop";
  if (source === "main") return "narration.run-main";
  if (source === "parser") return "narration.run-parser";
  if (kind === "frame") return "narration.run-frame";
  if (thread.process.kind === "node") return "narration.run-callback";
  return thread.name === "js" ? "narration.run-task" : "narration.run-worker-task";
}
