// A tab cannot be zoomed, so this is the layout viewport. https://drafts.csswg.org/cssom-view/#visualViewport

const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { viewportScroll } = require("renderer/rendering/scrolling");
const { steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

class VisualViewport extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get offsetLeft() {
    return 0;
  }

  get offsetTop() {
    return 0;
  }

  get pageLeft() {
    return viewportScroll().x;
  }

  get pageTop() {
    return viewportScroll().y;
  }

  get width() {
    return state.width;
  }

  get height() {
    return state.height;
  }

  get scale() {
    return 1;
  }
}
defineEventHandlers(VisualViewport.prototype, ["resize", "scroll", "scrollend"]);

const visualViewport = new VisualViewport(INTERNAL);
steps.resizeVisualViewport = () => void fireEvent(visualViewport, "resize");

module.exports = { VisualViewport: defineInterface(VisualViewport), visualViewport };
