// https://html.spec.whatwg.org/multipage/workers.html#the-workernavigator-object

const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { defineNavigatorBasics } = require("runtime/navigator");

class WorkerNavigator {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }
}
defineNavigatorBasics(WorkerNavigator.prototype);

module.exports = {
  WorkerNavigator: defineInterface(WorkerNavigator),
  navigator: new WorkerNavigator(INTERNAL),
};
