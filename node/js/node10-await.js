// Up to Node 10, `await promise` wrapped the promise in a new one, and so took three microtasks.
// Today it takes one, but only when `promise.constructor` is the engine's own Promise.
// https://tc39.es/ecma262/#sec-promise-resolve

/** Puts a stand-in wherever scripts see Promise, so that only `await` can tell the two apart. */
function slowDownAwait() {
  const standIn = new Proxy(Promise, {});
  Promise.prototype.constructor = standIn;
  globalThis.Promise = standIn;
}

exports.slowDownAwait = slowDownAwait;
