// The process map at any time in a trace, one message or hand-over after another.

import { fill, h } from "inspector/dom.js";
import { formatBytes, formatDuration, formatTime, shorten } from "inspector/format.js";
import { t, translated } from "inspector/language.js";
import { keyOf, ProcessMap } from "inspector/processes/map.js";
import { bisect, endOf } from "inspector/trace/trace.js";
import { categoryName, eventName, messageName, processName } from "inspector/trace/words.js";
import { drawConsole, lineOf } from "inspector/widgets/console.js";

/** @import { Facts } from "inspector/processes/map.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

/** @typedef {{time: number, event?: TraceEvent, entry?: TranscriptEntry}} Stop */

/** @type {Record<string, string | undefined>} */
const STATE_AFTER = {
  crash: "crashed",
  exit: "exited",
  stop: "stopped",
  unresponsive: "unresponsive",
  responsive: "running",
  continue: "running",
};

// A lesson tells of the messages that its commands cause, and not of every renderer's setting up.
const ROUTINE = /^(Configure|Sandboxed|Title|History)$/;

export class Replay {
  map = new ProcessMap();
  #words = h("p", { "aria-live": "polite" });
  #clock = h("span", "clock");
  narration = h("div", "narration", this.#words, this.#clock);
  #trace;
  #fates;
  #entries;

  /** @param {Trace} trace @param {boolean} withThreads @param {TranscriptEntry[]} [entries] A lesson's. */
  constructor(trace, withThreads, entries) {
    this.#trace = trace;
    this.#entries = entries ?? [];
    this.#fates = trace.events.filter(({ cat }) => cat === "process" || cat === "crash");
    const lastCommand = entries?.findLast((entry) => entry.reply);
    // A lesson follows a lone timer through the threads. A ticking one would drown out its story.
    const timers = [...trace.jobs.values()].filter((job) => job.args.source === "timer");
    const isStop = (/** @type {TraceEvent} */ event) => {
      const { cat, name, args } = event;
      if (cat === "ipc") return args.direction === "send" && !(entries && ROUTINE.test(name));
      if (cat === "process") return !(entries && name === "exit");
      if (entries && timers.length === 1 && (args.task ?? args.id) === timers[0].args.id) return true;
      return cat === "crash" || (withThreads && ["task", "handover", "gui"].includes(cat));
    };
    const closing = trace.events.find(
      (event) => event.name === "Unload" && event.ts > (lastCommand?.ts ?? Infinity),
    );
    const end = closing ? closing.ts - 1 : trace.end;
    /** @type {Stop[]} */
    this.stops = [
      ...this.#entries.map((entry) => ({ time: entry.ts, entry })),
      ...trace.events
        .filter((event) => event.ts <= end && isStop(event))
        .map((event) => ({ time: event.ts, event })),
      { time: end },
    ].sort((a, b) => a.time - b.time);
  }

  /** @param {number} index */
  show(index) {
    const { time, event, entry } = this.stops[index];
    const trace = this.#trace;
    const past = trace.events.slice(
      0,
      bisect(trace.events, (each) => each.ts > time),
    );
    const working = past.filter((each) => each === event || (time < endOf(each) && each.cat !== "phase"));
    const browser = [...trace.processes.values()].find((process) => process.kind === "browser");
    const children = this.#childrenAt(time);
    this.map.update(browser?.pid ?? 0, children);
    this.map.browser.classList.toggle("active", event !== undefined && event.pid === browser?.pid);

    const { send, receive } = (event?.cat === "ipc" && trace.messages.get(event.args.id)) || {};
    for (const child of children) {
      const card = this.map.cards.get(keyOf(child));
      if (!card) continue;
      const threads = working.filter(({ pid }) => pid === child.pid).map((each) => trace.threadOf(each).name);
      card.light((name) => child.state !== "crashed" && threads.includes(name));
      card.clearWire();
      if (send && (send.pid === child.pid || receive?.pid === child.pid))
        card.carry(messageName(send), send.pid !== child.pid, true);
      drawConsole(
        card.console,
        past.filter(({ cat, pid }) => cat === "console" && pid === child.pid).map(lineOf),
      );
    }
    fill(this.#words, entry ? describeEntry(entry) : event ? this.#describe(event) : t("The end.", "结束。"));
    this.#clock.textContent = formatTime(time);
  }

  /** The newest process of each tab. @param {number} time */
  #childrenAt(time) {
    /** @type {Map<number, Facts>} */
    const byTab = new Map();
    for (const process of this.#trace.processes.values()) {
      const fates = this.#fates.filter((event) => event.args.pid === process.pid);
      const spawn = fates.find((event) => event.name === "spawn");
      if (process.kind === "browser" || (spawn?.ts ?? 0) > time || !(process.tab || process.url)) continue;
      const past = fates.filter((event) => event.ts <= time && STATE_AFTER[event.name]);
      const fate = past.find((event) => event.cat === "crash") ?? past.at(-1);
      byTab.set(keyOf(process), {
        ...process,
        title: this.#titleOf(process.tab) ?? shorten(process.url ?? "", 60),
        state: STATE_AFTER[fate?.name ?? ""] ?? "running",
        reason: fate?.args.reason,
        threads: process.threads.map(({ name }) => name),
      });
    }
    return [...byTab.values()].sort((a, b) => keyOf(a) - keyOf(b));
  }

  /** @param {number | undefined} tab */
  #titleOf(tab) {
    /** @type {ListedTab[]} */
    const listed = this.#entries.flatMap((entry) => entry.reply?.tabs ?? []);
    return listed.find((each) => each.tab === tab && each.title)?.title;
  }

