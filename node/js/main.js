// The first task of a Node process: makes the globals, hands the loop its hooks, and runs the script.

const { runMain } = require("node/modules/entry-point");
const { launch, setNodeHooks } = require("node/native");
const process = require("node/process");
const { emitBeforeExit, finish } = require("node/process/exit");
const { installNodeGlobals } = require("runtime/globals");
const { createWatchedObject, setHooks } = require("runtime/native");
const { defineLazy, defineLazyGlobals } = require("runtime/webidl");

const esm = () => require("node/modules/esm");
const ports = () => require("node/messaging/port");
const rejections = () => require("node/process/rejections");

function installGlobals() {
  installNodeGlobals();
  Object.assign(globalThis, { global: globalThis });
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: "global", configurable: true });
  defineLazy(globalThis, "process", () => process);
  defineLazy(globalThis, "console", () => require("node/console"));
  defineLazy(globalThis, "performance", () => require("node/perf_hooks").performance, true);
  const atomics = Atomics;
  defineLazy(globalThis, "Atomics", () => require("node/atomics").withWaitAsync(atomics));
  defineLazyGlobals({
    "node/buffer": ["Buffer"],
    "node/crypto/web": ["crypto"],
    "node/messaging": ["BroadcastChannel", "MessageChannel", "MessagePort"],
    "node/navigator": ["Navigator", "navigator"],
    "node/zlib/web-streams": ["CompressionStream", "DecompressionStream"],
    "node/timers": [
      "setTimeout",
      "clearTimeout",
      "setInterval",
      "clearInterval",
      "setImmediate",
      "clearImmediate",
    ],
  });
  const prototype = createWatchedObject(Object.prototype);
  Object.setPrototypeOf(globalThis, prototype);
  require("runtime/absent").watchForAbsentApis(require("node/absent-names"), prototype);
}

function installHooks() {
  setNodeHooks({ beforeExit: emitBeforeExit, exit: finish });
  setHooks({
    adoptPort: (id) => ports().adoptPort(id),
    portIdOf: (port) => ports().portIdOf(port),
    reportError: (error) => require("node/process/uncaught").reportError(error),
    trackRejection: (promise, reason, handled) => rejections().trackRejection(promise, reason, handled),
    notifyRejections: () => rejections().processRejections(),
    resolveModule: (specifier, referrer) => esm().resolveModule(specifier, referrer),
    loadModule: (name, type) => esm().loadModule(name, type),
    fillImportMeta: (meta, name) => esm().fillImportMeta(meta, name),
    importDynamically: (specifier, referrer, type) => esm().importDynamically(specifier, referrer, type),
  });
}

function prepareThread() {
  installGlobals();
  installHooks();
  if (launch().node10) require("node/node10-await").slowDownAwait();
}

function start() {
  const { script, source, args, argv0 } = launch();
  prepareThread();
  if (process.env.NODE_CHANNEL_FD) require("node/child_process/parent").connectToParent();
  if (argv0 === undefined) runMain(script, source);
  else require("node/process/command-line").runCommandLine(argv0, args);
}

module.exports = { prepareThread, start };
