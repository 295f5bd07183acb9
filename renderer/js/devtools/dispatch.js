// Finds the function for each of a test driver's calls, and sends back what it gives.

const native = require("renderer/native");
const runtime = require("runtime/native");
const { parseJson, then } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { describeThrown } = require("runtime/errors/report");
const { ProtocolError, toJson } = require("renderer/devtools/channel");
const { state } = require("renderer/window/document-state");

// This file is loaded before any of the page's scripts has run.
const { hasOwn } = Object;
const exec = RegExp.prototype.exec.bind(/^(\w+)\.(\w+)$/);

/** @type {Record<string, () => Record<string, any>>} */
const DOMAINS = {
  Network: () => require("renderer/devtools/network"),
  Page: () => require("renderer/devtools/page"),
  Runtime: () => require("renderer/devtools/runtime"),
  HeapProfiler: () => require("renderer/devtools/heap-profiler"),
  Worker: () => require("worker/devtools/parent"),
  Accessibility: () => require("renderer/devtools/accessibility"),
  DOM: () => require("renderer/devtools/dom"),
  Clipboard: () => require("renderer/devtools/clipboard"),
  Input: () => require("renderer/devtools/input"),
  Emulation: () => require("renderer/devtools/emulation"),
};

/** @type {(method: string, params: string, isAtStart: boolean) => unknown} */
function perform(method, params, isAtStart) {
  const parts = exec(method);
  const domain = parts && hasOwn(DOMAINS, parts[1]) ? DOMAINS[parts[1]]() : {};
  if (!parts || !hasOwn(domain, parts[2])) throw new ProtocolError(`'${method}' wasn't found`);
  const parsed = parseJson(params);
  if (!isAtStart && (parts[1] === "Input" || parsed.userGesture === true)) state.hasBeenActivated = true;
  return domain[parts[2]](parsed, isAtStart);
}

/** @type {(id: number, method: string, params: string) => void} */
function dispatch(id, method, params) {
  /** @param {unknown} error */
  const refuse = (error) =>
    native.refuseDriver(id, error instanceof ProtocolError ? error.message : describeThrown(error));
  /** @param {unknown} result */
  const answer = (result) => {
    try {
      native.answerDriver(id, toJson(result ?? {}));
    } catch (error) {
      refuse(error);
    }
  };
  try {
    const result = perform(method, params, false);
    if (isObject(result) && runtime.classOf(result) === "Promise") then(result, answer, refuse);
    else answer(result);
  } catch (error) {
    refuse(error);
  }
}

/** Carries out the calls that outlive a document. One that fails has failed before, and its caller was told. */
function setUp() {
  require("renderer/devtools/page");
  require("renderer/devtools/worlds");
  const calls = native.standingCalls();
  for (let index = 0; index < calls.length; index++) {
    try {
      perform(calls[index][0], calls[index][1], true);
    } catch (error) {
      if (!(error instanceof ProtocolError)) runtime.printUncaught(describeThrown(error));
    }
  }
}

module.exports = { dispatch, setUp };
