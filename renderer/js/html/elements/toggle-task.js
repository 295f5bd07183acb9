// The `toggle` event of details and dialogs. https://html.spec.whatwg.org/multipage/interaction.html#toggle-task-tracker

const { cancelTask, privateSymbol, queueTask } = require("runtime/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { ToggleEvent } = require("renderer/input/events/element-events");

/** @import { Node } from "renderer/native" */

const TRACKER = /** @type {any} */ (privateSymbol("toggle task"));

/** @param {boolean} opening */
const statesFor = (opening) =>
  opening ? { oldState: "closed", newState: "open" } : { oldState: "open", newState: "closed" };

/**
 * Changes in quick succession make one event.
 * @type {(element: Node, opening: boolean) => void}
 */
function queueToggleEvent(element, opening) {
  const states = statesFor(opening);
  if (element[TRACKER]) {
    states.oldState = element[TRACKER].oldState;
    cancelTask(element[TRACKER].task);
  }
  const task = queueTask("dom-manipulation", "toggle", () => {
    element[TRACKER] = null;
    dispatchTrusted(element, new ToggleEvent("toggle", states));
  });
  element[TRACKER] = { task, oldState: states.oldState };
}

/**
 * False if a listener forbids the opening.
 * @type {(element: Node, opening: boolean) => boolean}
 */
const fireBeforeToggle = (element, opening) =>
  dispatchTrusted(element, new ToggleEvent("beforetoggle", { ...statesFor(opening), cancelable: opening }));

module.exports = { fireBeforeToggle, queueToggleEvent };
