// https://html.spec.whatwg.org/multipage/workers.html#the-workernavigator-object

const { createWatchedObject } = require("runtime/native");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { defineNavigatorBasics } = require("runtime/navigator");

class WorkerNavigator {
  constructor() {
    throw illegalConstructor();
  }
}
defineNavigatorBasics(WorkerNavigator.prototype);

module.exports = {
  WorkerNavigator: defineInterface(WorkerNavigator),
  navigator: createWatchedObject(WorkerNavigator.prototype),
};
