// The inside of a worker: its global object, and the run of its script.
// https://html.spec.whatwg.org/multipage/workers.html#run-a-worker

// The first message already holds ports, so the hooks that read it are set as this file loads.
require("runtime/globals").installWebGlobals();

const native = require("runtime/native");
const { closeThisWorker } = require("worker/native");
const { TypeError, defineProperty, setPrototypeOf } = require("runtime/intrinsics");
const {
  defineInterface,
  defineLazyGlobals,
  defineMembers,
  failedTo,
  illegalConstructor,
  requireArguments,
} = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { transferListOf } = require("runtime/messaging/clone");
const { receiversFor } = require("runtime/messaging/message-event");
const { portIdOf } = require("runtime/messaging/ports");
const { provideFor, withoutTypes } = require("runtime/built-ins/install");

/** @import { WorkerInit } from "worker/worker" */

const global = /** @type {any} */ (globalThis);

class WorkerGlobalScope extends EventTarget {
  constructor() {
    super();
    throw illegalConstructor();
  }
}
defineInterface(WorkerGlobalScope);

/**
 * What differs between a dedicated and a shared worker.
 * @typedef {object} Variety
 * @property {Function} Scope A function and no class, so that its prototype can be replaced.
 * @property {string[]} events
 * @property {object} members
 * @property {() => void} receiveMessages Starts their delivery.
 * @property {() => void} fail Says that the worker's modules did not load or run.
 */

/** @type {(init: WorkerInit) => Variety} */
function dedicated(init) {
  const messages = portIdOf(init.messages);
  const errors = portIdOf(init.errors);
  settings.onUncaughtError = (uncaught) => native.postToPort(errors, uncaught);
  return {
    Scope: function DedicatedWorkerGlobalScope() {
      throw illegalConstructor();
    },
    events: ["message", "messageerror"],
    members: {
      /**
       * @param {unknown} message
       * @param {unknown} options
       */
      postMessage(message, options = undefined) {
        const where = "DedicatedWorkerGlobalScope.postMessage";
        if (message === undefined) requireArguments(arguments.length, 1, where);
        native.postToPort(
          messages,
          message,
          options === undefined ? undefined : transferListOf(options, where),
        );
      },

      close() {
        closeThisWorker();
      },
    },
    receiveMessages: () => native.startPort(messages, ...receiversFor(global)),
    fail: () => native.postToPort(errors, null),
  };
}

/** @type {(init: WorkerInit, variety: Variety) => void} */
function setUpGlobal({ name, type }, { Scope, events, members }) {
  // The prototype is a watched object, to notice the globals that are absent.
  const prototype = native.createWatchedObject(WorkerGlobalScope.prototype);
  defineProperty(prototype, "constructor", { value: Scope, writable: true, configurable: true });
  defineProperty(Scope, "prototype", { value: prototype, writable: false });
  defineInterface(setPrototypeOf(Scope, WorkerGlobalScope));
  delete global[Symbol.toStringTag];
  setPrototypeOf(global, prototype);
  for (const scope of [WorkerGlobalScope, Scope]) {
    defineProperty(global, scope.name, { value: scope, writable: true, configurable: true });
  }
  defineLazyGlobals({
    "runtime/files/file-reader": ["FileReaderSync"],
    "worker/location": ["WorkerLocation", "location"],
    "worker/navigator": ["WorkerNavigator", "navigator"],
    "worker/worker": ["Worker"],
  });
  defineEventHandlers(global, [...events, "error", "rejectionhandled", "unhandledrejection"]);

  defineMembers(global, {
    self: global,
    name,
    origin: settings.url().startsWith("data:") ? "null" : native.origin(),
    crossOriginIsolated: false,

    get isSecureContext() {
      return require("runtime/secure-context").isPotentiallyTrustworthy(settings.url());
    },

    /** @param {unknown[]} urls */
    importScripts(...urls) {
      if (type === "classic") return require("worker/import-scripts").importScripts(urls);
      throw new TypeError(
        `${failedTo("WorkerGlobalScope.importScripts")}: Module scripts don't support importScripts().`,
      );
    },
  });
  defineMembers(global, members);
  require("runtime/absent").watchForAbsentApis(require("worker/absent-names"), prototype);
}

/** @param {WorkerInit} init */
function start(init) {
  const { url } = init;
  settings.url = settings.baseUrl = () => url;
  settings.language = init.language;
  settings.emulated = init.emulated;
  settings.startTime = init.startTime;
  const { firstConnection } = init;
  /** @type {Variety} */
  const variety = firstConnection
    ? require("worker/shared-scope").shared(init, firstConnection)
    : dedicated(init);
  setUpGlobal(init, variety);
  if (init.driver)
    require("worker/devtools/scope").serve(init.driver, (onRun) => runScript(init, variety, onRun));
  else runScript(init, variety);
}

/**
 * Only then are the messages that the parent has sent delivered, so none misses its listener.
 * @type {(init: WorkerInit, variety: Variety, onRun?: () => void) => void}
 */
function runScript(init, { receiveMessages, fail }, onRun) {
  const { url, source } = init;
  if (init.type === "classic") {
    native.runScript(provideFor(withoutTypes(source, url).source), url);
    onRun?.();
    return receiveMessages();
  }
  const { fetchWorkerModuleGraph, runModule } = require("runtime/modules/graph");
  fetchWorkerModuleGraph(url, source, init, (name) => {
    if (name === null) return fail();
    runModule(name, (error) => {
      const { describeThrown, detailsOf } = require("runtime/errors/report");
      settings.driver?.exception("Uncaught", error);
      native.printUncaught(`Uncaught ${describeThrown(error)}${detailsOf(error)}`);
      fail();
    });
    onRun?.();
    receiveMessages();
  });
}

module.exports = { start };
