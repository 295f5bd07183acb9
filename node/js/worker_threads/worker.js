// A worker as its parent sees it. Beside the port for the script's messages, a control port carries its output, its
// input and its uncaught error. https://nodejs.org/api/worker_threads.html#class-worker

const { markAbsent } = require("node/absent");
const { codedError, invalidArgType, invalidArgValue, isFailure } = require("node/errors");
const EventEmitter = require("node/events");
const { createPorts, noteTransferred, receiveMessageOnPort } = require("node/messaging/port");
const { toTransferList } = require("node/messaging/transfer");
const { bindToContext } = require("runtime/async-context");
const native = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");
const { validateArray, validateString } = require("node/validators");
const { environmentFor } = require("node/worker_threads/environment");
const { noteDescendant } = require("node/worker_threads/relatives");

/** @type {Map<number, (code: number) => void>} By thread id. */
const running = new Map();

if (thread.id === 0 && native.threadsTakeTurns())
  require("node/worker_threads/blocking").giveTurnsWhileBlocked();

/**
 * @param {any} filename
 * @param {unknown} isCode
 * @returns {{ code?: string, url?: string, path?: string }}
 */
function toEntry(filename, isCode) {
  if (isCode) {
    if (typeof filename === "string") return { code: filename };
    throw invalidArgValue("options.eval", isCode, "must be false when 'filename' is not a string");
  }
  if (filename?.href && filename.protocol) {
    return filename.protocol === "data:"
      ? { url: filename.href }
      : { path: require("node/url").fileURLToPath(filename) };
  }
  if (typeof filename !== "string") throw invalidArgType("filename", ["string", "URL"], filename);
  if (/^\.{0,2}\//.test(filename)) return { path: require("node/path").resolve(filename) };
  const scheme = /^(file:\/\/|data:text\/javascript)/.exec(filename)?.[0];
  const message =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'." +
    (scheme ? ` Wrap ${scheme.startsWith("file") ? "file://" : "data:"} URLs with \`new URL\`.` : "");
  throw codedError(TypeError, "ERR_WORKER_PATH", `${message} Received "${filename}"`);
}

class Worker extends EventEmitter {
  #id;
  #name;
  /** @type {any} */
  #port;
  /** @type {any} */
  #control;
  #isReferenced = false;
  #hasExited = false;
  /** @type {Record<number, boolean>} Whether the script has asked to keep an output from its own. */
  #keepsOutput;
  /** @type {Record<number, any>} Each stream is made when the script first asks for it. */
  #streams = {};

  /** @param {any} filename @param {any} options */
  constructor(filename, options = {}) {
    super();
    const { argv = [], execArgv = process.execArgv, name = "", workerData } = options;
    validateArray(execArgv, "options.execArgv");
    validateArray(argv, "options.argv");
    const entry = toEntry(filename, options.eval);
    const environment = environmentFor(options.env);
    validateString(name, "options.name");
    this.#name = name.trim();
    this.#keepsOutput = { 1: Boolean(options.stdout), 2: Boolean(options.stderr) };

    const [[port, parentPort], [control, ownControl]] = [1, 2].map(() => createPorts({ areHidden: true }));
    [this.#port, this.#control] = [port, control];
    /** @type {import("node/worker_threads/thread").Start} */
    const start = {
      entry,
      environment,
      execArgv,
      workerData,
      parentPort,
      control: ownControl,
      name: this.#name,
      argv: Array.from(argv, String),
      environmentData: thread.environmentData,
      hasInput: Boolean(options.stdin),
    };
    const given = toTransferList(options.transferList);
    const label = this.#name || (entry.path?.split("/").at(-1) ?? "[worker eval]");
    const id = native.startWorker(label, start, [parentPort, ownControl, ...given]);
    if (isFailure(id))
      throw codedError(Error, "ERR_WORKER_INIT_FAILED", `Worker initialization failure: ${id.code}`);
    noteTransferred(given);
    this.#id = id;
    running.set(
      id,
      bindToContext((code) => this.#onExit(code)),
    );
    noteDescendant(id, control);

    control.on("message", (/** @type {any} */ message) => this.#onControl(message)).unref();
    this.#forwardMessages();
    this.#streams[0] = options.stdin ? this.#createInput() : null;
    this.ref();
    if (process.listenerCount("worker") > 0) nextTick(() => process.emit("worker", this));
  }

  /** The port holds its messages while no one listens, and keeps the parent alive while someone does. */
  #forwardMessages() {
    const forward = (/** @type {unknown} */ message) => this.emit("message", message);
    for (const [event, method] of /** @type {const} */ ([
      ["newListener", "on"],
      ["removeListener", "off"],
    ])) {
      this.on(event, (/** @type {unknown} */ name) => {
        if (name === "message" && this.listenerCount(name) === 0) this.#port[method](name, forward);
      });
    }
    this.#port.on("messageerror", (/** @type {unknown} */ error) => this.emit("messageerror", error));
  }

  /** @param {any} message */
  #onControl(message) {
    const { type } = message;
    if (type === "online") this.emit("online");
    else if (type === "error")
      this.emit("error", require("node/worker_threads/errors").unpackError(message.error));
    else if (type === "descendant") noteDescendant(message.id, message.isRunning ? this.#control : undefined);
    else if (type === "letter") require("node/worker_threads/routing").route(message.letter);
    else {
      const { fd, chunk } = message;
      if (!this.#keepsOutput[fd]) require("node/process/stdio").print(fd, chunk);
      if (this.#keepsOutput[fd] || this.#streams[fd]) this.#output(fd).push(chunk);
    }
  }

  /** @param {1 | 2} fd */
  #output(fd) {
    if (!this.#streams[fd]) {
      const { Readable } = require("node/stream");
      this.#streams[fd] = new Readable({ read() {} });
      if (!this.#keepsOutput[fd]) this.#streams[fd].resume();
      if (this.#hasExited) this.#streams[fd].push(null);
    }
    return this.#streams[fd];
  }

  #createInput() {
    const { Writable } = require("node/stream");
    /** @type {(chunk: Uint8Array | null, done: () => void) => void} */
    const send = (chunk, done) => {
      this.#control.postMessage({ type: "input", chunk: chunk && new Uint8Array(chunk) });
      done();
    };
    return new Writable({
      write: (/** @type {any} */ chunk, /** @type {any} */ _, /** @type {any} */ done) => send(chunk, done),
      final: (/** @type {any} */ done) => send(null, done),
    });
  }

  /** @param {number} code All that the worker sent comes before `exit`. */
  #onExit(code) {
    this.unref();
    for (let next; (next = receiveMessageOnPort(this.#port));) this.emit("message", next.message);
    try {
      for (let next; (next = receiveMessageOnPort(this.#control));) this.#onControl(next.message);
    } finally {
      this.#hasExited = true;
      noteDescendant(this.#id, undefined);
      for (const port of [this.#port, this.#control]) port.close();
      for (const fd of [1, 2]) this.#streams[fd]?.push(null);
      this.emit("exit", code);
      this.removeAllListeners();
    }
  }

  /** @param {[message: unknown, transferList?: unknown]} args */
  postMessage(...args) {
    if (!this.#hasExited) this.#port.postMessage(...args);
  }

  terminate() {
    if (this.#hasExited) return Promise.resolve(undefined);
    this.ref();
    native.terminateWorker(this.#id);
    return new Promise((resolve) => this.once("exit", resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  /** @param {boolean} wanted */
  #setReferenced(wanted) {
    if (this.#hasExited) return;
    if (this.#isReferenced !== wanted) native.keepAlive(wanted ? 1 : -1);
    this.#isReferenced = wanted;
    if (!wanted) this.#port.unref();
  }

  ref() {
    this.#setReferenced(running.has(this.#id));
  }

  unref() {
    this.#setReferenced(false);
  }

  get threadId() {
    return this.#hasExited ? -1 : this.#id;
  }
  get threadName() {
    return this.#hasExited ? null : this.#name;
  }
  get resourceLimits() {
    return {};
  }
  get stdin() {
    return this.#streams[0];
  }
  get stdout() {
    return this.#output(1);
  }
  get stderr() {
    return this.#output(2);
  }
}
markAbsent(Worker.prototype, "worker", [
  "cpuUsage",
  "getHeapSnapshot",
  "getHeapStatistics",
  "startCpuProfile",
  "startHeapProfile",
]);

/** @param {number} id @param {number} code */
function noteExit(id, code) {
  const onExit = running.get(id);
  running.delete(id);
  onExit?.(code);
}

module.exports = { Worker, noteExit };
