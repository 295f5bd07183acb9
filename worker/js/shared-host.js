// The empty page in a shared worker's tab. It starts the worker's thread when the first connection brings the
// script, and gives it the port on which the later ones come.

const native = require("runtime/native");
const { spawnWorker } = require("worker/native");
const { adoptPort } = require("runtime/messaging/ports");
const { labelOf } = require("worker/script");

function hostSharedWorker() {
  const connections = native.takeConnectionsPort();
  /** @type {(script: any, firstConnection: object[]) => void} */
  const start = (script, firstConnection) => {
    const messages = adoptPort(connections);
    const init = { ...script, startTime: native.timeStamp(), messages, firstConnection };
    const label = labelOf(script.name, script.url);
    /** @type {any} */ (globalThis).document.title = native.say("shared-worker.title", { label });
    spawnWorker(label, init, [messages, ...firstConnection]);
  };
  native.startPort(connections, start, () => {});
}

module.exports = { hostSharedWorker };
