// The WebSocket to the running browser: its shell, its events, and the latest part of its trace.

import { routeUrl, unreachable } from "inspector/server.js";
import { Trace } from "inspector/trace/trace.js";
import { CONSOLE_LINES } from "inspector/widgets/console.js";

/** @import { ConsoleLine } from "inspector/widgets/console.js" */

const EVENTS_KEPT = 100_000;

/** The inspector's own fetching of pictures would drown out the tabs' messages. @param {TraceEvent} event */
function isOwnTraffic({ cat, name, args }) {
  return cat === "ipc" && /^(Command|Reply)$/.test(name) && /^[\d\s,(]*(Picture|Ok\(Png)/.test(args.summary);
}

class Live {
  pid = 0;
  /** @type {"connecting" | "open" | "closed"} */
  state = "connecting";
  skipped = 0;
  /** Knows the processes and threads, and no events. */
  names = new Trace([]);
  /** By tab. @type {Map<number, ConsoleLine[]>} */
  consoles = new Map();
  /** Why each crashed tab did. @type {Map<number, string>} */
  reasons = new Map();
  /** @type {TraceEvent[]} */
  #metadata = [];
  /** @type {TraceEvent[]} */
  #events = [];
  /** @type {TraceEvent[]} */
  #open = [];
  /** @type {Set<(message: any) => void>} */
  #listeners = new Set();
  /** @type {Map<number, (reply: Reply) => void>} */
  #awaited = new Map();
  #nextId = 1;
  /** @type {Promise<WebSocket | undefined> | undefined} */
  #socket;

  connect() {
    const url = routeUrl("/live");
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    socket.addEventListener("message", (event) => this.#receive(JSON.parse(event.data)));
    this.#socket = new Promise((resolve) => {
      socket.addEventListener("open", () => ((this.state = "open"), resolve(socket)));
      socket.addEventListener("close", () => {
        this.state = "closed";
        resolve(undefined);
        for (const id of this.#awaited.keys()) this.#receive({ id, ok: false, error: unreachable() });
        this.#receive({ event: "disconnected" });
      });
    });
  }

  /** Runs a line of the shell. @param {string} command @returns {Promise<Reply>} */
  async send(command) {
    const socket = await this.#socket;
    if (!socket || this.state === "closed") return { ok: false, error: unreachable() };
    const id = this.#nextId++;
    socket.send(JSON.stringify({ id, command }));
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  /** @param {(message: any) => void} listener @param {AbortSignal} signal */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @returns {Recording} */
  snapshot() {
    return {
      traceEvents: [...this.#metadata, ...this.#events.slice(-EVENTS_KEPT), ...this.#open],
      cut: null,
    };
  }

  /** @param {any} message */
  #receive(message) {
    const { event, id, tab } = message;
    if (!event) {
      this.#awaited.get(id)?.(message);
      this.#awaited.delete(id);
      return;
    }
    if (event === "hello") this.pid = message.pid;
    else if (event === "trace") this.#keep(message);
    else if (event === "crashed") this.reasons.set(tab, message.reason);
    else if (event === "console" || event === "error") {
      const lines = this.consoles.get(tab) ?? [];
      lines.push({ level: message.level ?? "uncaught", text: message.text });
      if (lines.length > CONSOLE_LINES) lines.shift();
      this.consoles.set(tab, lines);
    }
    for (const listener of this.#listeners) listener(message);
  }

  /** @param {{events: TraceEvent[], open: TraceEvent[], now: number, skipped: number}} batch */
  #keep(batch) {
    const metadata = batch.events.filter((event) => event.ph === "M" && event.name !== "source");
    if (metadata.length) {
      this.#metadata.push(...metadata);
      this.names = new Trace(this.#metadata);
    }
    this.#metadata.push(...batch.events.filter((event) => event.ph === "M" && event.name === "source"));
    batch.events = batch.events.filter((event) => /^[Xi]$/.test(event.ph) && !isOwnTraffic(event));
    for (const event of batch.events) this.#events.push(event);
    if (this.#events.length > EVENTS_KEPT * 1.5) this.#events = this.#events.slice(-EVENTS_KEPT);
    this.#open = batch.open.map((slice) => ({
      ...slice,
      ph: "X",
      dur: batch.now - slice.ts,
      args: { unfinished: true },
    }));
    this.skipped += batch.skipped;
  }
}

export const live = new Live();
