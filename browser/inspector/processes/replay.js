// The process map at any time in a trace, one message or hand-over after another.

import { formatTime } from "inspector/format.js";
import { keyOf } from "inspector/processes/facts.js";
import { ProcessMap } from "inspector/processes/map.js";
import { ReplayFacts } from "inspector/processes/replay-facts.js";
import { stopsOfLesson, stopsOfTrace } from "inspector/processes/replay-stops.js";
import { describeStop } from "inspector/processes/replay-words.js";
import { bisect, endOf } from "inspector/trace/trace.js";
import { messageName } from "inspector/trace/words.js";
import { documentLine, drawConsole, lineOf } from "inspector/widgets/console.js";
import { Narration } from "inspector/widgets/narration.js";

/** @import { Facts } from "inspector/processes/facts.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

export class Replay {
  map = new ProcessMap();
  #narration = new Narration();
  narration = this.#narration.element;
  #trace;
  #facts;
  /** By pid. */
  #output;

  /**
   * @param {Trace} trace
   * @param {{threads: boolean, ticks: boolean} | false} wanted What to stop at besides messages.
   * @param {TranscriptEntry[]} [entries] A lesson's, which has stops of its own.
   */
  constructor(trace, wanted, entries = []) {
    this.#trace = trace;
    this.#facts = new ReplayFacts(trace, entries);
    this.#output = Map.groupBy(
      trace.events.filter(({ cat }) => cat === "console"),
      ({ pid }) => pid,
    );
    this.stops = wanted ? stopsOfTrace(trace, wanted) : stopsOfLesson(trace, entries);
  }

  /** @param {number} index */
  show(index) {
    const { time, event } = this.stops[index];
    const trace = this.#trace;
    const { send, receive } = (event?.cat === "ipc" && trace.messages.get(event.args.id)) || {};
    const involved = [event?.pid, event?.args.pid, receive?.pid];
    const histories = this.#facts.historiesAt(time, involved);
    const children = histories.map((history) => history[history.length - 1]);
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
    this.#narration.show(formatTime(time), describeStop(trace, this.stops[index]));
  }

  /** @param {Facts[]} history @param {number} time */
  #linesAt(history, time) {
    const urls = history.map(({ documents }) => documents[0]?.url ?? "");
    const lines = history.flatMap(({ pid }, index) => {
      const output = this.#output.get(pid) ?? [];
      const count = bisect(output, ({ ts }) => ts > time);
      const mark = index > 0 ? [documentLine(urls[index - 1], urls[index])] : [];
      return [...mark, ...output.slice(0, count).map(lineOf)];
    });
    return lines.some(({ level }) => level !== "document") ? lines : [];
  }
}

/** A slice that was cut off was still at work when it ended. @param {TraceEvent} event @param {number} time */
function isUnderWay(event, time) {
  const lasts = time < endOf(event) || (event.args.unfinished && time === endOf(event));
  return event.ts <= time && lasts && event.cat !== "phase";
}
