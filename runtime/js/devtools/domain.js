// The methods of the Runtime domain, for documents and workers alike.

const { addBinding, removeBinding } = require("runtime/devtools/bindings");
const { announceContexts, releaseObject, releaseObjectGroup } = require("runtime/devtools/contexts");
const { awaitPromise, callFunctionOn, evaluate } = require("runtime/devtools/evaluation");
const { startReporting } = require("runtime/devtools/reports");

function enable() {
  announceContexts();
  startReporting();
  return {};
}

module.exports = {
  addBinding,
  awaitPromise,
  callFunctionOn,
  discardConsoleEntries: () => releaseObjectGroup({ objectGroup: "console" }),
  enable,
  evaluate,
  getProperties: (/** @type {any} */ params) => require("runtime/devtools/properties").getProperties(params),
  releaseObject,
  releaseObjectGroup,
  removeBinding,
};
