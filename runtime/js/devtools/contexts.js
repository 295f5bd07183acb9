// Execution contexts, and the objects that a client holds in each.
// https://chromedevtools.github.io/devtools-protocol/tot/Runtime/

const { create, indexOf, push, slice } = require("runtime/intrinsics");
const { host } = require("runtime/devtools/host");

/**
 * @typedef {object} Context A world of a document, or a worker.
 * @property {number} id
 * @property {string} name
 * @property {string} origin
 * @property {object} [auxData]
 * @property {any} global
 * @property {(source: string, url: string) => any} evaluate
 * @property {(text: string) => unknown} [parseJson] An isolated world's own.
 *
 * @typedef {{ value: any, context: Context, group: string | undefined }} Handle
 */

/** @type {Context[]} The first is the default. */
const contexts = [];
/** @type {Record<string, Handle>} */
const handles = create(null);
let lastHandle = 0;
let announced = 0;

function announceContexts() {
  for (; announced < contexts.length; announced++) {
    const { id, name, origin, auxData } = contexts[announced];
    host.emit("Runtime.executionContextCreated", {
      context: { id, origin, name, uniqueId: `${id}`, auxData },
    });
  }
}

/** @param {Context} context */
function addContext(context) {
  push(contexts, context);
  if (announced > 0) announceContexts();
}

/** @param {number | string | undefined} id An id or a unique id. */
function contextFor(id) {
  if (id === undefined) return contexts[0];
  for (let i = 0; i < contexts.length; i++) if (contexts[i].id === +id) return contexts[i];
  throw host.protocolError("Cannot find context with specified id");
}

/** @type {(value: unknown, context: Context, group: string | undefined) => string} */
function createHandle(value, context, group) {
  const objectId = `${context.id}.${++lastHandle}`;
  handles[objectId] = { value, context, group };
  return objectId;
}

/** @param {string} objectId */
function handleFor(objectId) {
  const handle = handles[objectId];
  if (handle) return handle;
  const dot = indexOf(`${objectId}`, ".");
  if (dot < 0) throw host.protocolError("Invalid remote object id");
  contextFor(slice(objectId, 0, dot));
  throw host.protocolError("Could not find object with given id");
}

/** @param {{ objectId: string }} params */
function releaseObject({ objectId }) {
  delete handles[objectId];
  return {};
}

/** @param {{ objectGroup: string }} params */
function releaseObjectGroup({ objectGroup }) {
  for (const objectId in handles) {
    if (objectGroup && handles[objectId].group === objectGroup) delete handles[objectId];
  }
  return {};
}

module.exports = {
  addContext,
  announceContexts,
  contextFor,
  contexts,
  createHandle,
  handleFor,
  releaseObject,
  releaseObjectGroup,
};
