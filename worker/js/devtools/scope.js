// The inside of a worker that a client of the DevTools protocol drives.

const native = require("runtime/native");
const { Promise, hasOwn, parseJson, slice } = require("runtime/intrinsics");
const { provideFor } = require("runtime/built-ins/install");
const { toJson } = require("runtime/devtools/by-value");
const { addContext } = require("runtime/devtools/contexts");
const domain = require("runtime/devtools/domain");
const { host } = require("runtime/devtools/host");
const { installReportingConsole } = require("runtime/devtools/reports");
const { portIdOf } = require("runtime/messaging/ports");
const { settings } = require("runtime/settings");

/** @import { DriverLink, WorkerCall } from "worker/devtools/parent" */

/** @type {() => Promise<object>} Runs the script, once, and waits until its modules have run too. */
let start;

/** @param {WorkerCall} call */
function perform(call) {
  const { worker, method, params } = call;
  if (worker !== host.id) return require("worker/devtools/parent").call(call);
  if (method === "Runtime.runIfWaitingForDebugger") return start();
  const name = slice(method, 0, 8) === "Runtime." ? slice(method, 8) : "";
  if (hasOwn(domain, name)) return /** @type {any} */ (domain)[name](params);
  throw host.protocolError(`'${method}' wasn't found`);
}

/** @type {(link: DriverLink, runScript: (onRun: () => void) => void) => void} */
function serve({ id: worker, port }, runScript) {
  const parent = portIdOf(port);
  const send = (/** @type {object} */ message) => native.postToPort(parent, toJson(message));
  /** @param {string} json */
  async function answer(json) {
    const call = parseJson(json);
    try {
      send({ id: call.id, result: await perform(call) });
    } catch (error) {
      send({ id: call.id, error: `${error}` });
    }
  }
  host.id = worker;
  // The events of the workers below this one already say whose they are.
  host.emit = (method, params) =>
    send(
      slice(method, 0, 7) === "Worker."
        ? { method, params }
        : { method: "Worker.event", params: { worker, method, params } },
    );

  const evaluate = (/** @type {string} */ source, /** @type {string} */ url) =>
    native.evalScript(provideFor(source), url);
  const context = { id: 1, name: "", origin: settings.url(), global: globalThis, evaluate };
  installReportingConsole(context);
  addContext(context);
  /** @type {Promise<object> | undefined} */
  let hasRun;
  start = () => (hasRun ??= new Promise((resolve) => runScript(() => resolve({}))));
  native.startPort(parent, answer, () => {});
}

module.exports = { serve };
