// `postMessageToThread`. A letter travels along the control ports between parents and their workers.
// https://nodejs.org/api/worker_threads.html#worker_threadspostmessagetothreadthreadid-value-transferlist-timeout

const { codedError } = require("node/errors");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");
const { relatives } = require("node/worker_threads/relatives");

/**
 * @typedef {object} Letter
 * @property {number} to
 * @property {number} from
 * @property {number} number Pairs it with its receipt.
 * @property {unknown} [value]
 * @property {object[]} [transfer]
 * @property {keyof typeof FAULTS | "DELIVERED"} [receipt]
 */

const FAULTS = {
  SAME_THREAD: "Cannot sent a message to the same thread",
  FAILED: "Cannot find the destination thread or listener",
  ERRORED: "The destination thread threw an error while processing the message",
  TIMEOUT: "Sending a message to another thread timed out",
};

/** @type {Map<number, (receipt: Letter["receipt"]) => void>} */
const awaited = new Map();
let lastNumber = 0;

/** @param {Letter} letter @returns {Letter["receipt"]} */
function deliver({ value, from }) {
  try {
    return process.emit("workerMessage", value, from) ? "DELIVERED" : "FAILED";
  } catch {
    return "ERRORED";
  }
}

/** @param {Letter} letter */
function route(letter) {
  const { to, from, number, receipt } = letter;
  const port = to === thread.id ? undefined : (relatives.descendants.get(to) ?? relatives.parent);
  if (port) port.postMessage({ type: "letter", letter }, letter.transfer);
  else if (!receipt)
    route({ to: from, from: to, number, receipt: to === thread.id ? deliver(letter) : "FAILED" });
  else if (to === thread.id) awaited.get(number)?.(receipt);
}

/** @param {number} threadId @param {unknown} [value] @param {any} [transfer] @param {number} [timeout] */
async function postMessageToThread(threadId, value, transfer, timeout) {
  if (typeof transfer === "number" && timeout === undefined) [transfer, timeout] = [[], transfer];
  if (timeout !== undefined) require("node/validators").validateNumber(timeout, "timeout", 0);
  const timers = require("node/timers");
  const { promise, resolve } = Promise.withResolvers();
  const number = ++lastNumber;
  if (threadId === thread.id) resolve("SAME_THREAD");
  else {
    awaited.set(number, resolve);
    route({ to: threadId, from: thread.id, number, value, transfer });
  }
  const timer = timeout === undefined ? undefined : timers.setTimeout(resolve, timeout, "TIMEOUT");
  /** @type {keyof typeof FAULTS | "DELIVERED"} */
  const receipt = await promise;
  timers.clearTimeout(timer);
  awaited.delete(number);
  if (receipt !== "DELIVERED") throw codedError(Error, `ERR_WORKER_MESSAGING_${receipt}`, FAULTS[receipt]);
}

module.exports = { postMessageToThread, route };
