// A worker's `process.env`: a copy of its parent's, or with `SHARE_ENV` the very same.

const native = require("node/native");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");

const SHARE_ENV = Symbol.for("nodejs.worker_threads.SHARE_ENV");

/** @type {number | undefined} The thread whose variables this one shares, which may be itself. */
let owner;

/** @param {number} id */
function useVariablesOf(id) {
  owner = id;
  const all = () => native.sharedVariables(id);
  /** @type {(name: any, value?: string) => boolean} */
  const change = (name, value) => (native.shareVariable(id, name, value), true);
  process.env = new Proxy(
    {},
    {
      get: (_, name) => Reflect.get(all(), name),
      has: (_, name) => name in all(),
      ownKeys: () => Object.keys(all()),
      getOwnPropertyDescriptor: (_, name) => Object.getOwnPropertyDescriptor(all(), name),
      set: (_, name, value) => change(name, `${value}`),
      defineProperty: (_, name, { value }) => change(name, `${value}`),
      deleteProperty: (_, name) => change(name),
    },
  );
}

/**
 * What a new worker is given: variables, or the id of the thread that has them.
 * @param {any} option
 * @returns {Record<string, string> | number}
 */
function environmentFor(option) {
  if (option === SHARE_ENV) {
    if (owner !== undefined) return owner;
    for (const [name, value] of Object.entries(process.env)) native.shareVariable(thread.id, name, value);
    useVariablesOf(thread.id);
    return thread.id;
  }
  if (typeof (option ??= process.env) !== "object") {
    const expected = ["object", "undefined", "null", "worker_threads.SHARE_ENV"];
    throw require("node/errors").invalidArgType("options.env", expected, option);
  }
  return Object.fromEntries(Object.entries(option).map(([name, value]) => [name, `${value}`]));
}

/** @param {Record<string, string> | number} environment */
function adoptEnvironment(environment) {
  if (typeof environment === "number") return useVariablesOf(environment);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
}

module.exports = { SHARE_ENV, adoptEnvironment, environmentFor };
