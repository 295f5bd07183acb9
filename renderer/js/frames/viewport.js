// A frame's viewport, which changes with the layout of its parent.
// https://drafts.csswg.org/cssom-view/#resizing-viewports

const native = require("renderer/native");
const { defineProperty } = require("runtime/intrinsics");
const { fireEvent } = require("runtime/events/dispatch");
const { hasListeners } = require("runtime/events/listeners");
const { describe, parentDocument } = require("renderer/frames/relatives");
const { requestUpdate, steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

/** What `gui` lays out for. */
let size = { width: -1, height: -1 };
/** What the last rendering update had. */
let announced = size;

/** A parent in this process is laid out first. One in another process has told its last layout. */
function updateSize() {
  const parent = parentDocument();
  if (parent?.isLocal)
    native.callIn(parent.document, "renderer/frames/layout", "layOutFrame", state.navigable);
  const { width, height } = describe(state.navigable);
  if (width !== size.width || height !== size.height) {
    size = { width, height };
    native.setViewport(width, height);
  }
  return size;
}

function noteResize() {
  if (hasListeners(globalThis, "resize") || steps.reportMediaQueryChanges) requestUpdate();
  else native.requestFrame(false);
}

function runResizeSteps() {
  const old = announced;
  announced = updateSize();
  if (old.width >= 0 && (old.width !== size.width || old.height !== size.height))
    fireEvent(globalThis, "resize");
}

function followContainer() {
  defineProperty(state, "width", { get: () => updateSize().width });
  defineProperty(state, "height", { get: () => updateSize().height });
  steps.updateViewport = updateSize;
  steps.runResizeSteps = runResizeSteps;
}

module.exports = { followContainer, noteResize };
