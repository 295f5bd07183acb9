// What a test's and a suite's functions get. https://nodejs.org/api/test.html#class-testcontext

const { markAbsent } = require("node/absent");
const { readDefinition, readHook } = require("node/test/arguments");
const { clearTimeout, setTimeout } = require("node/timers");
const {
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} = require("node/validators");

/** @import { Test } from "node/test/tree" */

const NOT_ASSERTIONS = ["Assert", "AssertionError", "CallTracker", "strict"];

/** @type {Map<string, Function>} */
const customAssertions = new Map();

/** @type {(name: string, check: Function) => void} */
function registerAssertion(name, check) {
  validateString(name, "name");
  validateFunction(check, "fn");
  customAssertions.set(name, check);
}

class SuiteContext {
  #suite;

  /** @param {Test} suite */
  constructor(suite) {
    this.#suite = suite;
  }

  get name() {
    return this.#suite.name;
  }

  get fullName() {
    return this.#suite.fullName;
  }

  get filePath() {
    return require("node/process").argv[1];
  }

  get signal() {
    return this.#suite.aborter.signal;
  }

  get passed() {
    return this.#suite.failure === undefined;
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#suite.diagnostics.push(String(message));
  }
}

class TestContext extends SuiteContext {
  #test;
  /** @type {object | undefined} */
  #assert;
  /** @type {import("node/test/mock").MockTracker | undefined} */
  #mock;

  /** @param {Test} test */
  constructor(test) {
    super(test);
    this.#test = test;
  }

  get error() {
    return this.#test.failure?.reason ?? null;
  }

  /** The assertions that count towards `plan`. */
  get assert() {
    if (this.#assert) return this.#assert;
    const own = Object.entries(require("node/assert")).filter(([name]) => !NOT_ASSERTIONS.includes(name));
    const counting = [...own, ...customAssertions].map(([name, check]) => [
      name,
      (/** @type {unknown[]} */ ...args) => {
        this.#test.counted++;
        return Reflect.apply(check, this, args);
      },
    ]);
    const assert = Object.fromEntries(counting);
    markAbsent(assert, "t.assert", ["fileSnapshot", "snapshot"]);
    return (this.#assert = assert);
  }

  get mock() {
    if (this.#mock) return this.#mock;
    const mock = new (require("node/test/mock").MockTracker)();
    this.#test.cleanUps.push(() => mock.reset());
    return (this.#mock = mock);
  }

  /** @type {(count: number, options?: { wait?: unknown }) => void} */
  plan(count, options) {
    validateInteger(count, "count", 0);
    if (options?.wait) throw require("node/absent").notImplemented("t.plan's option 'wait'");
    if (this.#test.plan !== undefined) throw new Error("cannot set plan more than once");
    this.#test.plan = count;
  }

  /** @param {unknown} isOn */
  runOnly(isOn) {
    this.#test.runsOnly = Boolean(isOn);
  }

  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason || true;
  }

  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason || true;
  }

  /** @param {unknown[]} args */
  test(...args) {
    return this.#test.add(readDefinition(args, false));
  }

  /** @param {unknown[]} args */
  before(...args) {
    this.#test.addHook("before", readHook(args));
  }

  /** @param {unknown[]} args */
  after(...args) {
    this.#test.addHook("after", readHook(args));
  }

  /** @param {unknown[]} args */
  beforeEach(...args) {
    this.#test.addHook("beforeEach", readHook(args));
  }

  /** @param {unknown[]} args */
  afterEach(...args) {
    this.#test.addHook("afterEach", readHook(args));
  }

  /** @type {(condition: () => unknown, options?: { interval?: number, timeout?: number }) => Promise<unknown>} */
  waitFor(condition, options = {}) {
    validateFunction(condition, "condition");
    validateObject(options, "options");
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, "options.interval", 0);
    validateNumber(timeout, "options.timeout", 0);
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {{ cause?: unknown }} */
    const last = {};
    let isOver = false;
    const deadline = setTimeout(() => reject(new Error("waitFor() timed out", last)), timeout);
    async function attempt() {
      try {
        if (!isOver) resolve(await condition());
      } catch (error) {
        last.cause = error;
        setTimeout(attempt, interval).unref();
      }
    }
    attempt();
    return promise.finally(() => {
      isOver = true;
      clearTimeout(deadline);
    });
  }
}

module.exports = { SuiteContext, TestContext, registerAssertion };
