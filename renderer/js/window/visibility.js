// https://html.spec.whatwg.org/multipage/interaction.html#update-the-visibility-state

const { mainDocument } = require("renderer/native");
const { fireEvent } = require("runtime/events/dispatch");
const { steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

/**
 * A tab loses the focus before it is hidden, and gets it back once it is shown.
 * @param {boolean} isHidden
 */
function updateVisibility(isHidden) {
  if (isHidden && !state.isFrame) fireEvent(globalThis, "blur");
  state.visibilityState = isHidden ? "hidden" : "visible";
  fireEvent(mainDocument(), "visibilitychange", { bubbles: true });
  if (!isHidden && !state.isFrame) fireEvent(globalThis, "focus");
  // Idle callbacks may have been waiting for a frame that will not come now.
  if (isHidden) steps.startIdlePeriod?.();
}

module.exports = { updateVisibility };
