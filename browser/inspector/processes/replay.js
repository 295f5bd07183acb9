// The process map at any time in a trace, one message or hand-over after another.

import { fill, h } from "inspector/dom.js";
import { formatTime, shorten } from "inspector/format.js";
import { keyOf, ProcessMap } from "inspector/processes/map.js";
import { fatesOf, stopsOfLesson, stopsOfTrace } from "inspector/processes/replay-stops.js";
import { describeStop } from "inspector/processes/replay-words.js";
import { wordsOf } from "inspector/server.js";
import { bisect, endOf } from "inspector/trace/trace.js";
import { messageName } from "inspector/trace/words.js";
import { documentLine, drawConsole, lineOf } from "inspector/widgets/console.js";

/** @import { Facts } from "inspector/processes/map.js" */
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

export class Replay {
  map = new ProcessMap();
  #words = h("p", { "aria-live": "polite" });
  #clock = h("span", "clock");
  narration = h("div", "narration", this.#words, this.#clock);
  #trace;
  #entries;
  /** By the pid that they tell of. */
  #fates;
  /** By pid. */
  #output;
  /** Each tab's processes, from the oldest. */
  #tabs;

  /**
   * @param {Trace} trace
   * @param {{threads: boolean, ticks: boolean} | false} wanted What to stop at besides messages.
   * @param {TranscriptEntry[]} [entries] A lesson's, which has stops of its own.
   */
  constructor(trace, wanted, entries = []) {
    this.#trace = trace;
    this.#entries = entries;
    this.#fates = Map.groupBy(fatesOf(trace), ({ args }) => args.pid);
    this.#output = Map.groupBy(
      trace.events.filter(({ cat }) => cat === "console"),
      ({ pid }) => pid,
    );
    const children = [...trace.processes.values()].filter(({ tab, url }) => tab || url);
    children.sort((a, b) => keyOf(a) - keyOf(b) || this.#startOf(a) - this.#startOf(b));
    this.#tabs = [...Map.groupBy(children, keyOf).values()];
    this.stops = wanted ? stopsOfTrace(trace, wanted) : stopsOfLesson(trace, entries);
  }

  /** @param {number} index */
  show(index) {
    const { time, event } = this.stops[index];
    const trace = this.#trace;
    const { send, receive } = (event?.cat === "ipc" && trace.messages.get(event.args.id)) || {};
    const involved = [event?.pid, event?.args.pid, receive?.pid];
    const histories = this.#tabs
      .map((all) => this.#begun(all, time, involved))
      .filter(({ length }) => length);
    const children = histories.map((history) => this.#factsAt(history[history.length - 1], time));
    const browser = [...trace.processes.values()].find((process) => process.kind === "browser");
    this.map.update(browser?.pid ?? 0, children);
    this.map.browser.classList.toggle("active", event !== undefined && event.pid === browser?.pid);

    const working = trace.events.filter((each) => each === event || isUnderWay(each, time));
    children.forEach((child, position) => {
      const card = this.map.cards.get(keyOf(child));
      if (!card) return;
      const threads = working.filter(({ pid }) => pid === child.pid).map((each) => trace.threadOf(each).name);
      card.light((name) => child.state !== "crashed" && threads.includes(name));
      card.clearWire();
      if (send && involved.includes(child.pid)) card.carry(messageName(send), send.pid !== child.pid, true);
      // The map may not be in the page yet.
      if (involved.includes(child.pid))
        queueMicrotask(() => card.element.scrollIntoView({ block: "nearest" }));
      drawConsole(card.console, this.#linesAt(histories[position], time));
    });
    fill(this.#words, describeStop(trace, this.stops[index]));
    this.#clock.textContent = formatTime(time);
  }

  /** @param {Process} process */
  #startOf({ pid }) {
    return this.#fates.get(pid)?.find(({ name }) => name === "spawn")?.ts ?? 0;
  }

  /**
   * A tab's processes up to the one on show. Two overlap in a reload, and the old one is shown when a stop is about it.
   * @param {Process[]} processes
   * @param {number} time
   * @param {(number | undefined)[]} involved
   */
  #begun(processes, time, involved) {
    const begun = processes.filter((process) => this.#startOf(process) <= time);
    return begun.slice(0, begun.findLastIndex(({ pid }) => involved.includes(pid)) + 1 || begun.length);
  }

  /** @param {Process} process @param {number} time @returns {Facts} */
  #factsAt(process, time) {
    const past = (this.#fates.get(process.pid) ?? []).filter(
      ({ ts, name }) => ts <= time && STATE_AFTER[name],
    );
    const fate = past.find(({ cat }) => cat === "crash") ?? past.at(-1);
    return {
      ...process,
      title: this.#titleOf(process.tab) ?? shorten(process.url ?? "", 60),
      state: STATE_AFTER[fate?.name ?? ""] ?? "running",
      reason: fate?.args.reason && wordsOf(fate.args, fate.args.reason),
      threads: process.threads.map(({ name }) => name),
    };
  }

  /** @param {Process[]} history @param {number} time */
  #linesAt(history, time) {
    const lines = history.flatMap(({ pid, url = "" }, index) => {
      const output = this.#output.get(pid) ?? [];
      const count = bisect(output, ({ ts }) => ts > time);
      const mark = index > 0 ? [documentLine(history[index - 1].url ?? "", url)] : [];
      return [...mark, ...output.slice(0, count).map(lineOf)];
    });
    return lines.some(({ level }) => level !== "document") ? lines : [];
  }

  /** @param {number | undefined} tab */
  #titleOf(tab) {
    /** @type {ListedTab[]} */
    const listed = this.#entries.flatMap((entry) => entry.reply?.tabs ?? []);
    return listed.find((each) => each.tab === tab && each.title)?.title;
  }
}

/** A slice that was cut off was still at work when it ended. @param {TraceEvent} event @param {number} time */
function isUnderWay(event, time) {
  const lasts = time < endOf(event) || (event.args.unfinished && time === endOf(event));
  return event.ts <= time && lasts && event.cat !== "phase";
}
