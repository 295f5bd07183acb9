// A tab has no monitor, so its screen is its viewport, which the specification allows.
// https://drafts.csswg.org/cssom-view/#the-screen-interface

const { createWatchedObject } = require("runtime/native");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { state } = require("renderer/window/document-state");

class Screen {
  constructor() {
    throw illegalConstructor();
  }

  get width() {
    return state.tab.width;
  }

  get height() {
    return state.tab.height;
  }

  get availWidth() {
    return state.tab.width;
  }

  get availHeight() {
    return state.tab.height;
  }

  get colorDepth() {
    return 24;
  }

  get pixelDepth() {
    return 24;
  }
}

module.exports = { Screen: defineInterface(Screen), screen: createWatchedObject(Screen.prototype) };
