// A client reaches a worker through the document or the worker that started it, on a pair of ports that carry JSON.
// A worker's id is its parent's, a dot and a number.

const native = require("runtime/native");
const { Promise, create, indexOf, parseJson, setPrototypeOf } = require("runtime/intrinsics");
const { toJson } = require("runtime/devtools/by-value");
const { host } = require("runtime/devtools/host");
const { adoptPort } = require("runtime/messaging/ports");

/**
 * @typedef {{ worker: string, method: string, params: object }} WorkerCall
 * @typedef {{ id: string, port: object }} DriverLink What the worker needs.
 * @typedef {{ resolve(result: object): void, reject(error: unknown): void }} Caller
 */

/** @type {Record<string, { port: number, callers: Record<number, Caller> }>} */
const children = create(null);
let lastChild = 0;
let lastCall = 0;

/** @type {(callers: Record<number, Caller>, json: string) => void} */
function receive(callers, json) {
  const { id, result, error, method, params } = setPrototypeOf(parseJson(json), null);
  if (id === undefined) return host.emit(method, params);
  if (error === undefined) callers[id].resolve(result);
  else callers[id].reject(host.protocolError(error));
  delete callers[id];
}

/**
 * The worker will run nothing until it gets `Runtime.runIfWaitingForDebugger`.
 * @type {(url: string, name: string) => { link: DriverLink, end(): void }}
 */
function announceWorker(url, name) {
  const worker = `${host.id}.${++lastChild}`;
  const { 0: port, 1: inner } = native.createPortPair();
  const { callers } = (children[worker] = { port, callers: create(null) });
  function end() {
    if (!(worker in children)) return;
    delete children[worker];
    native.closePort(port);
    host.emit("Worker.destroyed", { worker });
    for (const id in callers) callers[id].reject(host.protocolError("Target closed"));
  }
  native.startPort(port, (json) => receive(callers, json), end);
  native.watchPort(port, end);
  host.emit("Worker.created", { worker, url, name });
  return { link: { id: worker, port: adoptPort(inner) }, end };
}

/** @param {WorkerCall} request It is for a child, or for a worker below one. */
function call(request) {
  for (const child in children) {
    if (indexOf(`${request.worker}.`, `${child}.`) !== 0) continue;
    const { port, callers } = children[child];
    return new Promise((resolve, reject) => {
      callers[++lastCall] = { resolve, reject };
      native.postToPort(port, toJson({ ...request, id: lastCall }));
    });
  }
  throw host.protocolError("Target closed");
}

module.exports = { announceWorker, call };
