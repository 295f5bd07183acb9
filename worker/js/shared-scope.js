// What is particular to the inside of a shared worker.
// https://html.spec.whatwg.org/multipage/workers.html#shared-workers-and-the-sharedworkerglobalscope-interface

const native = require("runtime/native");
const { closeThisWorker } = require("worker/native");
const { illegalConstructor } = require("runtime/webidl");
const { dispatch } = require("runtime/events/dispatch");
const { createMessageEvent } = require("runtime/messaging/message-event");
const { portIdOf } = require("runtime/messaging/ports");
const { Client, NO_SUBJECT } = require("runtime/services");

/** @import { WorkerOptions } from "worker/script" */
/** @import { WorkerInit } from "worker/worker" */

const global = globalThis;

/** The browser process closes its tab once the running code is over. */
function close() {
  closeThisWorker();
  native.afterMicrotasks(() => new Client("worker").call(NO_SUBJECT, "EndWorker"));
}

/** @type {(init: WorkerInit, firstConnection: object[]) => import("worker/scope").Variety} */
function shared(init, firstConnection) {
  /** @type {(options: WorkerOptions, ports: object[]) => void} */
  function connect({ type, credentials }, { 0: port, 1: failures }) {
    const fits = type === init.type && credentials === init.credentials;
    if (fits) dispatch(global, createMessageEvent("connect", "", [port], "", port));
    else native.postToPort(portIdOf(failures), "it is running with another type or other credentials");
  }

  return {
    Scope: function SharedWorkerGlobalScope() {
      throw illegalConstructor();
    },
    events: ["connect"],
    members: { close },
    receiveMessages() {
      native.queueTask("worker", "worker-message", () => {
        connect(init, firstConnection);
        native.startPort(portIdOf(init.messages), connect, () => {});
      });
    },
    fail() {
      native.postToPort(portIdOf(firstConnection[1]), "its modules did not load");
      close();
    },
  };
}

module.exports = { shared };
