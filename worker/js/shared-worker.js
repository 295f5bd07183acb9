// A page's side of a shared worker.
// https://html.spec.whatwg.org/multipage/workers.html#shared-workers-and-the-sharedworker-interface
//
// The page fetches the script, and has the browser process find the worker's tab or start one. It sends the script
// there with two ports: the one for its messages, and one on which the worker says why it cannot take the connection.

const native = require("runtime/native");
const { create, push, stringifyJson } = require("runtime/intrinsics");
const { defineInterface, isObject, requireArguments } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { EventTarget } = require("runtime/events/event-target");
const { fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");
const { adoptPort } = require("runtime/messaging/ports");
const { Client, errorOf, escapeName } = require("runtime/services");
const { print } = require("runtime/console/browser-messages");
const { fetchWorkerScript, labelOf, toScriptUrl, toWorkerOptions } = require("worker/script");

/** @import { Fetched, WorkerOptions } from "worker/script" */

const client = new Client("worker");

/** @type {Record<string, ((script: Fetched) => void)[]>} Those who wait for one script connect in their order. */
const waiting = create(null);

/** @type {(key: string, url: string, options: WorkerOptions, onFetched: (script: Fetched) => void) => void} */
function fetchOnce(key, url, options, onFetched) {
  if (waiting[key]) return void push(waiting[key], onFetched);
  const all = (waiting[key] = [onFetched]);
  fetchWorkerScript(url, options, (script) => {
    delete waiting[key];
    for (let i = 0; i < all.length; i++) all[i](script);
  });
}

class SharedWorker extends EventTarget {
  #port;

  /**
   * @param {string} scriptUrl
   * @param {unknown} init
   */
  constructor(scriptUrl, init = undefined) {
    requireArguments(arguments.length, 1, "SharedWorker");
    super();
    const input = `${scriptUrl}`;
    const isName = init !== undefined && init !== null && !isObject(init);
    const options = toWorkerOptions(isName ? { name: init } : init, "SharedWorker");
    const url = toScriptUrl(input, "SharedWorker");
    const key = stringifyJson([url, options.name]);
    // Messages wait in the inner port until it has been sent.
    const { 0: outer, 1: inner } = native.createPortPair();
    this.#port = adoptPort(outer);

    /** @param {string} why */
    const fail = (why) => {
      print("error", `Failed to start the shared worker ${url}: ${why}`);
      fireEvent(this, "error");
    };
    fetchOnce(key, url, options, (script) => {
      if ("fault" in script) return fail(script.fault);
      const subject = client.expect(["shared-worker", labelOf(options.name, url)], (type, failure) => {
        if (type === "Failed") return fail(errorOf(failure).message);
        const { 0: outerFailures, 1: innerFailures } = native.createPortPair();
        native.startPort(outerFailures, fail, () => {});
        const connection = {
          ...options,
          ...script,
          language: settings.language,
          emulated: settings.emulated,
        };
        native.connectToSharedWorker(subject, connection, [adoptPort(inner), adoptPort(innerFailures)]);
      });
      client.call(subject, { FindWorker: { url, name: escapeName(options.name) } });
    });
  }

  get port() {
    return this.#port;
  }
}
defineInterface(SharedWorker);
defineEventHandlers(SharedWorker.prototype, ["error"]);

module.exports = { SharedWorker };
