// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#animation-frames

const { create } = require("runtime/intrinsics");
const { noteFrameCallback, runCallback } = require("runtime/native");
const { requireArguments, toCallback } = require("runtime/webidl");
const { requestUpdate, steps } = require("renderer/rendering/update");

/** @type {Record<number, Function>} */
const callbacks = create(null);
let nextHandle = 1;
/** The first handle that no frame has taken yet. */
let firstWaiting = 1;

/** @param {unknown} callback */
function requestAnimationFrame(callback) {
  callbacks[nextHandle] = toCallback(callback, "Window.requestAnimationFrame");
  noteFrameCallback("request", nextHandle);
  requestUpdate();
  return nextHandle++;
}

/** @param {number} handle */
function cancelAnimationFrame(handle) {
  requireArguments(arguments.length, 1, "Window.cancelAnimationFrame");
  handle >>>= 0;
  if (callbacks[handle]) noteFrameCallback("cancel", handle);
  delete callbacks[handle];
}

steps.runAnimationFrameCallbacks = (timeStamp) => {
  // What these callbacks request belongs to the next frame.
  for (const end = nextHandle; firstWaiting < end; firstWaiting++) {
    const callback = callbacks[firstWaiting];
    delete callbacks[firstWaiting];
    if (!callback) continue;
    noteFrameCallback("run", firstWaiting);
    runCallback(callback, undefined, timeStamp);
  }
};

module.exports = { cancelAnimationFrame, requestAnimationFrame };
