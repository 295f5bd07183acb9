// The cards at any time in a trace.

import { compareCards, holderOf, keyOf } from "inspector/processes/facts.js";
import { fatesOf } from "inspector/processes/replay-stops.js";
import { wordsOf } from "inspector/server.js";
import { endOf } from "inspector/trace/trace.js";

/** @import { Facts, ShownDocument } from "inspector/processes/facts.js" */
/** @import { Process, Trace } from "inspector/trace/trace.js" */

/** @type {Record<string, string | undefined>} */
const STATE_AFTER = {
  crash: "crashed",
  exit: "exited",
  stop: "stopped",
  unresponsive: "unresponsive",
  responsive: "running",
  continue: "running",
};

export class ReplayFacts {
  /** These four are by pid. */
  #fates;
  #stays;
  #hidings;
  #events;
  /** From the oldest. */
  #children;
  /** @type {ListedTab[]} */
  #listed;

  /** @param {Trace} trace @param {TranscriptEntry[]} entries A trace has no titles, but a lesson's `ps` does. */
  constructor(trace, entries) {
    const byPid = (/** @type {TraceEvent[]} */ events) => Map.groupBy(events, ({ pid }) => pid);
    this.#fates = Map.groupBy(fatesOf(trace), ({ args }) => args.pid);
    this.#stays = Map.groupBy(trace.stays, ({ pid }) => pid);
    this.#events = byPid(trace.events);
    this.#hidings = byPid(trace.events.filter(({ args }) => args.variant === "SetHidden"));
    this.#listed = entries.flatMap((entry) => entry.reply?.tabs ?? []);
    this.#children = [...trace.processes.values()]
      .filter(({ kind, tab, url }) => tab || url || kind === "network")
      .sort((a, b) => this.#startOf(a) - this.#startOf(b));
  }

  /**
   * For each card, its processes up to the one on show. Two overlap in a reload, and the old one is shown when a stop
   * is about it. A frame's process leaves the map with its last frame.
   * @param {number} time
   * @param {(number | undefined)[]} involved
   * @returns {Facts[][]}
   */
  historiesAt(time, involved) {
    const isInvolved = (/** @type {Facts} */ { pid }) => involved.includes(pid);
    const begun = this.#children
      .filter((process) => this.#startOf(process) <= time)
      .map((process) => this.#factsAt(process, time))
      .filter((facts) => facts.role !== "frame" || isInvolved(facts) || this.#isNeeded(facts, time));
    return [...Map.groupBy(begun, keyOf).values()]
      .sort((a, b) => compareCards(a[0], b[0]))
      .map((all) => all.slice(0, all.findLastIndex(isInvolved) + 1 || all.length));
  }

  /** @param {Facts} facts @param {number} time */
  #isNeeded({ pid, state }, time) {
    const hasEnded = state === "exited" || state === "crashed";
    return !hasEnded || this.#stays.get(pid)?.some(({ to }) => time < to);
  }

  /** A script that Node started is known only by its own events. @param {Process} process */
  #startOf({ pid, role }) {
    if (role === "descendant") return this.#events.get(pid)?.[0].ts ?? 0;
    return this.#fates.get(pid)?.find(({ name }) => name === "spawn")?.ts ?? 0;
  }

  /** @param {Process} process @param {number} time @returns {Facts} */
  #factsAt(process, time) {
    const { pid, kind, tab, url = "", role } = process;
    const past = (this.#fates.get(pid) ?? []).filter(({ ts, name }) => ts <= time && STATE_AFTER[name]);
    const fate = past.find(({ cat }) => cat === "crash") ?? past.at(-1);
    const isOver = role === "descendant" && this.#events.get(pid)?.every((event) => endOf(event) < time);
    const held = this.#documentsAt(pid, time);
    const named = tab === undefined ? [] : [{ pid, tab, url }];
    const holder = held.length > 0 ? holderOf(held) : { tab, role, documents: named };
    return {
      kind,
      pid,
      ...holder,
      documents: holder.documents.map((document) => this.#describe(document, holder.documents, time)),
      state: STATE_AFTER[fate?.name ?? ""] ?? (isOver ? "exited" : "running"),
      reason: fate?.args.reason && wordsOf(fate.args, fate.args.reason),
      threads: process.threads.map(({ name }) => name),
    };
  }

  /** A process with no document goes by the last that it had, or the first that it will get. @param {number} pid @param {number} time */
  #documentsAt(pid, time) {
    const stays = this.#stays.get(pid) ?? [];
    const present = stays.filter(({ from, to }) => from <= time && time < to);
    if (present.length > 0) return present;
    const past = stays.filter(({ from }) => from <= time).sort((a, b) => b.to - a.to);
    return [past.find(({ isFrame }) => !isFrame) ?? past[0] ?? stays[0] ?? []].flat();
  }

  /** @param {ShownDocument} document @param {ShownDocument[]} all Of its process. @param {number} time */
  #describe(document, all, time) {
    const { pid, tab, isFrame } = document;
    if (isFrame) return document;
    const title = this.#listed.find((it) => it.tab === tab && it.url === document.url && it.title)?.title;
    // A message names its process, and not its tab.
    const isAlone = all.every((other) => other.tab === tab);
    const hiding = this.#hidings.get(pid)?.findLast(({ ts }) => ts <= time);
    return { ...document, title, hidden: isAlone && Boolean(hiding?.args.summary?.includes("true")) };
  }
}
