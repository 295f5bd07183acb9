// https://streams.spec.whatwg.org/#readable-stream-from-iterable

const { TypeError, apply, then } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { DefaultController } = require("runtime/streams/default-controller");
const { promiseCall, resolvedWith } = require("runtime/streams/promises");

/** @type {(value: unknown, what: string) => Record<string, any>} */
function requireObject(value, what) {
  if (isObject(value)) return value;
  throw new TypeError(`${what} is not an object.`);
}

/** @param {any} iterable */
function readableFromIterable(iterable) {
  const asyncMethod = iterable?.[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable?.[Symbol.iterator];
  if (typeof method !== "function") throw new TypeError("ReadableStream.from needs an iterable.");
  const iterator = requireObject(apply(method, iterable, []), "The iterator");
  const { next } = iterator;
  const controller = new DefaultController(0);

  /** @param {unknown} result */
  function enqueueResult(result) {
    const step = requireObject(result, "The result of the iterator's next()");
    if (step.done) return controller.close();
    if (asyncMethod) return controller.enqueue(step.value);
    // As in `for await`, the values of a synchronous iterator are awaited.
    return then(resolvedWith(step.value), (/** @type {unknown} */ chunk) => controller.enqueue(chunk));
  }

  /** @param {unknown} reason */
  function closeIterator(reason) {
    const close = iterator.return;
    return close === undefined || close === null ? {} : apply(close, iterator, [reason]);
  }

  controller.start({
    pull: () =>
      then(
        promiseCall(() => apply(next, iterator, []), undefined),
        enqueueResult,
      ),
    cancel: (reason) =>
      then(promiseCall(closeIterator, undefined, reason), (/** @type {unknown} */ result) => {
        requireObject(result, "The result of the iterator's return()");
      }),
  });
  return controller.stream;
}

module.exports = { readableFromIterable };
