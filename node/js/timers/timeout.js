// The objects that `setTimeout` and `setImmediate` return. The lists that they wait in are the loop's.
// https://nodejs.org/api/timers.html

const { currentContext, runInContext } = require("runtime/async-context");
const native = require("node/native");
const { active } = require("node/process/resources");
const { timeStamp } = require("runtime/native");

const LONGEST_DELAY = 2 ** 31 - 1;

/** Timeouts that were turned into numbers, so that `clearTimeout` takes the number too. */
const timeoutsById = new Map();
let lastId = 1;
const warnedOf = new Set();

/**
 * Anything that is not a usable delay means 1 ms.
 * @param {any} delay
 */
function toDuration(delay = 1) {
  const duration = delay * 1;
  if (duration >= 1 && duration <= LONGEST_DELAY) return duration;
  if (duration > LONGEST_DELAY)
    warn("TimeoutOverflowWarning", `${duration} does not fit into a 32-bit signed integer.`);
  else if (duration < 0) warnOnce("TimeoutNegativeWarning", `${duration} is a negative number.`);
  else if (Number.isNaN(duration)) warnOnce("TimeoutNaNWarning", `${duration} is not a number.`);
  return 1;
}

/** @type {(type: string, fault: string) => void} */
function warn(type, fault) {
  require("node/process/warnings").emitWarning(`${fault}\nTimeout duration was set to 1.`, type);
}

/** @type {(type: string, fault: string) => void} */
function warnOnce(type, fault) {
  if (!warnedOf.has(type) && !native.launch().node10) warn(type, fault);
  warnedOf.add(type);
}

class Timeout {
  /** @type {number | undefined} */
  #handle;
  /** A timer that is refreshed keeps it. */
  #context = currentContext();
  #id = ++lastId;
  #isCounted = false;
  #repeats;
  #referenced = true;

  /**
   * @param {Function} callback
   * @param {unknown} delay
   * @param {unknown[]} args
   * @param {boolean} repeat
   */
  constructor(callback, delay, args, repeat) {
    this._idleTimeout = toDuration(delay);
    this._idleStart = 0;
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this.#repeats = repeat;
    this._repeat = repeat ? this._idleTimeout : null;
    this._destroyed = false;
    this.#start();
  }

  #recount() {
    const isActive = this.#referenced && !this._destroyed;
    if (isActive !== this.#isCounted) active.Timeout += isActive ? 1 : -1;
    this.#isCounted = isActive;
  }

  #start() {
    this._idleStart = Math.floor(timeStamp());
    const start = () => native.startTimer(Math.trunc(this._idleTimeout), this.#repeats, () => this.#fire());
    this.#handle = this.#context === currentContext() ? start() : runInContext(this.#context, start);
    if (!this.#referenced) native.setReferenced(this.#handle, false);
    this.#recount();
  }

  #fire() {
    if (this.#repeats) this._idleStart = Math.floor(timeStamp());
    else this.#handle = undefined;
    try {
      if (this._onTimeout) Reflect.apply(this._onTimeout, this, this._timerArgs ?? []);
    } finally {
      if (this.#repeats && this._repeat === null) this.#stop();
      // The callback may have refreshed it.
      if (this.#handle === undefined) this.#retire();
    }
  }

  #stop() {
    if (this.#handle !== undefined) native.stop(this.#handle);
    this.#handle = undefined;
  }

  #retire() {
    this._destroyed = true;
    this.#recount();
    timeoutsById.delete(String(this.#id));
  }

  /** @param {boolean} referenced */
  #setReferenced(referenced) {
    this.#referenced = referenced;
    if (this.#handle !== undefined) native.setReferenced(this.#handle, referenced);
    this.#recount();
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  hasRef() {
    return this.#referenced;
  }

  /** Starts the wait again, even after the timer has fired, but not after it was cleared. */
  refresh() {
    if (this._onTimeout === null) return this;
    this.#stop();
    this._destroyed = false;
    this.#start();
    return this;
  }

  close() {
    this.#stop();
    this.#retire();
    this._onTimeout = null;
    this._idleTimeout = -1;
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    if (!this._destroyed) timeoutsById.set(String(this.#id), this);
    return this.#id;
  }
}

class Immediate {
  #handle;
  #referenced = true;

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  constructor(callback, args) {
    this._onImmediate = callback;
    this._argv = args.length > 0 ? args : undefined;
    this._destroyed = false;
    active.Immediate++;
    this.#handle = native.startImmediate(() => {
      this.#retire();
      Reflect.apply(callback, this, args);
    });
  }

  #retire() {
    if (this.#referenced) active.Immediate--;
    this.#referenced = false;
    this._destroyed = true;
  }

  /** @param {boolean} referenced */
  #setReferenced(referenced) {
    if (this._destroyed || this.#referenced === referenced) return this;
    this.#referenced = referenced;
    active.Immediate += referenced ? 1 : -1;
    native.setReferenced(this.#handle, referenced);
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  hasRef() {
    return this.#referenced;
  }

  [Symbol.dispose]() {
    this.#retire();
    native.stop(this.#handle);
  }
}

module.exports = { Immediate, Timeout, timeoutsById };
