// The WebSocket to the running browser: its shell, and what it has said so far.

import { LiveTrace } from "inspector/processes/live-trace.js";
import { routeUrl } from "inspector/server.js";
import { LIVE_LINES } from "inspector/widgets/console.js";

const RECONNECT_MS = 2000;

/** @typedef {{event: string} & Record<string, any>} LiveEvent */

/**
 * @typedef {object} TabLog
 * @property {LiveEvent[]} events The latest of the shell's events. A `document` has the URL before it in `from`.
 * @property {string} [url] Of the last `document`.
 * @property {LiveEvent} [notice] The last one about the present document.
 * @property {ImageBitmap} [picture] The last one fetched. A tab that has died cannot give it again.
 */

class Live {
  pid = 0;
  /** It is `open` once the history has arrived. @type {"connecting" | "open" | "closed"} */
  state = "connecting";
  trace = new LiveTrace();
  /** @type {Map<number, TabLog>} */
  #logs = new Map();
  /** @type {Set<(message: LiveEvent) => void>} */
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
      socket.addEventListener("open", () => resolve(socket));
      socket.addEventListener("close", () => (resolve(undefined), this.#onClose()));
    });
  }

  #onClose() {
    this.#setState("closed");
    for (const id of this.#awaited.keys()) this.#receive({ id, ok: false });
    setTimeout(() => this.connect(), RECONNECT_MS);
  }

  /** @param {"open" | "closed"} state */
  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    for (const listener of this.#listeners) listener({ event: "connection" });
  }

  /**
   * Runs a line of the shell. With no connection it fails with no `error`, since `state` tells why.
   * @param {string} command
   * @returns {Promise<Reply>}
   */
  async send(command) {
    const socket = await this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) return { ok: false };
    const id = this.#nextId++;
    socket.send(JSON.stringify({ id, command }));
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  /**
   * Gives what happens from now on, and a `connection` event whenever `state` changes.
   * @param {(message: LiveEvent) => void} listener
   * @param {AbortSignal} signal
   */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {number} tab */
  logOf(tab) {
    const log = this.#logs.get(tab) ?? { events: [] };
    this.#logs.set(tab, log);
    return log;
  }

  /** @param {number} tab */
  forget(tab) {
    this.#logs.delete(tab);
    this.trace.forgetTab(tab);
  }

  /** @param {any} message */
  #receive(message) {
    const { event, id } = message;
    if (!event) {
      this.#awaited.get(id)?.(message);
      this.#awaited.delete(id);
      return;
    }
    if (event === "hello") this.#startOver(message.pid);
    else if (event === "trace") this.trace.add(message);
    else this.#keep(message);
    if (this.state === "open") for (const listener of this.#listeners) listener(message);
    else if (event === "trace") this.#setState("open");
  }

  /** Each connection is told the whole history. @param {number} pid */
  #startOver(pid) {
    this.pid = pid;
    this.trace = new LiveTrace();
    this.#logs.clear();
  }

  /** @param {LiveEvent} message */
  #keep(message) {
    const log = this.logOf(message.tab);
    if (message.event === "notice") log.notice = message;
    else if (message.event === "document") {
      message.from = log.url;
      Object.assign(log, { url: message.url, notice: undefined });
      this.trace.setProcessOfTab(message.tab, message.pid);
    }
    if (log.events.push(message) > LIVE_LINES) log.events.shift();
  }
}

export const live = new Live();
