// The async context: values that follow the running code, such as the stores of AsyncLocalStorage.
// A context never changes, so work that is put off needs only to keep the one that was current.
// Rust does that keeping.

const native = require("runtime/native");

/** @typedef {Map<object, unknown> | null} Context */

/** Until the first store is set every context is empty, and promises pay nothing. */
let isFollowed = false;

/** @type {WeakRef<PromiseConstructor>[]} Those of `vm` contexts too. */
const unwatched = [new WeakRef(require("runtime/intrinsics").Promise)];

/**
 * The engine has no hook for `await`, but it reads the promise's `constructor` just before it subscribes.
 * @param {PromiseConstructor} Promise
 */
function watchAwaits(Promise) {
  if (!isFollowed) return void unwatched.push(new WeakRef(Promise));
  const { constructor } = Promise.prototype;
  Object.defineProperty(Promise.prototype, "constructor", {
    get() {
      native.noteSubscription(this);
      return constructor;
    },
    set(value) {
      Object.defineProperty(this, "constructor", { value, writable: true, configurable: true });
    },
  });
}

/** @returns {Context} */
const currentContext = () => (isFollowed ? native.asyncContext() : null);

/** @param {Context} context */
function enterContext(context) {
  if (!isFollowed) {
    if (context === null) return;
    isFollowed = true;
    native.followAsyncContext();
    for (const Promise of unwatched.splice(0).map((each) => each.deref())) if (Promise) watchAwaits(Promise);
  }
  native.setAsyncContext(context);
}

/**
 * @template Result
 * @param {Context} context
 * @param {() => Result} steps
 */
function runInContext(context, steps) {
  const outer = currentContext();
  enterContext(context);
  try {
    return steps();
  } finally {
    enterContext(outer);
  }
}

/**
 * For a callback that is kept somewhere other than in a promise or in Node's loop.
 * @template {(...args: any[]) => unknown} Callback
 * @param {Callback} callback
 */
function bindToContext(callback, context = currentContext()) {
  if (context === null) return callback;
  return /** @type {Callback} */ ((...args) => runInContext(context, () => callback(...args)));
}

module.exports = { bindToContext, currentContext, enterContext, runInContext, watchAwaits };
