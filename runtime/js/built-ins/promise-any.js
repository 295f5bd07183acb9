// The engine's `Promise.any` rejects with an error that has neither a message nor a stack.

/** @param {any} reason */
function withMessage(reason) {
  const isBare = reason instanceof AggregateError && !Object.hasOwn(reason, "stack");
  return isBare ? new AggregateError(reason.errors, "All promises were rejected") : reason;
}

/**
 * The engine asks its receiver for the promise and for the way to reject it. Stepping in there
 * costs no microtask, as a `catch` would.
 * @param {Function} engineAny
 */
function wordedAny(engineAny) {
  /** @type {(this: PromiseConstructor, promises: unknown) => Promise<unknown>} */
  return function any(promises) {
    const Receiver = this;
    /** @param {(resolve: unknown, reject: (reason: unknown) => void) => void} executor */
    function StandIn(executor) {
      return new Receiver((resolve, reject) => executor(resolve, (reason) => reject(withMessage(reason))));
    }
    StandIn.resolve = (/** @type {unknown} */ value) => Receiver.resolve(value);
    return engineAny.call(StandIn, promises);
  };
}

exports.wordedAny = wordedAny;
