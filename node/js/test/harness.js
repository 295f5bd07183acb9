// The root of all tests, and its ties to the process. Loading this starts a run.

const process = require("node/process");
const { Reporter, placeOf } = require("node/test/reporter");
const { Test, runningTest } = require("node/test/tree");
const { setImmediate } = require("node/timers");
const { noteFailedTest, noteTestRun, timeStamp } = require("runtime/native");

const NEVER_SETTLED = "Promise resolution is still pending but the event loop has already resolved";

const startTime = timeStamp();
const reporter = new Reporter();
const definition = { name: "<root>", options: {}, body() {}, isSuite: false, site: process.argv[1] };
const root = new Test(undefined, definition, onFinished);
let hasStrayError = false;

const isIdle = () => root.children.every((child) => child.isOver);

/** They need not wait for the loop to end, since they may close the very servers that keep it alive. */
function runAfterHooks() {
  if (isIdle()) root.runHooks(root.hooks.after.splice(0), false);
}

function onFinished() {
  // A module that awaits each test defines the next one within a few microtasks.
  if (reporter.catchUp(root) && root.hooks.after.length > 0) setImmediate(runAfterHooks);
}

/** @type {(event: string, error: unknown) => void} */
function onStrayError(event, error) {
  const test = runningTest();
  if (test && !test.isOver) return test.interrupt({ reason: error });
  const culprit = test ? `Test "${test.name}" at ${placeOf(test)}` : "A resource";
  root.diagnostics.push(
    `Error: ${culprit} generated asynchronous activity after the test ended. This activity created the error ` +
      `"${String(error)}" and would have caused the test to fail, but instead triggered an ${event} event.`,
  );
  hasStrayError = true;
  noteFailedTest((test ?? root).fullName);
}

function finish() {
  for (const test of root.children) test.cancel(NEVER_SETTLED);
  if (root.failure) reporter.noteFailure(root);
  reporter.summarize(root, timeStamp() - startTime);
  if (hasStrayError || [root, ...root.children].some((test) => test.hasFailed)) process.exitCode = 1;
}

noteTestRun();
for (const event of ["uncaughtException", "unhandledRejection"]) {
  process.on(event, (/** @type {unknown} */ error) => {
    // An error in the script's top level is no test's.
    if (!runningTest() && root.children.every((child) => child.state === "waiting")) throw error;
    onStrayError(event, error);
  });
}
process.on("beforeExit", () => {
  for (const test of root.children) test.cancel(NEVER_SETTLED);
  runAfterHooks();
});
process.on("exit", finish);

exports.root = root;
