// https://nodejs.org/api/test.html

const { markAbsent } = require("node/absent");
const { readDefinition, readHook } = require("node/test/arguments");
const { registerAssertion } = require("node/test/context");
const { runningTest } = require("node/test/tree");
const { defineLazy } = require("runtime/webidl");

/** The suite whose body is running, or the test, or else the root. */
const parent = () => runningTest() ?? require("node/test/harness").root;

/** @param {boolean} isSuite */
function definer(isSuite) {
  /** @param {object} [overrides] */
  const withOptions =
    (overrides) =>
    (/** @type {unknown[]} */ ...args) => {
      const owner = parent();
      const finished = owner.add(readDefinition(args, isSuite, overrides));
      // A suite's tests start only after its body has ended, so it must not wait for them.
      return owner.isSuite ? Promise.resolve() : finished;
    };
  const variants = ["expectFailure", "skip", "todo", "only"].map((name) => [
    name,
    withOptions({ [name]: true }),
  ]);
  return Object.assign(withOptions(), Object.fromEntries(variants));
}

const test = definer(false);
const suite = definer(true);

for (const name of /** @type {const} */ (["after", "afterEach", "before", "beforeEach"]))
  test[name] = (/** @type {unknown[]} */ ...args) => parent().addHook(name, readHook(args));

Object.assign(test, {
  assert: { register: registerAssertion },
  describe: suite,
  getTestContext: () => runningTest()?.context,
  it: test,
  snapshot: {},
  suite,
  test,
});
defineLazy(test, "mock", () => new (require("node/test/mock").MockTracker)(), true);
markAbsent(test, "test", ["run"]);
markAbsent(test.snapshot, "test.snapshot", ["setDefaultSnapshotSerializers", "setResolveSnapshotPath"]);

module.exports = test;
