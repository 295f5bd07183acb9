// Reads the binary's notes on a trace: each event's sentence, and its causes.

import { causesOf, wordsOf } from "inspector/server.js";
import { eventName, queueName } from "inspector/trace/words.js";

/** @import { Trace } from "inspector/trace/trace.js" */

const LONGEST_CHAIN = 100;

/** Node starts an error's report with its place, that line, and a caret under it. */
const NODES_EXCERPT = /^.*\n.*\n\s*\^\n\n/;

/** An entry of the catalogue, and the values for its marks. @param {Trace} trace @param {TraceEvent} event */
export function sentenceOf(trace, event) {
  const { sentence, about } = trace.notes.get(event) ?? {};
  if (!sentence) return undefined;
  const subject = about === undefined ? event : trace.written[about];
  const text = wordsOf(event.args, event.args.text ?? event.args.reason ?? "");
  const values = {
    name: eventName(subject),
    queue: queueName(subject.args.source ?? ""),
    thread: trace.threadOf(event).name,
    text: event.name === "uncaught" ? text.replace(NODES_EXCERPT, "") : text,
    timeout: event.args.timeout ?? 0,
  };
  return { key: sentence, values };
}

/** @param {Trace} trace @param {TraceEvent} event @returns {Chain} */
export function chainOf(trace, event) {
  const links = new Set([event]);
  for (let effect = event; links.size < LONGEST_CHAIN;) {
    const { cause, through = [], lost } = trace.notes.get(effect) ?? {};
    for (const position of through) links.add(trace.written[position]);
    if (cause === undefined) return { links: [...links], complete: !lost };
    effect = trace.written[cause];
    if (links.has(effect)) break;
    links.add(effect);
  }
  return { links: [...links], complete: false };
}

/**
 * The live trace has no notes, so the binary is asked.
 * @param {Trace} trace
 * @param {TraceEvent} event
 * @param {AbortSignal} signal
 * @returns {Promise<Chain>}
 */
export async function liveChainOf(trace, event, signal) {
  const { links, complete } = await causesOf(event, signal);
  const own = links.flatMap((link) => trace.find(link) ?? []);
  return { links: [...new Set([event, ...own])], complete: complete && own.length === links.length };
}
