// Each `fs` function is written once, as a plan: a generator that yields the system calls it needs.
// `fs.xSync` makes the calls on this thread. `fs.x` and `fs.promises.x` send each to the thread pool,
// so every `yield` costs at least one turn of the loop. That is why `stat` finishes before a
// `readFile` that started earlier, and why plans make as many calls as Node does, needed or not.

const { isFailure, systemError } = require("node/errors");
const native = require("node/native");
const { countedRequest } = require("node/process/resources");

/** @typedef {keyof import("node/native").Operations} Operation */
/**
 * @typedef {object} Call
 * @property {Operation} operation
 * @property {any} args
 * @property {[syscall: string, path?: string, dest?: string]} [blame] What an error names, if not the above.
 */
/** @typedef {{promise: Promise<unknown>}} Wait */
/**
 * Yielding an array of plans runs them side by side. Between the calls of a plan that `isQuiet`, nothing
 * happens that the script could see or affect, unless it changes files.
 * @typedef {Generator<Call | Wait | any[], any, any> & { isQuiet?: boolean }} Plan
 */
/**
 * Tells a plan where Node's three forms of a function differ.
 * @typedef {"sync" | "callback" | "promise"} Style
 */

/**
 * @template {Operation} Name
 * @param {Name} operation
 * @param {Parameters<import("node/native").Operations[Name]>} args
 * @param {Call["blame"]} [blame]
 * @returns {Call}
 */
function call(operation, args, blame) {
  return { operation, args, blame };
}

/** Stands for a call that Node makes and whose answer is known here already. */
const emptyTrip = call("access", ["/", 0]);

/**
 * Gives a failure with one of these codes as undefined.
 * @param {Call} step
 * @param {string[]} codes
 * @returns {Plan}
 */
function* tolerate(step, ...codes) {
  try {
    return yield step;
  } catch (error) {
    if (!codes.includes(/** @type {any} */ (error).code)) throw error;
  }
}

/** @param {Plan} plan @param {Call} step @param {unknown} outcome */
function resume(plan, { operation, args, blame }, outcome) {
  if (!isFailure(outcome)) return plan.next(outcome);
  const [syscall, path, dest] = blame ?? [
    operation,
    ...args.filter((/** @type {unknown} */ arg) => typeof arg === "string"),
  ];
  return plan.throw(systemError(outcome, syscall, path, dest));
}

/** @param {Call} step */
const isOutput = ({ operation, args }) => operation === "write" && (args[0] === 1 || args[0] === 2);

/** @param {Call} step */
function callNow(step) {
  const { operation, args } = step;
  return isOutput(step)
    ? (native.writeOutput(args[0], args[1]) ?? args[1].length)
    : native.runNow(operation, args);
}

/** @typedef {"FSReqCallback" | "FSReqPromise"} RequestKind As `process.getActiveResourcesInfo` names it. */

/** @param {string} label @param {RequestKind} kind @param {Call} step @param {(outcome: unknown) => void} onOutcome */
function callOnPool(label, kind, step, onOutcome) {
  const { operation, args } = step;
  const callback = countedRequest(kind, onOutcome);
  if (!isOutput(step)) return native.runOnPool(`${label}: ${operation}`, operation, args, callback);
  // Standard output is written only from this thread. An empty write goes to the pool instead, to keep Node's order.
  const outcome = callNow(step);
  native.runOnPool(`${label}: write`, "write", [args[0], new Uint8Array(0), -1], () => callback(outcome));
}

/** @param {Plan} plan */
function runNow(plan) {
  let { done, value } = plan.next();
  while (!done) {
    if (Array.isArray(value)) ({ done, value } = plan.next(value.map(runNow)));
    else ({ done, value } = resume(plan, value, callNow(value)));
  }
  return value;
}

/**
 * Throws what the plan throws before its first call, which is how bad arguments are reported.
 * @param {string} label
 * @param {RequestKind} kind
 * @param {Plan} plan
 * @param {(error: any, value?: any) => void} finish
 */
function runOnPool(label, kind, plan, finish) {
  /** @param {IteratorResult<any>} result */
  function perform({ done, value: step }) {
    if (done) finish(null, step);
    else if (Array.isArray(step)) runSideBySide(label, kind, step, settle);
    else if (step.promise) step.promise.then((/** @type {unknown} */ value) => settle(null, value), settle);
    else callOnPool(label, kind, step, (outcome) => advance(() => resume(plan, step, outcome)));
  }
  /** @param {unknown} error @param {unknown} [value] */
  function settle(error, value) {
    advance(() => (error ? plan.throw(error) : plan.next(value)));
  }
  /** @param {() => IteratorResult<any>} next */
  function advance(next) {
    let result;
    try {
      result = next();
    } catch (error) {
      return finish(error);
    }
    if (plan.isQuiet && !result.done) native.noteQuietStep();
    perform(result);
  }
  perform(plan.next());
}

/** @param {string} label @param {RequestKind} kind @param {Plan[]} plans @param {(error: any, values?: unknown[]) => void} finish */
function runSideBySide(label, kind, plans, finish) {
  /** @type {unknown[]} */
  const values = [];
  let left = plans.length;
  if (left === 0) return finish(null, values);
  plans.forEach((plan, index) =>
    runOnPool(label, kind, plan, (error, value) => {
      if (left === 0) return;
      values[index] = value;
      left = error ? 0 : left - 1;
      if (left === 0) finish(error, values);
    }),
  );
}

/**
 * The names that `mkdtemp` has made up.
 * @type {Set<string>}
 */
const randomNames = new Set();

/** @param {string} path */
const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
function noteRandomName(path) {
  randomNames.add(lastPart(path));
}

/**
 * Names a call in traces and schedules: "fs.readFile a.txt". A schedule must mean the same in another run,
 * so random names are left out, and so are long numbers, which may be times or pids.
 * @param {string} name
 * @param {unknown} subject
 */
function labelFor(name, subject) {
  if (typeof subject !== "string" || randomNames.has(lastPart(subject))) return name;
  return `${name} ${lastPart(subject).replace(/\d{3,}/g, "#")}`;
}

/** @param {string} label @param {Plan} plan @returns {Promise<any>} */
function runAsPromise(label, plan) {
  return new Promise((resolve, reject) =>
    runOnPool(label, "FSReqPromise", plan, (error, value) => (error ? reject(error) : resolve(value))),
  );
}

module.exports = { call, emptyTrip, labelFor, noteRandomName, runAsPromise, runNow, runOnPool, tolerate };
