// The control ports that lead from this thread to the others.

/** @typedef {import("node/messaging/port").Port} Port */

const relatives = {
  /** @type {Port | undefined} */
  parent: undefined,
  /** @type {Map<number, Port>} For each thread below this one, the port of the worker that leads to it. */
  descendants: new Map(),
};

/**
 * Tells the threads above too.
 * @param {number} id
 * @param {Port | undefined} port None once the thread has ended.
 */
function noteDescendant(id, port) {
  if (port) relatives.descendants.set(id, port);
  else relatives.descendants.delete(id);
  relatives.parent?.postMessage({ type: "descendant", id, isRunning: port !== undefined });
}

module.exports = { noteDescendant, relatives };
