// Keeps a process map in step with the running browser.

import { h } from "inspector/dom.js";
import { t } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { ProcessMap } from "inspector/processes/map.js";
import { TabScreen } from "inspector/processes/tab-screen.js";
import { messageName } from "inspector/trace/words.js";
import { drawConsole } from "inspector/widgets/console.js";
import { button, iconButton } from "inspector/widgets/controls.js";

/** @import { ProcessCard } from "inspector/processes/map.js" */

// Memory is read from the OS, and no event tells of it.
const LISTING_INTERVAL_MS = 1000;
// Work takes microseconds, so a lamp stays on long enough to be seen.
const AFTERGLOW_MS = 120;

export class LiveMap {
  map = new ProcessMap();
  /** @type {ListedTab[]} */
  #tabs = [];
  /** @type {Map<number, {screen: TabScreen, pid: number}>} */
  #screens = new Map();
  /** When each `pid thread` last worked. @type {Map<string, number>} */
  #worked = new Map();
  /** @type {Set<string>} */
  #working = new Set();
  /** @type {Set<number>} */
  #newLines = new Set();
  /** @type {number | undefined} */
  #timer;
  #listing = false;
  #onError;
  #onListed;

  /** @param {(error: string) => void} onError @param {(count: number) => void} onListed @param {AbortSignal} signal */
  constructor(onError, onListed, signal) {
    this.#onError = onError;
    this.#onListed = onListed;
    live.listen((message) => this.#onMessage(message), signal);
    const interval = setInterval(() => document.hidden || this.#listing || this.#list(), LISTING_INTERVAL_MS);
    signal.addEventListener("abort", () => clearInterval(interval));
    this.#list();
  }

  /** @param {string} command */
  async run(command) {
    const reply = await live.send(command);
    this.#onError(reply.error ?? "");
    if (!/^(mouse|press|wheel) /.test(command)) await this.#list();
    return reply;
  }

  async #list() {
    this.#listing = true;
    const reply = await live.send("ps");
    this.#listing = false;
    if (!reply.ok) return this.#onError(reply.error ?? "");
    this.#tabs = reply.tabs;
    const facts = this.#tabs.map((tab) => ({
      ...tab,
      kind: live.names.processes.get(tab.pid)?.kind ?? "renderer",
      title: tab.title || tab.url,
      reason: tab.state === "crashed" ? live.reasons.get(tab.tab) : undefined,
    }));
    this.map.update(live.pid, facts);
    for (const tab of this.#screens.keys()) if (!this.map.cards.has(tab)) this.#screens.delete(tab);
    for (const { tab, pid, kind } of facts) {
      const card = /** @type {ProcessCard} */ (this.map.cards.get(tab));
      const known = this.#screens.get(tab);
      const screen = known?.screen ?? this.#equip(card, tab, kind);
      this.#screens.set(tab, { screen, pid });
      if (known?.pid !== pid && kind === "renderer") screen.refresh();
    }
    this.#onListed(facts.length);
  }

  /** Gives a new card its picture and buttons. @param {ProcessCard} card @param {number} tab @param {string} kind */
  #equip(card, tab, kind) {
    const screen = new TabScreen(tab, (command) => this.run(command));
    /** @param {string} command @param {string} label @param {string} title */
    const action = (command, label, title) =>
      button(label, () => this.run(`${command} ${tab}`), { "data-command": command, title });
    const close = () => this.run(`close ${tab}`);
    const actions = h(
      "div",
      "bar actions",
      action(
        "reload",
        t("Reload", "重新加载"),
        t("Load the page again, in a new process", "在新进程里重新加载页面"),
      ),
      action("hang", t("Hang", "卡死"), t("Spin the js thread for ever", "让 js 线程陷入死循环")),
      action("crash", t("Crash", "崩溃"), t("Make the process fault", "让进程出现故障")),
      action("kill", t("Kill", "杀掉"), t("Send SIGKILL", "发送 SIGKILL")),
    );
    card.box
      .querySelector("header")
      ?.append(iconButton("close", t("Close", "关闭"), close, { class: "quiet" }));
    if (kind === "renderer") card.console.before(screen.element);
    card.box.append(actions);
    drawConsole(card.console, live.consoles.get(tab) ?? []);
    return screen;
  }

  /** @param {any} message */
  #onMessage(message) {
    if (message.event === "trace") this.#onTrace(message.events, message.open);
    else if (message.event === "console" || message.event === "error") this.#newLines.add(message.tab);
    else this.#list();
    if (this.#timer === undefined) this.#draw();
  }

  /** @param {TraceEvent[]} events @param {TraceEvent[]} open */
  #onTrace(events, open) {
    const nameOf = (/** @type {TraceEvent} */ event) => `${event.pid} ${live.names.threadOf(event).name}`;
    const tabs = new Map(this.#tabs.map(({ pid, tab }) => [pid, tab]));
    const now = performance.now();
    this.#working = new Set(open.filter(({ cat }) => cat !== "phase").map(nameOf));
    for (const event of events) {
      const tab = tabs.get(event.pid) ?? 0;
      this.#worked.set(event.pid === live.pid ? "browser" : nameOf(event), now);
      if (event.cat === "ipc")
        this.map.cards.get(tab)?.carry(messageName(event), event.args.direction === "receive", false);
      else if (event.cat === "gui" && event.name === "paint") this.#screens.get(tab)?.screen.refresh();
      else if (event.cat === "process" && !this.#listing) this.#list();
    }
  }

  /** Runs at most once an afterglow, and stops when the last lamp is out. */
  #draw() {
    const since = performance.now() - AFTERGLOW_MS;
    for (const [key, time] of this.#worked) if (time < since) this.#worked.delete(key);
    this.map.browser.classList.toggle("active", this.#worked.has("browser"));
    for (const { tab, pid, state } of this.#tabs) {
      const card = this.map.cards.get(tab);
      const works = (/** @type {string} */ key) => this.#worked.has(key) || this.#working.has(key);
      card?.light((name) => state !== "crashed" && works(`${pid} ${name}`));
      if (card && this.#newLines.has(tab)) drawConsole(card.console, live.consoles.get(tab) ?? []);
    }
    const settled = this.#worked.size === 0 && this.#newLines.size === 0;
    this.#newLines.clear();
    this.#timer = settled ? undefined : setTimeout(() => this.#draw(), AFTERGLOW_MS / 2);
  }
}
