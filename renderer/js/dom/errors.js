// The DOM's exceptions, worded as Chromium words them. `where` is "Interface.method".

const { isNode } = require("renderer/native");
const { TypeError } = require("runtime/intrinsics");
const { domException, failedTo, illegalInvocation } = require("runtime/webidl");
const { TYPE } = require("renderer/dom/node-types");

/** @type {(where: string, name: string, message: string) => Error} */
const failure = (where, name, message) => domException(name, `${failedTo(where)}: ${message}`);

/** @type {(where: string, message: string) => Error} */
const typeFailure = (where, message) => new TypeError(`${failedTo(where)}: ${message}`);

/** @type {(where: string, position: number, type: string) => Error} */
const wrongType = (where, position, type) =>
  typeFailure(where, `parameter ${position} is not of type '${type}'.`);

/** @type {(name: string) => Error} */
const notConstructible = (name) => typeFailure(name, "Illegal constructor");

/** @type {(value: unknown, where: string, position?: number) => any} */
function requireNode(value, where, position = 1) {
  if (!isNode(value)) throw wrongType(where, position, "Node");
  return value;
}

/**
 * The type of the node that a member was called on.
 * @type {(receiver: any) => number}
 */
function typeOfReceiver(receiver) {
  if (!isNode(receiver)) throw illegalInvocation();
  return receiver[TYPE];
}

/**
 * What an object keeps under a private key. An object that has nothing there is of another interface.
 * @type {(receiver: any, key: symbol) => any}
 */
function stateOfReceiver(receiver, key) {
  const state = receiver?.[key];
  if (state === undefined) throw illegalInvocation();
  return state;
}

module.exports = {
  failure,
  notConstructible,
  requireNode,
  stateOfReceiver,
  typeFailure,
  typeOfReceiver,
  wrongType,
};
