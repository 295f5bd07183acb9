// A tab has no monitor, so its screen is its viewport, which the specification allows.
// https://drafts.csswg.org/cssom-view/#the-screen-interface

const { createWatchedObject } = require("runtime/native");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { state } = require("renderer/window/document-state");

const size = () => state.screen ?? state.tab;

class Screen {
  constructor() {
    throw illegalConstructor();
  }

  get width() {
    return size().width;
  }

  get height() {
    return size().height;
  }

  get availWidth() {
    return size().width;
  }

  get availHeight() {
    return size().height;
  }

  get orientation() {
    return require("renderer/window/screen-orientation").orientation;
  }

  get colorDepth() {
    return 24;
  }

  get pixelDepth() {
    return 24;
  }
}

module.exports = { Screen: defineInterface(Screen), screen: createWatchedObject(Screen.prototype) };
