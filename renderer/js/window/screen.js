// A tab has no monitor, so its screen is its viewport, which the specification allows.
// https://drafts.csswg.org/cssom-view/#the-screen-interface

const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { state } = require("renderer/window/document-state");

class Screen {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get width() {
    return state.width;
  }

  get height() {
    return state.height;
  }

  get availWidth() {
    return state.width;
  }

  get availHeight() {
    return state.height;
  }

  get colorDepth() {
    return 24;
  }

  get pixelDepth() {
    return 24;
  }
}

module.exports = { Screen: defineInterface(Screen), screen: new Screen(INTERNAL) };
