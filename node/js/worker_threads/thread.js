// The first task of a worker thread. Loading this file makes the globals, so that the worker's data can be read.

require("node/main").prepareThread();

const native = require("node/native");
const process = require("node/process");
const { thread } = require("node/process/thread");
const { adoptEnvironment } = require("node/worker_threads/environment");
const { relatives } = require("node/worker_threads/relatives");
const { defineLazy } = require("runtime/webidl");

/** @typedef {import("node/messaging/port").Port} Port */

/**
 * @typedef {object} Start
 * @property {{ code?: string, url?: string, path?: string }} entry
 * @property {string} name
 * @property {string[]} argv
 * @property {string[]} execArgv
 * @property {Record<string, string> | number} environment
 * @property {Map<unknown, unknown>} environmentData
 * @property {unknown} workerData
 * @property {Port} parentPort
 * @property {Port} control
 * @property {boolean} hasInput
 */

/** They would act on the whole process. */
const UNSUPPORTED = ["abort", "chdir", "setuid", "seteuid", "setgid", "setegid", "setgroups", "initgroups"];

/** @param {string} what */
const unsupported = (what) =>
  require("node/errors").codedError(
    TypeError,
    "ERR_WORKER_UNSUPPORTED_OPERATION",
    `${what} is not supported in workers`,
  );

function restrictProcess() {
  for (const name of UNSUPPORTED) {
    const refuse = () => {
      throw unsupported(`process.${name}()`);
    };
    process[name] = Object.assign(refuse, { disabled: true });
  }
  const { umask } = process;
  process.umask = (/** @type {unknown} */ mask) => {
    if (mask !== undefined) throw unsupported("Setting process.umask()");
    return umask();
  };
}

/** @param {number} code @returns {never} */
function exit(code) {
  native.exitWorker(code);
  // The engine interrupts this loop with an error that nothing can catch.
  for (;;);
}

/**
 * Gives the function that takes the parent's input. Waiting for more keeps the worker alive.
 * @param {Port} control
 * @param {boolean} hasInput
 */
function provideInput(control, hasInput) {
  /** @type {any} */
  let stream;
  let isOpen = hasInput;
  const input = () => {
    if (stream) return stream;
    stream = new (require("node/stream").Readable)({ read: () => isOpen && control.ref() });
    if (!hasInput) stream.push(null);
    return stream;
  };
  defineLazy(process, "stdin", input, true);
  return (/** @type {Uint8Array | null} */ chunk) => {
    isOpen = chunk !== null;
    if (!input().push(chunk) || !isOpen) control.unref();
  };
}

/** @param {number} id @param {Start} start */
function start(id, { entry, name, argv, execArgv, environment, control, hasInput, ...forTheScript }) {
  Object.assign(thread, forTheScript, {
    id,
    name,
    exit,
    /** @type {typeof native.writeOutput} */
    writeOutput(fd, data) {
      control.postMessage({
        type: "output",
        fd,
        chunk: typeof data === "string" ? data : new Uint8Array(data),
      });
      return undefined;
    },
    reportFatal(/** @type {unknown} */ thrown) {
      control.postMessage({ type: "error", error: require("node/worker_threads/errors").packError(thrown) });
    },
  });
  relatives.parent = control;
  adoptEnvironment(environment);
  restrictProcess();
  Object.assign(process, { execArgv, argv: [process.execPath, entry.path ?? "[worker eval]", ...argv] });

  const takeInput = provideInput(control, hasInput);
  control.on("message", (/** @type {any} */ message) => {
    if (message.type === "input") takeInput(message.chunk);
    else require("node/worker_threads/routing").route(message.letter);
  });
  control.unref();
  control.postMessage({ type: "online" });

  if (entry.path) require("node/modules/entry-point").runMain(entry.path, undefined);
  else if (entry.url) require("node/modules/esm").runMainUrl(entry.url);
  else require("node/modules/evaluation").evaluateAsMain("[worker eval]", entry.code ?? "");
}

exports.start = start;
