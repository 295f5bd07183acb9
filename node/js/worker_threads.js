// https://nodejs.org/api/worker_threads.html

const { moveMessagePortToContext, receiveMessageOnPort } = require("node/messaging/port");
const {
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
} = require("node/messaging/transfer");
const { thread } = require("node/process/thread");
const { SHARE_ENV } = require("node/worker_threads/environment");
const { defineLazy } = require("runtime/webidl");

const { environmentData } = thread;

const workerThreads = {
  ...require("node/messaging"),
  SHARE_ENV,
  isInternalThread: false,
  isMainThread: thread.id === 0,
  parentPort: thread.parentPort,
  resourceLimits: {},
  threadId: thread.id,
  threadName: thread.name,
  workerData: thread.workerData,
  getEnvironmentData: (/** @type {unknown} */ key) => environmentData.get(key),
  /** @param {unknown} key @param {unknown} value */
  setEnvironmentData(key, value) {
    if (value === undefined) environmentData.delete(key);
    else environmentData.set(key, value);
  },
  isMarkedAsUntransferable,
  markAsUncloneable,
  markAsUntransferable,
  moveMessagePortToContext,
  receiveMessageOnPort,
};
defineLazy(workerThreads, "Worker", () => require("node/worker_threads/worker").Worker, true);
defineLazy(
  workerThreads,
  "postMessageToThread",
  () => require("node/worker_threads/routing").postMessageToThread,
  true,
);

module.exports = workerThreads;
