// Keeps a process map and a task manager in step with the running browser.

import { keyOf } from "inspector/processes/facts.js";
import { EnlargedConsole } from "inspector/processes/live-console.js";
import { liveFacts } from "inspector/processes/live-facts.js";
import { LiveProcess } from "inspector/processes/live-process.js";
import { LiveTab } from "inspector/processes/live-tab.js";
import { live } from "inspector/processes/live.js";
import { ProcessMap } from "inspector/processes/map.js";
import { TaskManager } from "inspector/processes/task-manager.js";
import { isAboutADocument } from "inspector/trace/documents.js";
import { messageName } from "inspector/trace/words.js";

/** @import { ProcessCard } from "inspector/processes/card.js" */
/** @import { Facts } from "inspector/processes/facts.js" */
/** @import { LiveEvent } from "inspector/processes/live.js" */

// Memory is read from the OS, and no event tells of it.
const LISTING_INTERVAL_MS = 1000;
// Work takes microseconds, so a lamp stays on long enough to be seen.
const AFTERGLOW_MS = 120;

export class LiveMap {
  map = new ProcessMap();
  enlarged = new EnlargedConsole();
  manager = new TaskManager(() => this.list());
  /** By pid. @type {Map<number, {card: ProcessCard, facts: Facts}>} */
  #children = new Map();
  /** For the cards with no tab. @type {WeakMap<ProcessCard, LiveProcess>} */
  #controls = new WeakMap();
  /** @type {Map<number, LiveTab>} */
  #tabs = new Map();
  /** When each `pid thread` last worked. @type {Map<string, number>} */
  #worked = new Map();
  /** @type {number | undefined} */
  #timer;
  /** The last `ps` that was asked for, and one that waits for its turn. @type {Promise<void> | undefined} */
  #listing;
  /** @type {Promise<void> | undefined} */
  #nextListing;
  #onListed;

  /** @param {(count: number) => void} onListed @param {AbortSignal} signal */
  constructor(onListed, signal) {
    this.#onListed = onListed;
    live.listen((message) => this.#onMessage(message), signal);
    const interval = setInterval(() => document.hidden || this.list(), LISTING_INTERVAL_MS);
    signal.addEventListener("abort", () => clearInterval(interval));
    this.list();
  }

  /** Brings the cards up to date. One `ps` runs at a time, so an old answer never undoes a newer one. */
  list() {
    return (this.#nextListing ??= Promise.resolve(this.#listing).then(async () => {
      [this.#listing, this.#nextListing] = [this.#nextListing, undefined];
      const reply = await live.send("ps");
      if (reply.ok && live.state === "open") this.#show(reply.tabs, reply.processes);
    }));
  }

  /** @param {ListedTab[]} listed @param {ListedProcess[]} processes */
  #show(listed, processes) {
    const children = liveFacts(listed, processes);
    this.map.update(live.pid, children);
    this.manager.update(processes);
    this.#children.clear();
    for (const [number, tab] of this.#tabs) {
      if (listed.some((listing) => listing.tab === number)) continue;
      tab.remove();
      this.#tabs.delete(number);
      live.forget(number);
    }
    for (const facts of children) {
      const card = this.map.cards.get(keyOf(facts));
      if (!card) continue;
      this.#children.set(facts.pid, { card, facts });
      const own = listed.filter(({ pid }) => pid === facts.pid);
      for (const listing of own) this.#showTab(card, listing, listing !== own[0]);
      if (own.length > 0) continue;
      const controls = this.#controls.get(card) ?? new LiveProcess(card, () => this.list());
      this.#controls.set(card, controls);
      controls.update(facts);
    }
    this.enlarged.keepAmong([...this.#tabs.keys()]);
    this.#onListed(listed.length);
    if (this.#timer === undefined) this.#draw();
  }

  /** A popup moves to another card when it goes to another site. @param {ProcessCard} card @param {ListedTab} listing @param {boolean} isGuest */
  #showTab(card, listing, isGuest) {
    const known = this.#tabs.get(listing.tab);
    if (known?.card !== card) known?.remove();
    const tab = known?.card === card ? known : new LiveTab(card, listing, this, isGuest);
    this.#tabs.set(listing.tab, tab.update(listing));
  }

  /** @param {LiveEvent} message */
  #onMessage(message) {
    if (message.event === "trace") this.#onTrace(message.events);
    else if (message.event === "connection") this.#onConnection();
    else if (message.event !== "console" && message.event !== "error") this.list();
    this.#timer ??= setTimeout(() => this.#draw());
  }

  #onConnection() {
    this.map.element.classList.toggle("disconnected", live.state === "closed");
    for (const tab of this.#tabs.values()) tab.screen?.refresh();
    this.list();
  }

  /** @param {TraceEvent[]} events */
  #onTrace(events) {
    const now = performance.now();
    if (events.some(isAboutADocument)) this.list();
    for (const event of events.filter(({ ph }) => ph !== "M")) {
      const { card, facts } = this.#children.get(event.pid) ?? {};
      this.#worked.set(event.pid === live.pid ? "browser" : lampOf(event), now);
      if (event.cat === "ipc") card?.carry(messageName(event), event.args.direction === "receive", false);
      else if (event.cat === "process" || event.cat === "crash") this.list();
      else if (event.cat === "gui" && /^(paint|scroll)$/.test(event.name)) {
        for (const { tab } of facts?.documents ?? []) this.#tabs.get(tab)?.screen?.refresh();
      }
    }
  }

  /** Runs twice an afterglow, and stops when the last lamp is out. */
  #draw() {
    const since = performance.now() - AFTERGLOW_MS;
    for (const [key, time] of this.#worked) if (time < since) this.#worked.delete(key);
    const working = new Set(live.trace.open.filter(({ cat }) => cat !== "phase").map(lampOf));
    const works = (/** @type {string} */ key) => this.#worked.has(key) || working.has(key);
    this.map.browser.classList.toggle("active", works("browser"));
    for (const [pid, { card, facts }] of this.#children) {
      card.light((name) => facts.state !== "crashed" && works(`${pid} ${name}`));
    }
    for (const { console, listing, screen } of this.#tabs.values()) {
      console.catchUp();
      screen?.followWhile(() => live.trace.open.some((slice) => lampOf(slice) === `${listing.pid} js`));
    }
    this.enlarged.catchUp();
    this.#timer = this.#worked.size === 0 ? undefined : setTimeout(() => this.#draw(), AFTERGLOW_MS / 2);
  }
}

/** @param {TraceEvent} event */
function lampOf(event) {
  return `${event.pid} ${live.trace.names.threadOf(event).name}`;
}
