// Tests and suites: when each runs, and what becomes of it. https://nodejs.org/api/test.html

const { AbortController } = require("runtime/abort");
const { currentContext, runInContext } = require("runtime/async-context");
const { TestContext, SuiteContext } = require("node/test/context");
const { ALLOWANCE_MS } = require("node/test/exploring");
const { clearTimeout, setTimeout } = require("node/timers");
const { timeStamp } = require("runtime/native");

/**
 * @typedef {object} Options
 * @property {number | boolean} [concurrency]
 * @property {boolean | string} [expectFailure]
 * @property {boolean} [only]
 * @property {number} [plan]
 * @property {import("runtime/abort").AbortSignal} [signal]
 * @property {boolean | string} [skip]
 * @property {number} [timeout]
 * @property {boolean | string} [todo]
 */
/** @typedef {"before" | "after" | "beforeEach" | "afterEach"} HookName */
/** @typedef {{ body: Function, timeout?: number }} Hook */
/** @typedef {{ reason: unknown, isCancellation?: boolean, isOfSubtests?: boolean }} Failure */

const OUTLIVED_PARENT = "test did not finish before its parent and was cancelled";

/** The key under which an async context holds the test that it works for. */
const RUNNING = {};

const runningTest = () => /** @type {Test | undefined} */ (currentContext()?.get(RUNNING));

/** @type {(body: Function, context: object) => unknown} A body with a second parameter gets a callback. */
function callBody(body, context) {
  if (body.length < 2) return body.call(context, context);
  return new Promise((resolve, reject) => {
    const done = (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined));
    if (body.call(context, context, done) instanceof Promise)
      reject("passed a callback but also returned a Promise");
  });
}

class Test {
  /** @type {Test[]} */
  children = [];
  /** @type {Record<HookName, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Failure | undefined} */
  failure;
  /** @type {string[]} */
  diagnostics = [];
  /** @type {(() => void)[]} */
  cleanUps = [];
  /** @type {number | undefined} */
  startTime;
  /** @type {"waiting" | "running" | "finished" | "filtered"} */
  state = "waiting";
  duration = 0;
  /** Whether only the children that are marked `only` run. */
  runsOnly = false;
  /** Assertions and subtests, for `plan`. */
  counted = 0;
  aborter = new AbortController();
  /** Subtests wait for it: a suite's own body, and `before` hooks. @type {Promise<unknown>} */
  prepared = Promise.resolve();
  finished = Promise.withResolvers();
  /** Settles when a failure from outside ends the wait for the test's own code. */
  #interrupted = Promise.withResolvers();
  /** As in Node, a test waits for subtests that it did not await, but only until the first time that none is left. */
  #subtestsEnded = Promise.withResolvers();
  #started = 0;
  #active = 0;
  #context = new Map(currentContext()).set(RUNNING, this);

  /**
   * @param {Test | undefined} parent
   * @param {{ name: string, options: Options, body: Function, isSuite: boolean, site?: string }} definition
   * @param {() => void} onFinished Called for this test and for each below it.
   */
  constructor(parent, { name, options, body, isSuite, site }, onFinished) {
    this.parent = parent;
    this.name = name;
    this.options = options;
    this.body = body;
    this.isSuite = isSuite;
    this.site = site;
    this.onFinished = onFinished;
    this.skip = options.skip || false;
    this.todo = options.todo || false;
    this.plan = options.plan;
    const { concurrency } = options;
    /** @type {number} */
    this.concurrency = concurrency === true ? Infinity : Number(concurrency ?? parent?.concurrency) || 1;
    /** @type {number} */
    this.timeout = options.timeout ?? parent?.timeout ?? Infinity;
    /** @type {object} */
    this.context = isSuite ? new SuiteContext(this) : new TestContext(this);
  }

  /** @returns {Test[]} From the outermost to this one, with the root. */
  get lineage() {
    return [...(this.parent?.lineage ?? []), this];
  }

  get fullName() {
    const names = this.lineage.slice(1).map(({ name }) => name);
    return names.join(" > ") || this.name;
  }

  get isOver() {
    return this.state === "finished" || this.state === "filtered";
  }

  /** Whether it makes its parent, and the process, fail. */
  get hasFailed() {
    return this.failure !== undefined && !this.lineage.some((each) => each.todo);
  }

