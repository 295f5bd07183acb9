// The way from a URL to pixels, gathered from the three processes that it goes through.

import { bisect } from "inspector/trace/trace.js";

/** @import { Trace } from "inspector/trace/trace.js" */

/**
 * @typedef {object} Navigation
 * @property {string} url
 * @property {TraceEvent} commit
 * @property {TraceEvent[]} stages By time: the requests, the commit, and then the first parse, layout and paint.
 * @property {boolean} isFetched Whether it went through the network process.
 */

const RENDERING = ["parse", "layout", "paint"];

/** @type {WeakMap<Trace, Navigation[]>} */
const found = new WeakMap();

/** @param {Trace} trace @returns {Navigation[]} */
export function navigationsOf(trace) {
  const navigations = found.get(trace) ?? find(trace);
  found.set(trace, navigations);
  return navigations;
}

/** @param {Trace} trace */
function find(trace) {
  const stages = trace.events.filter(({ cat }) => cat === "stage");
  const byCause = Map.groupBy(stages, ({ args }) => args.cause);
  const loads = [...trace.messages.values()].filter(({ send }) => send?.name === "LoadDocument");
  const rendering = Map.groupBy(
    trace.events.filter(({ cat }) => cat === "gui"),
    ({ pid }) => pid,
  );
  const commits = stages.filter(({ name }) => name === "commit");
  return commits.map((commit) => {
    const { ts, tid, args } = commit;
    const choice = byCause
      .get(args.cause)
      ?.findLast((it) => it.name === "process" && it.tid === tid && it.ts <= ts);
    const requests = exchangeBefore(trace, commit)
      .flatMap((id) => byCause.get(id) ?? [])
      .filter(({ pid }) => pid !== commit.pid);
    const { send, receive } =
      loads.find(({ send }) => send && send.ts >= ts && send.args.cause === args.cause) ?? {};
    const drawing = receive ? firstRendering(rendering.get(receive.pid) ?? [], receive.ts) : [];
    const all = [...requests, choice ?? [], commit, ...drawing].flat().sort((a, b) => a.ts - b.ts);
    return {
      url: send?.args.summary?.split(" ")[0] ?? "",
      commit,
      stages: all,
      isFetched: requests.length > 0,
    };
  });
}

/** The ids of the messages to and from the network process that led to it, through any redirects. @param {Trace} trace @param {TraceEvent} commit */
function exchangeBefore(trace, commit) {
  /** @type {Set<EventId>} */
  const ids = new Set();
  for (let id = commit.args.cause; !ids.has(id);) {
    const { send, receive } = trace.messages.get(id) ?? {};
    if (![send, receive].some((end) => end && trace.process(end.pid).kind === "network")) break;
    ids.add(id);
    id = send?.args.cause;
  }
  return [...ids];
}

/** @param {TraceEvent[]} work Of one process's `gui`. @param {number} time */
function firstRendering(work, time) {
  let later = work.slice(bisect(work, ({ ts }) => ts >= time));
  return RENDERING.flatMap((step) => {
    const index = later.findIndex(({ name }) => name === step);
    const event = later[index];
    later = index < 0 ? [] : later.slice(index + 1);
    return event ?? [];
  });
}
