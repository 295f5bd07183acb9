// https://w3c.github.io/web-locks/
//
// The queues are in the browser process: browser/src/services/locks.rs.

const { runCallback } = require("runtime/native");
const { Promise, TypeError, filter, map, then } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
  toCallback,
  toDictionary,
  toEnum,
} = require("runtime/webidl");
const { abortReason, addAbortAlgorithm, isAbortSignal, isAborted } = require("runtime/abort");
const { Client, errorOf, escapeName, unescapeName } = require("runtime/services");

/**
 * @typedef {object} LockOptions
 * @property {boolean} ifAvailable
 * @property {"shared" | "exclusive"} mode
 * @property {import("runtime/abort").AbortSignal | undefined} signal
 * @property {boolean} steal
 */

const WHERE = "LockManager.request";

const client = new Client("locks");
/** @type {Brand<{ name: string, mode: string }>} */
const lockBrand = new Brand("Lock");
/** @type {Brand<true>} */
const managerBrand = new Brand("LockManager");

class Lock {
  constructor() {
    throw illegalConstructor();
  }

  get name() {
    return lockBrand.of(this).name;
  }

  get mode() {
    return lockBrand.of(this).mode;
  }
}

/** @type {(options: unknown) => LockOptions} */
function toLockOptions(options) {
  const { ifAvailable, mode = "exclusive", signal, steal } = toDictionary(options, WHERE);
  if (signal !== undefined && !isAbortSignal(signal))
    throw new TypeError(`${failedTo(WHERE)}: Failed to convert value to 'AbortSignal'.`);
  return {
    ifAvailable: !!ifAvailable,
    mode: toEnum(mode, ["shared", "exclusive"], WHERE),
    signal,
    steal: !!steal,
  };
}

/** @type {(name: string, options: LockOptions) => string | undefined} */
function faultOf(name, { ifAvailable, mode, signal, steal }) {
  if (name[0] === "-") return "Names cannot start with '-'.";
  if (steal && ifAvailable) return "The 'steal' and 'ifAvailable' options cannot be used together.";
  if (steal && mode !== "exclusive") return "The 'steal' option may only be used with 'exclusive' locks.";
  if (signal && steal) return "The 'signal' and 'steal' options cannot be used together.";
  if (signal && ifAvailable) return "The 'signal' and 'ifAvailable' options cannot be used together.";
  return undefined;
}

const stolen = () => domException("AbortError", "Lock broken by another request with the 'steal' option.");

/**
 * https://w3c.github.io/web-locks/#algorithm-request-lock
 * @type {(name: string, options: LockOptions, callback: Function) => Promise<unknown>}
 */
function requestLock(name, { ifAvailable, mode, signal, steal }, callback) {
  return new Promise((resolve, reject) => {
    const release = () => {
      client.forget(subject);
      client.call(subject, "ReleaseLock");
    };
    /** @param {Lock | null} lock */
    const hold = (lock) => {
      const waiting = new Promise((settle) => settle(callback(lock)));
      const finish = () => {
        if (lock) release();
        else client.forget(subject);
        resolve(waiting);
      };
      then(waiting, finish, finish);
    };
    const subject = client.listen(["lock-request", name], (type, failure) => {
      stopWatchingSignal?.();
      if (type === "LockGranted")
        runCallback(hold, undefined, lockBrand.wrap(Lock.prototype, { name, mode }));
      else if (type === "LockUnavailable") runCallback(hold, undefined, null);
      else {
        client.forget(subject);
        reject(type === "Failed" ? errorOf(failure) : stolen());
      }
    });
    const stopWatchingSignal =
      signal &&
      addAbortAlgorithm(signal, () => {
        release();
        reject(abortReason(signal));
      });
    client.call(subject, {
      RequestLock: {
        name: escapeName(name),
        is_exclusive: mode === "exclusive",
        if_available: ifAvailable,
        steal,
      },
    });
  });
}

/** @type {(locks: any[], isHeld: boolean) => object[]} */
const describe = (locks, isHeld) =>
  map(
    filter(locks, (lock) => lock.is_held === isHeld),
    (lock) => ({
      clientId: `${lock.client}`,
      mode: lock.is_exclusive ? "exclusive" : "shared",
      name: unescapeName(lock.name),
    }),
  );

class LockManager {
  constructor() {
    throw illegalConstructor();
  }

  /**
   * @param {string} name
   * @param {unknown} optionsOrCallback
   * @param {unknown} lastArgument
   */
  request(name, optionsOrCallback, lastArgument = undefined) {
    const count = arguments.length;
    return managerBrand.promise(this, () => {
      requireArguments(count, 2, WHERE);
      const text = `${name}`;
      const options = toLockOptions(count > 2 ? optionsOrCallback : undefined);
      const callback = toCallback(count > 2 ? lastArgument : optionsOrCallback, WHERE);
      const fault = faultOf(text, options);
      if (fault) throw domException("NotSupportedError", `${failedTo(WHERE)}: ${fault}`);
      if (options.signal && isAborted(options.signal)) throw abortReason(options.signal);
      return requestLock(text, options, callback);
    });
  }

  query() {
    return managerBrand.promise(
      this,
      () =>
        new Promise((resolve, reject) => {
          const subject = client.expect("lock-query", (type, fields) => {
            if (type === "Failed") reject(errorOf(fields));
            else resolve({ held: describe(fields, true), pending: describe(fields, false) });
          });
          client.call(subject, "QueryLocks");
        }),
    );
  }
}

module.exports = {
  Lock: defineInterface(Lock),
  LockManager: defineInterface(LockManager),
  locks: managerBrand.wrap(LockManager.prototype, true),
};