  /** @param {ConstructorParameters<typeof Test>[1]} definition */
  add(definition) {
    const parent = this.isOver ? this.lineage[0] : this;
    const child = new Test(parent, definition, this.onFinished);
    if (this.isOver) child.fail({ reason: "test could not be started because its parent finished" });
    parent.children.push(child);
    parent.counted++;
    if (child.options.only && (parent.isSuite || !parent.parent))
      for (const each of parent.lineage) each.runsOnly ||= each.isSuite || !each.parent;
    if (child.isSuite && !child.skip) child.#build();
    // A test's subtests start at once. The root's wait until the script has defined them all.
    if (!parent.parent) Promise.resolve().then(() => parent.#startChildren());
    else if (!parent.isSuite) parent.#startChildren();
    return /** @type {Promise<void>} */ (child.finished.promise);
  }

  /** @type {(name: HookName, hook: Hook) => void} */
  addHook(name, hook) {
    if (name !== "before" || this.isSuite) return void this.hooks[name].push(hook);
    // A test is running already, and so is the root.
    const run = () => this.runHooks([hook]);
    this.prepared = this.hooks.before.push(hook) === 1 ? run() : this.prepared.then(run);
  }

  /** @param {Failure} failure The first one counts. */
  fail(failure) {
    this.failure ??= failure;
  }

  /** @param {Failure} failure */
  interrupt(failure) {
    if (this.isOver) return;
    this.fail(failure);
    this.#interrupted.resolve(undefined);
    this.aborter.abort();
  }

  /** @param {unknown} reason Ends it and all below it, with no more hooks. */
  cancel(reason) {
    if (this.isOver) return;
    this.interrupt({ reason, isCancellation: true });
    for (const child of this.children) child.cancel(reason);
    this.#finish("finished");
  }

  #build() {
    const build = async () => runInContext(this.#context, () => this.body.call(this.context, this.context));
    this.prepared = build().catch((reason) => this.fail({ reason }));
  }

  /**
   * Waits for user code, for as long as the timeout and interruptions allow.
   * @type {(steps: () => unknown, timeout: number | undefined) => Promise<void>}
   */
  async #attempt(steps, timeout = Infinity) {
    const expire = () =>
      this.interrupt({ reason: `test timed out after ${timeout}ms`, isCancellation: true });
    const timer = timeout < Infinity ? setTimeout(expire, timeout + ALLOWANCE_MS) : undefined;
    const { promise } = this.#interrupted;
    try {
      await Promise.race([runInContext(this.#context, steps), promise]);
    } catch (reason) {
      this.fail({ reason });
    }
    clearTimeout(timer);
    // The hooks that clean up get a wait of their own.
    if (this.failure) this.#interrupted = Promise.withResolvers();
  }

  /** @param {Hook[]} hooks */
  async runHooks(hooks, stopsAtFailure = true) {
    for (const { body, timeout } of hooks) {
      if (this.isOver || (stopsAtFailure && this.failure)) return;
      await this.#attempt(() => callBody(body, this.context), timeout);
    }
  }

  #startChildren() {
    while (this.#active < this.concurrency && this.#started < this.children.length) {
      const child = this.children[this.#started++];
      if (child.isOver) continue;
      this.#active++;
      child.finished.promise.then(() => {
        this.#active--;
        this.#startChildren();
        if (this.#active === 0) this.#subtestsEnded.resolve(undefined);
      });
      child.#run(this);
    }
  }

  /** @param {Test} parent */
  async #run(parent) {
    if (parent.runsOnly && !this.options.only && !this.runsOnly) return this.#finish("filtered");
    this.state = "running";
    this.startTime = timeStamp();
    const { signal } = this.options;
    const onAbort = () => this.interrupt({ reason: signal?.reason, isCancellation: true });
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    if (!parent.isSuite && parent.hooks.before.length > 0) await parent.prepared;
    if (!parent.parent && parent.failure) this.fail(parent.failure);
    if (!this.skip && !this.failure) await (this.isSuite ? this.#runSuite() : this.#runTest(parent));
    signal?.removeEventListener("abort", onAbort);
    this.#judge();
    this.#finish("finished");
  }

  async #runSuite() {
    await this.#attempt(() => this.prepared, this.timeout);
    await this.runHooks(this.hooks.before);
    if (!this.failure) {
      this.#startChildren();
      const ends = this.children.map((child) => child.finished.promise);
      await this.#attempt(() => Promise.all(ends), this.options.timeout);
    }
    await this.runHooks(this.hooks.after, false);
  }

  /** @param {Test} parent */
  async #runTest({ lineage }) {
    const beforeEach = lineage.flatMap((each) => each.hooks.beforeEach);
    if (beforeEach.length > 0) await this.runHooks(beforeEach);
    if (!this.failure) await this.#attempt(() => callBody(this.body, this.context), this.timeout);
    if (!this.failure && this.children.length > 0)
      await this.#attempt(() => this.#subtestsEnded.promise, this.timeout);
    if (this.plan !== undefined && this.plan !== this.counted)
      this.fail({ reason: `plan expected ${this.plan} assertions but received ${this.counted}` });
    const afterEach = lineage.toReversed().flatMap((each) => each.hooks.afterEach);
    await this.runHooks([...afterEach, ...this.hooks.after], false);
  }

  #judge() {
    for (const child of this.children) child.cancel(OUTLIVED_PARENT);
    const count = this.children.filter((child) => child.hasFailed).length;
    if (count > 0)
      this.fail({ reason: `${count} subtest${count > 1 ? "s" : ""} failed`, isOfSubtests: true });
    if (!this.options.expectFailure || this.skip) return;
    this.failure = this.failure ? undefined : { reason: "test was expected to fail but passed" };
  }

  /** @param {"finished" | "filtered"} state */
  #finish(state) {
    if (this.isOver) return;
    this.state = state;
    this.duration = this.startTime === undefined ? 0 : timeStamp() - this.startTime;
    this.aborter.abort();
    for (const cleanUp of this.cleanUps) cleanUp();
    this.finished.resolve(undefined);
    this.onFinished();
  }
}

module.exports = { Test, runningTest };
