// A clock that a test moves by hand. https://nodejs.org/api/test.html#class-mocktimers

const { abortError, codedError, invalidArgValue } = require("node/errors");
const timers = require("node/timers");
const promises = require("node/timers/promises");
const { validateArray, validateNumber } = require("node/validators");
const { dateOnClock } = require("runtime/virtual-time");

/** @import { AbortSignal } from "runtime/abort" */

const APIS = ["setTimeout", "setInterval", "setImmediate", "Date", "scheduler.wait"];

/** @param {string} message */
const invalidState = (message) => codedError(Error, "ERR_INVALID_STATE", `Invalid state: ${message}`);

/** @typedef {{ due: number, interval?: number, run: () => void }} Waiting */

class MockTimers {
  #now = 0;
  /** @type {Map<object, Waiting>} By handle, in the order in which they were set. */
  #waiting = new Map();
  /** @type {(() => void)[] | undefined} Absent while the real timers are in place. */
  #undo;

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#undo) throw invalidState("MockTimers is already enabled!");
    validateArray(apis, "options.apis");
    const unknown = apis.find((api) => !APIS.includes(api));
    if (unknown !== undefined)
      throw invalidArgValue("options.apis", unknown, `option ${unknown} is not supported`);
    const time = now instanceof Date ? now.getTime() : now;
    validateNumber(time, "initialTime", 0);
    this.#now = time;
    this.#undo = [];
    for (const api of apis) this.#mock(api);
  }

  /** @type {(objects: any[], name: string, value: unknown) => void} */
  #replace(objects, name, value) {
    for (const object of objects) {
      const original = object[name];
      object[name] = value;
      this.#undo?.push(() => (object[name] = original));
    }
  }

  /** @param {string} api */
  #mock(api) {
    /** @type {(delay: number, value?: unknown, options?: { signal?: AbortSignal }) => Promise<unknown>} */
    const sleep = (delay, value, options) => this.#sleep(delay, value, options?.signal);
    /** @type {(set: Function, promised: Function) => void} */
    const replaceAll = (set, promised) => {
      this.#replace([globalThis, timers], api, set);
      this.#replace(
        [globalThis, timers],
        api.replace("set", "clear"),
        this.#waiting.delete.bind(this.#waiting),
      );
      this.#replace([promises], api, promised);
    };
    /** @type {(repeats: boolean) => (run: Function, delay?: number, ...args: unknown[]) => object} */
    const setter =
      (repeats) =>
      (run, delay = 1, ...args) =>
        this.#set(() => run(...args), delay, repeats);
    /** @type {(delay: number, value?: unknown, options?: object) => AsyncGenerator<unknown>} */
    async function* repeat(delay, value, options) {
      for (;;) yield await sleep(delay, value, options);
    }

    if (api === "setTimeout") replaceAll(setter(false), sleep);
    else if (api === "setInterval") replaceAll(setter(true), repeat);
    else if (api === "setImmediate") {
      /** @type {(run: Function, ...args: unknown[]) => object} */
      const set = (run, ...args) => this.#set(() => run(...args), -1, false);
      replaceAll(set, sleep.bind(null, -1));
    } else if (api === "Date")
      this.#replace(
        [globalThis],
        api,
        dateOnClock(Date, () => this.#now),
      );
    else {
      /** @type {(delay: number, options?: object) => unknown} */
      const wait = (delay, options) => sleep(delay, undefined, options);
      this.#replace([promises.scheduler], "wait", wait);
    }
  }

  /** @type {(run: () => void, delay: number, repeats: boolean) => object} */
  #set(run, delay, repeats) {
    const interval = repeats ? Math.max(Number(delay) || 1, 1) : undefined;
    const start = () => this.#waiting.set(handle, { due: this.#now + (Number(delay) || 0), interval, run });
    const stop = () => this.#waiting.delete(handle);
    /** @type {object} */
    const handle = {
      hasRef: () => true,
      ref: () => handle,
      unref: () => handle,
      refresh: () => (start(), handle),
      close: () => (stop(), handle),
      [Symbol.dispose]: stop,
    };
    start();
    return handle;
  }

  /** @type {(delay: number, value: unknown, signal: AbortSignal | undefined) => Promise<unknown>} */
  #sleep(delay, value, signal) {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      const handle = this.#set(() => resolve(value), delay, false);
      signal?.addEventListener("abort", () => this.#waiting.delete(handle) && reject(abortError(signal)));
    });
  }

  /** @param {number} time */
  #validate(time) {
    if (!this.#undo) throw invalidState("You should enable MockTimers first by calling the .enable function");
    if (time < 0) throw invalidArgValue("time", "positive integer", String(time));
  }

  #firstDue() {
    let first;
    for (const entry of this.#waiting)
      if (entry[1].due <= this.#now && !(first && first[1].due <= entry[1].due)) first = entry;
    return first;
  }

  /** As in Node, the clock jumps first, so the timers that were due on the way all see the new time. */
  tick(time = 1) {
    this.#validate(time);
    this.#now += time;
    for (let next = this.#firstDue(); next; next = this.#firstDue()) {
      const [handle, timer] = next;
      if (timer.interval === undefined) this.#waiting.delete(handle);
      else timer.due += timer.interval;
      timer.run();
    }
  }

  runAll() {
    this.tick(Math.max(0, ...Array.from(this.#waiting.values(), ({ due }) => due - this.#now)));
  }

  setTime(time = 0) {
    validateNumber(time, "time");
    this.#validate(time);
    this.#now = time;
  }

  reset() {
    for (const undo of this.#undo ?? []) undo();
    this.#undo = undefined;
    this.#waiting.clear();
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
