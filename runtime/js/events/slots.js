// The private keys of events and their targets. Those that the specification leaves to a kind of
// target are set on its prototype: `Node.prototype[GET_PARENT] = function (type) { ... }`.

/** @type {(description: string) => any} */
const slot = require("runtime/native").privateSymbol;

/**
 * @typedef {object} ActivationBehavior
 * @property {(target: any) => boolean} [applies] False when this target has none at the moment.
 * @property {(target: any, event: any) => unknown} [before] Legacy pre-activation. Its result is `saved`.
 * @property {(target: any, event: any, saved: any) => void} [canceled] Legacy canceled activation.
 * @property {(target: any, event: any, saved: any) => void} run
 */

/**
 * How an event looks from each place on a path that crosses shadow boundaries.
 * @typedef {object} Retargeting
 * @property {any[]} targets
 * @property {boolean[]} inShadowTree
 * @property {(index: number) => void} showRelatedTarget
 * @property {(viewer: any) => any[]} pathSeenBy
 * @property {() => any} finish Gives the target that the event keeps.
 */

module.exports = {
  /** On an event: its `EventState`. */
  STATE: slot("event state"),
  /** On a target: its listeners by type. Kept there so that they are collected with it. */
  LISTENERS: slot("listeners"),

  /** A target's method `(type, eventState) => EventTarget | null`: "get the parent". */
  GET_PARENT: slot("get the parent"),
  /** A node's method `(path, event) => Retargeting | null`. It may shorten the path. */
  RETARGET: slot("retarget"),
  /** A target's `ActivationBehavior`. */
  ACTIVATION: slot("activation behavior"),
  /** A target's method `() => boolean`: whether touch and wheel listeners are passive by default. */
  PASSIVE_BY_DEFAULT: slot("passive by default"),
  /** A target's method `(type) => void`, called when a listener or handler has been added. */
  LISTENER_ADDED: slot("listener added"),
  /** True on `MouseEvent.prototype`: only such a "click" activates. */
  IS_MOUSE_EVENT: slot("is a MouseEvent"),
};
