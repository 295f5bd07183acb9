// Keeps a process map in step with the running browser.

import { EnlargedConsole } from "inspector/processes/live-console.js";
import { LiveTab } from "inspector/processes/live-tab.js";
import { live } from "inspector/processes/live.js";
import { ProcessMap } from "inspector/processes/map.js";
import { wordsOf } from "inspector/server.js";
import { messageName } from "inspector/trace/words.js";

/** @import { LiveEvent } from "inspector/processes/live.js" */

// Memory is read from the OS, and no event tells of it.
const LISTING_INTERVAL_MS = 1000;
// Work takes microseconds, so a lamp stays on long enough to be seen.
const AFTERGLOW_MS = 120;

export class LiveMap {
  map = new ProcessMap();
  enlarged = new EnlargedConsole();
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
      if (reply.ok && live.state === "open") this.#show(reply.tabs);
    }));
  }

  /** @param {ListedTab[]} listed */
  #show(listed) {
    const facts = listed.map((tab) => ({
      ...tab,
      title: tab.title || tab.url,
      state: tab.dialog && tab.state === "running" ? "waiting" : tab.state,
      reason: tab.reason && wordsOf(tab, tab.reason),
    }));
    this.map.update(live.pid, facts);
    for (const tab of this.#tabs.keys()) {
      if (this.map.cards.has(tab)) continue;
      this.#tabs.delete(tab);
      live.forget(tab);
    }
    for (const listing of listed) {
      const card = this.map.cards.get(listing.tab);
      const tab = this.#tabs.get(listing.tab) ?? (card && new LiveTab(card, listing, this));
      if (tab) this.#tabs.set(listing.tab, tab.update(listing));
    }
    this.enlarged.keepAmong([...this.#tabs.keys()]);
    this.#onListed(listed.length);
    if (this.#timer === undefined) this.#draw();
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
    const tabs = new Map([...this.#tabs.values()].map((tab) => [tab.listing.pid, tab]));
    const now = performance.now();
    for (const event of events.filter(({ ph }) => ph !== "M")) {
      const tab = tabs.get(event.pid);
      this.#worked.set(event.pid === live.pid ? "browser" : lampOf(event), now);
      if (event.cat === "ipc") tab?.card.carry(messageName(event), event.args.direction === "receive", false);
      else if (event.cat === "gui" && /^(paint|scroll)$/.test(event.name)) tab?.screen?.refresh();
      else if (event.cat === "process") this.list();
    }
  }

  /** Runs twice an afterglow, and stops when the last lamp is out. */
  #draw() {
    const since = performance.now() - AFTERGLOW_MS;
    for (const [key, time] of this.#worked) if (time < since) this.#worked.delete(key);
    const working = new Set(live.trace.open.filter(({ cat }) => cat !== "phase").map(lampOf));
    const works = (/** @type {string} */ key) => this.#worked.has(key) || working.has(key);
    this.map.browser.classList.toggle("active", works("browser"));
    for (const { card, console, listing, screen } of this.#tabs.values()) {
      card.light((name) => listing.state !== "crashed" && works(`${listing.pid} ${name}`));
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
