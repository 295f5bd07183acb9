// The parent's side of a dedicated worker.
// https://html.spec.whatwg.org/multipage/workers.html#dedicated-workers-and-the-worker-interface
//
// Two pairs of ports join it to `worker/scope`: one for the page's messages, and one on which the
// worker reports its errors, or with null that it could not start.

const native = require("runtime/native");
const { spawnWorker, terminateWorker } = require("worker/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { EventTarget } = require("runtime/events/event-target");
const { dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");
const { transferListOf } = require("runtime/messaging/clone");
const { receiversFor } = require("runtime/messaging/message-event");
const { adoptPort } = require("runtime/messaging/ports");
const { print } = require("runtime/console/browser-messages");
const { fetchWorkerScript, labelOf, toScriptUrl, toWorkerOptions } = require("worker/script");

/** @import { WorkerOptions } from "worker/script" */

/**
 * @typedef {object} WorkerScript
 * @property {string} url
 * @property {string} source
 * @property {string} language
 * @property {import("runtime/settings").Emulated} emulated
 * @property {number} startTime
 * @property {object} messages
 * @property {object} [errors] A dedicated worker has this.
 * @property {import("worker/devtools/parent").DriverLink} [driver] A dedicated worker has this in a driven browser.
 * @property {object[]} [firstConnection] A shared worker has this, and its `messages` are the later connections.
 *
 * @typedef {WorkerOptions & WorkerScript} WorkerInit
 */

class Worker extends EventTarget {
  #messages;
  #startTime = native.timeStamp();
  /** @type {() => void} Ends what is under way: the fetch, and later the thread. */
  #stop;

  /**
   * @param {string} scriptUrl
   * @param {unknown} init
   */
  constructor(scriptUrl, init = undefined) {
    requireArguments(arguments.length, 1, "Worker");
    super();
    const input = `${scriptUrl}`;
    const options = toWorkerOptions(init, "Worker");
    const url = toScriptUrl(input, "Worker");

    // Messages wait in the inner port until the worker's script has run.
    const { 0: outer, 1: inner } = native.createPortPair();
    this.#messages = outer;
    native.startPort(outer, ...receiversFor(this));

    const request = fetchWorkerScript(url, options, (script) => {
      if ("fault" in script) this.#fail(`${url}: ${script.fault}`);
      else this.#spawn(script.url, script.source, options, inner);
    });
    this.#stop = () => {
      native.abortRequest(request);
      native.closePort(inner);
    };
  }

  /**
   * @param {unknown} message
   * @param {unknown} options
   */
  postMessage(message, options = undefined) {
    if (message === undefined) requireArguments(arguments.length, 1, "Worker.postMessage");
    const transfer = options === undefined ? undefined : transferListOf(options, "Worker.postMessage");
    native.postToPort(this.#messages, message, transfer);
  }

  terminate() {
    this.#terminate();
  }

  #terminate() {
    if (!native.ownsPort(this.#messages)) return;
    native.closePort(this.#messages);
    this.#stop();
  }

  /** @type {(url: string, source: string, options: WorkerOptions, innerMessages: number) => void} */
  #spawn(url, source, options, innerMessages) {
    const { 0: outerErrors, 1: innerErrors } = native.createPortPair();
    const messages = adoptPort(innerMessages);
    const errors = adoptPort(innerErrors);
    const target = settings.driver
      ? require("worker/devtools/parent").announceWorker(url, options.name)
      : undefined;
    /** @type {WorkerInit} */
    const init = {
      ...options,
      url,
      source,
      language: settings.language,
      emulated: settings.emulated,
      startTime: this.#startTime,
      messages,
      errors,
      driver: target?.link,
    };
    const ports = target ? [messages, errors, target.link.port] : [messages, errors];
    try {
      const worker = spawnWorker(labelOf(options.name, url), init, ports);
      this.#stop = () => {
        native.closePort(outerErrors);
        terminateWorker(worker);
        target?.end();
      };
    } catch (error) {
      native.closePort(outerErrors);
      target?.end();
      return this.#fail(`${url}: ${/** @type {Error} */ (error).message}`);
    }
    const fail = () => this.#fail(`${url}: its modules did not load`);
    native.startPort(outerErrors, (uncaught) => (uncaught ? this.#report(uncaught) : fail()), fail);
  }

  /** @param {string} why */
  #fail(why) {
    print("error", `Failed to start the worker ${why}`);
    this.#terminate();
    fireEvent(this, "error");
  }

  /**
   * An error that the worker did not handle. If no one cancels it here, it counts as the parent's own.
   * @param {import("runtime/settings").UncaughtError} uncaught
   */
  #report(uncaught) {
    const { ErrorEvent } = require("runtime/events/error-event");
    const { message, filename, lineno, colno } = uncaught;
    const event = new ErrorEvent("error", {
      cancelable: true,
      message,
      filename,
      lineno,
      colno,
      error: null,
    });
    if (dispatchTrusted(this, event)) require("runtime/errors/report").announce(uncaught, null);
  }
}
defineInterface(Worker);
defineEventHandlers(Worker.prototype, ["message", "messageerror", "error"]);

module.exports = { Worker };
