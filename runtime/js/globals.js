// The globals that pages, workers and Node scripts share. Each is loaded when first touched.

const native = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { defineLazyGlobals } = require("runtime/webidl");
const { installIntl, installPromiseAny, parseJsonAsV8 } = require("runtime/built-ins/install");
const { installStackTraces } = require("runtime/errors/capture");

const EVERYWHERE = {
  "runtime/abort": ["AbortController", "AbortSignal"],
  "runtime/crypto": ["Crypto", "crypto"],
  "runtime/encoding": ["TextDecoder", "TextEncoder"],
  "runtime/events/custom-event": ["CustomEvent"],
  "runtime/events/event": ["Event"],
  "runtime/events/event-target": ["EventTarget"],
  "runtime/messaging/broadcast-channel": ["BroadcastChannel"],
  "runtime/messaging/clone": ["structuredClone"],
  "runtime/messaging/message-event": ["MessageEvent"],
  "runtime/messaging/ports": ["MessageChannel", "MessagePort"],
  "runtime/performance/observer": ["PerformanceObserver", "PerformanceObserverEntryList"],
  "runtime/performance/performance": ["Performance", "performance"],
  "runtime/performance/timeline": ["PerformanceEntry"],
  "runtime/performance/user-timing": ["PerformanceMark", "PerformanceMeasure"],
  "runtime/url/search-params": ["URLSearchParams"],
  "runtime/url/url": ["URL"],

  "runtime/files/blob": ["Blob", "File"],
  "runtime/files/form-data": ["FormData"],
  "runtime/net/close-event": ["CloseEvent"],
  "runtime/net/fetch": ["fetch"],
  "runtime/net/headers": ["Headers"],
  "runtime/net/request": ["Request"],
  "runtime/net/response": ["Response"],
  "runtime/net/web-socket": ["WebSocket"],
  "runtime/streams/byob-reader": ["ReadableStreamBYOBReader"],
  "runtime/streams/byob-request": ["ReadableStreamBYOBRequest"],
  "runtime/streams/byte-controller": ["ReadableByteStreamController"],
  "runtime/streams/default-controller": ["ReadableStreamDefaultController"],
  "runtime/streams/default-reader": ["ReadableStreamDefaultReader"],
  "runtime/streams/queuing-strategies": ["ByteLengthQueuingStrategy", "CountQueuingStrategy"],
  "runtime/streams/readable-stream": ["ReadableStream"],
  "runtime/streams/text-streams": ["TextDecoderStream", "TextEncoderStream"],
  "runtime/streams/transform-controller": ["TransformStreamDefaultController"],
  "runtime/streams/transform-stream": ["TransformStream"],
  "runtime/streams/writable-controller": ["WritableStreamDefaultController"],
  "runtime/streams/writable-stream": ["WritableStream"],
  "runtime/streams/writer": ["WritableStreamDefaultWriter"],
};

const PAGES_AND_WORKERS = {
  "runtime/dom-string-list": ["DOMStringList"],
  "runtime/errors/report": ["reportError"],
  "runtime/events/error-event": ["ErrorEvent", "PromiseRejectionEvent"],
  "runtime/files/file-list": ["FileList"],
  "runtime/files/file-reader": ["FileReader"],
  "runtime/indexeddb/cursor": ["IDBCursor", "IDBCursorWithValue"],
  "runtime/indexeddb/database": ["IDBDatabase"],
  "runtime/indexeddb/events": ["IDBVersionChangeEvent"],
  "runtime/indexeddb/factory": ["IDBFactory", "indexedDB"],
  "runtime/indexeddb/key-range": ["IDBKeyRange"],
  "runtime/indexeddb/object-store": ["IDBObjectStore"],
  "runtime/indexeddb/reading": ["IDBRecord"],
  "runtime/indexeddb/request": ["IDBOpenDBRequest", "IDBRequest"],
  "runtime/indexeddb/store-index": ["IDBIndex"],
  "runtime/indexeddb/transaction": ["IDBTransaction"],
  "runtime/locks": ["Lock", "LockManager"],
  "runtime/net/event-source": ["EventSource"],
  "runtime/net/progress-event": ["ProgressEvent"],
  "runtime/net/xhr-event-target": ["XMLHttpRequestEventTarget", "XMLHttpRequestUpload"],
  "runtime/net/xml-http-request": ["XMLHttpRequest"],
  "runtime/scheduling/scheduler": ["Scheduler", "scheduler"],
  "runtime/scheduling/task-signal": ["TaskController", "TaskPriorityChangeEvent", "TaskSignal"],
  "runtime/storage-manager": ["StorageManager"],
  "runtime/subtle-crypto": ["SubtleCrypto"],
};

/**
 * Sets hooks that load their module when Rust first calls one of them.
 * @param {string} path
 * @param {(keyof import("runtime/native").Hooks)[]} names
 */
function setLazyHooks(path, names) {
  for (const name of names) {
    native.setHooks({
      [name]: (/** @type {unknown[]} */ ...args) => {
        const hook = require(path)[name];
        native.setHooks({ [name]: hook });
        return hook(...args);
      },
    });
  }
}

function installNodeGlobals() {
  const global = /** @type {any} */ (globalThis);
  delete global.InternalError;
  installStackTraces();
  installIntl();
  installPromiseAny();
  if (native.isInstrumented()) require("runtime/instrumented-source").hideProbes();
  defineLazyGlobals(EVERYWHERE);
  setLazyHooks("runtime/messaging/serialize", ["describeForClone", "createFromClone", "fillFromClone"]);
  setLazyHooks("runtime/messaging/ports", ["portIdOf", "adoptPort"]);
}

function installWebGlobals() {
  installNodeGlobals();
  defineLazyGlobals(PAGES_AND_WORKERS);

  const global = /** @type {any} */ (globalThis);
  // Nearly every page prints, and the standard wants a plain value here.
  const console = require("runtime/console/console").createConsole(native.print, "web");
  defineProperty(global, "console", { value: console, writable: true, configurable: true });
  JSON.parse = parseJsonAsV8;
  global.setTimeout = native.setTimeout;
  global.setInterval = native.setInterval;
  global.clearTimeout = native.clearTimeout;
  global.clearInterval = native.clearInterval;

  native.setHooks({
    reportError: (error) => require("runtime/errors/report").reportUncaught(error),
    compileTimerHandler(handler) {
      const source = `${handler}`;
      return () => native.evalScript(source, "<timer>");
    },
  });
  setLazyHooks("runtime/errors/rejections", ["trackRejection", "notifyRejections"]);
  setLazyHooks("runtime/modules/graph", [
    "resolveModule",
    "loadModule",
    "fillImportMeta",
    "importDynamically",
  ]);
}

module.exports = { installNodeGlobals, installWebGlobals };
