// https://nodejs.org/api/child_process.html#class-childprocess

const { signalName, toKillSignal, toNativeOptions, toSignalNumber } = require("node/child_process/arguments");
const { closeDescriptor, spawnError, spawnWith, toSlots } = require("node/child_process/stdio");
const { abortError, isFailure, networkError } = require("node/errors");
const EventEmitter = require("node/events");
const native = require("node/native");
const { Handle } = require("node/net/handle");
const { nextTick } = require("node/process/next-tick");
const timers = require("node/timers");
const validators = require("node/validators");

/** These are told by an `error` event. Any other failure to start is thrown. */
const EXPECTED_FAILURES = ["EACCES", "EAGAIN", "EMFILE", "ENFILE", "ENOENT"];

class ChildProcess extends EventEmitter {
  connected = false;
  /** @type {string | null} */
  signalCode = null;
  /** @type {number | null} */
  exitCode = null;
  killed = false;
  /** @type {string | null} */
  spawnfile = null;
  /** @type {string[]} */
  spawnargs = [];
  /** @type {number | undefined} */
  pid;
  /** @type {any} */
  stdin;
  /** @type {any} */
  stdout;
  /** @type {any} */
  stderr;
  /** @type {any[]} */
  stdio = [];
  /** @type {Handle | null} Null unless it is running. */
  _handle = null;
  /** `close` comes after the exit, and after the end of each output and of the channel. */
  #openParts = 1;

  /** @param {any} options */
  spawn(options) {
    validators.validateObject(options, "options");
    const { serialization, args = [], envPairs = [], file } = options;
    validators.validateOneOf(serialization, "options.serialization", [undefined, "json", "advanced"]);
    const slots = toSlots(options.stdio);
    validators.validateArray(envPairs, "options.envPairs");
    validators.validateString(file, "options.file");
    validators.validateArray(args, "options.args");
    Object.assign(this, { spawnfile: file, spawnargs: args });

    const ipc = slots.findIndex((slot) => slot.type === "ipc");
    const variables = [
      `NODE_CHANNEL_FD=${ipc}`,
      `NODE_CHANNEL_SERIALIZATION_MODE=${serialization ?? "json"}`,
    ];
    const withChannel = ipc < 0 ? options : { ...options, envPairs: [...envPairs, ...variables] };
    const outcome = spawnWith(slots, (stdio) => toNativeOptions(withChannel, stdio));
    if (isFailure(outcome) && !EXPECTED_FAILURES.includes(outcome.code)) {
      for (const slot of slots) closeDescriptor(slot.near);
      throw networkError(outcome, "spawn");
    }
    // In the poll phase, older handles go first: so output that is there comes before the exit.
    this.stdio = slots.map((slot, index) => this.#open(slot, index, serialization));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    if (isFailure(outcome)) {
      nextTick(() => this.#onEnd(outcome.errno, null, spawnError(outcome, "spawn", file, args)));
      return outcome.errno;
    }
    this.#watch(...outcome);
    nextTick(() => this.emit("spawn"));
    return 0;
  }

  /**
   * @param {import("node/child_process/stdio").Slot} slot
   * @param {number} index
   * @param {string | undefined} serialization
   */
  #open({ type, near, output, stream }, index, serialization) {
    if (stream) {
      // The child reads it now.
      stream._isStdioOfChild = true;
      stream._setReading?.(false);
      stream.pause();
      stream._readableState.reading = false;
    }
    const handle = near === undefined ? undefined : Handle.open(near, "stream", this.spawnfile ?? undefined);
    if (!handle || isFailure(handle)) return null;
    const onClose = () => this.#onPartClosed();
    if (index > 0 || type === "ipc") this.#openParts++;
    if (type === "ipc") {
      require("node/child_process/channel").openChannel(this, handle, serialization, onClose);
      return null;
    }
    const { Socket } = require("node/net");
    const socket = new Socket({ handle, readable: index > 0 });
    if (index > 0) socket.on("close", onClose);
    if (!output) return socket;
    socket.on("data", (/** @type {Uint8Array} */ bytes) => native.writeOutput(output, bytes));
    return null;
  }

  /** @param {number} pid @param {number} ending */
  #watch(pid, ending) {
    this.pid = pid;
    const id = native.openDescriptor(ending, "child", this.spawnfile ?? undefined);
    closeDescriptor(ending);
    if (isFailure(id)) throw networkError(id, "spawn");
    this._handle = new Handle(id, "ProcessWrap");
    this._handle.setOwner(this);
    this._handle.read(() => {
      const [code = null, signal] = native.reapChild(pid);
      this.#onEnd(code, signal === undefined ? null : (signalName(signal) ?? `${signal}`));
    });
  }

  /** @param {number | null} code @param {string | null} signal @param {Error} [error] */
  #onEnd(code, signal, error) {
    Object.assign(this, { exitCode: code, signalCode: signal });
    this.stdin?.destroy();
    this._handle?.close();
    this._handle = null;
    if (error) this.emit("error", error);
    else this.emit("exit", code, signal);
    // An output that no one reads would never end.
    nextTick(() => {
      for (const stream of this.stdio) if (stream?.readable && !stream._isStdioOfChild) stream.resume();
    });
    this.#onPartClosed();
  }

  #onPartClosed() {
    if (--this.#openParts === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  /** @param {string | number} signal */
  kill(signal = "SIGTERM") {
    const number = signal === 0 ? 0 : toSignalNumber(signal);
    if (!this._handle || this.pid === undefined) return false;
    const failure = native.signalChild(this.pid, number);
    if (!failure) return (this.killed = true);
    if (failure.code !== "ESRCH") this.emit("error", networkError(failure, "kill"));
    return false;
  }

  ref() {
    this._handle?.setReferenced(true);
  }

  unref() {
    this._handle?.setReferenced(false);
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

/**
 * Starts a child that its timeout or its AbortSignal may end.
 * @param {any} options
 * @param {number} timeout
 */
function start(options, timeout) {
  const { signal } = options;
  validators.validateAbortSignal(signal, "options.signal");
  const killSignal = toKillSignal(options.killSignal);
  const child = new ChildProcess();
  child.spawn(options);
  if (timeout > 0 && child._handle) {
    const timer = timers.setTimeout(() => child.kill(killSignal), timeout);
    child.once("exit", () => timers.clearTimeout(timer));
  }
  const abort = () => child.kill(killSignal) && child.emit("error", abortError(signal));
  if (signal?.aborted) nextTick(abort);
  else if (signal && child._handle) {
    signal.addEventListener("abort", abort, { once: true });
    child.once("exit", () => signal.removeEventListener("abort", abort));
  }
  return child;
}

module.exports = { ChildProcess, start };