  /** @param {TraceEvent} event */
  #describe(event) {
    const { cat, name, args } = event;
    const trace = this.#trace;
    const nameOf = (/** @type {number} */ pid) => processName(trace.process(pid));
    if (cat === "ipc") {
      const { receive } = trace.messages.get(args.id) ?? {};
      const latency = receive
        ? formatDuration(Math.max(0, receive.ts - event.ts))
        : t("never received", "未被接收");
      const route = `${nameOf(event.pid)} → ${receive ? nameOf(receive.pid) : "?"}${t(": ", "：")}`;
      const payload = h("code", {}, shorten(`${name} ${args.summary ?? ""}`.trim(), 70));
      return [route, payload, h("small", {}, ` ${formatBytes(args.size)}, ${latency}`)];
    }
    if (cat === "process" || cat === "crash") return describeFate(event, nameOf(args.pid));
    const place = `${nameOf(event.pid)} · ${trace.threadOf(event).name} · ${categoryName(cat)} `;
    return [
      place,
      h("code", {}, shorten(eventName(event), 70)),
      event.dur ? h("small", {}, ` ${formatDuration(event.dur)}`) : "",
    ];
  }
}

/** @param {TranscriptEntry} entry */
function describeEntry({ say, command }) {
  return say ? [translated(say)] : [t("Command: ", "命令："), h("code", {}, command)];
}

/** @param {TraceEvent} event @param {string} who */
function describeFate({ name, args }, who) {
  const sentence = {
    spawn: t(
      `The browser process starts a process, pid ${args.pid}.`,
      `浏览器进程启动了一个新进程，pid ${args.pid}。`,
    ),
    signal: t(`${who} is sent a signal.`, `${who} 收到一个信号。`),
    stop: t(`${who} is stopped.`, `${who} 被暂停。`),
    continue: t(`${who} goes on.`, `${who} 继续运行。`),
    exit: t(`${who} has exited.`, `${who} 已退出。`),
    unresponsive: t(`${who} is reported unresponsive.`, `${who} 被报告为无响应。`),
    responsive: t(`${who} answers again.`, `${who} 恢复了响应。`),
    crash: t(`${who} has crashed.`, `${who} 崩溃了。`),
  }[name];
  const detail = name !== "spawn" && (args.reason ?? args.detail);
  return [`${sentence ?? name} `, detail && h("code", {}, shorten(detail, 70))];
}
