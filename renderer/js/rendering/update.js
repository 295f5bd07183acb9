// The rendering update: what a frame does, in order. Frames are made only on request.
// https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering

const native = require("renderer/native");
const { updateFocusForRendering } = require("renderer/html/focus");
const { state } = require("renderer/window/document-state");

/**
 * Each step is filled in by its module, which loads when a page first uses that feature.
 * @type {{
 *   updateViewport?: () => void,
 *   reportOrientation?: () => void,
 *   runResizeSteps?: () => void,
 *   resizeVisualViewport?: () => void,
 *   fireScrollEvents?: () => void,
 *   updateAnimationsAndSendEvents?: (timeStamp: number) => void,
 *   noteCssAnimationEvent?: (event: native.AnimationEvent) => void,
 *   reportMediaQueryChanges?: () => void,
 *   placeFrames?: () => void,
 *   runAnimationFrameCallbacks?: (timeStamp: number) => void,
 *   broadcastResizeObservations?: () => void,
 *   updateIntersectionObservations?: (timeStamp: number) => void,
 *   flushSheetEdits?: () => void,
 *   showSelection?: () => void,
 *   startPendingAnimations?: () => void,
 *   capture?: () => void,
 *   startIdlePeriod?: () => void,
 * }}
 */
const steps = {};

let blockingSheets = 0;
let frameWasSkipped = false;
let frameIsRequested = false;

/** Nothing is shown, and no frame callback runs, before there is a body and the head's styles. */
function isRenderBlocked() {
  if (blockingSheets > 0) return true;
  if (state.readyState !== "loading" || state.completelyLoaded) return false;
  return native.querySelector(native.mainDocument(), "body") === null;
}

/** @param {number} timeStamp */
function updateRendering(timeStamp) {
  frameWasSkipped = isRenderBlocked();
  if (frameWasSkipped) return;
  frameIsRequested = false;

  steps.reportOrientation?.();
  steps.runResizeSteps?.();
  steps.fireScrollEvents?.();
  steps.reportMediaQueryChanges?.();
  steps.flushSheetEdits?.();
  steps.updateAnimationsAndSendEvents?.(timeStamp);
  fireAnimationEvents(native.updateAnimations());
  steps.runAnimationFrameCallbacks?.(timeStamp);
  steps.broadcastResizeObservations?.();
  updateFocusForRendering();
  steps.updateIntersectionObservations?.(timeStamp);
  prepareToPaint();
  native.paint();
  steps.capture?.();
  steps.startPendingAnimations?.();
  steps.startIdlePeriod?.();
}

/** Gives `gui` what glue has kept back. */
function prepareForLayout() {
  steps.updateViewport?.();
  steps.flushSheetEdits?.();
}

function prepareToPaint() {
  prepareForLayout();
  steps.showSelection?.();
  steps.placeFrames?.();
}

/** @param {native.AnimationEvent[]} events */
function fireAnimationEvents(events) {
  for (let i = 0; i < events.length; i++) {
    steps.noteCssAnimationEvent?.(events[i]);
    require("renderer/input/events/animation-events").fireAnimationEvent(events[i]);
  }
}

/** Asks for a frame in which page code will run. */
function requestUpdate() {
  if (frameIsRequested) return;
  frameIsRequested = true;
  native.requestFrame(true);
}

/** Whether page code is waiting for a frame that is about to come. */
const isUpdateDue = () => frameIsRequested && state.visibilityState === "visible" && !isRenderBlocked();

/** Requests a frame in place of one that was skipped while rendering was blocked. */
function resumeRendering() {
  if (!frameWasSkipped || isRenderBlocked()) return;
  frameWasSkipped = false;
  native.requestFrame(frameIsRequested);
}

/** @returns {() => void} To be called once, when the sheet has loaded, failed or been removed. */
function blockRendering() {
  blockingSheets++;
  return () => {
    blockingSheets--;
    resumeRendering();
  };
}

module.exports = {
  blockRendering,
  isUpdateDue,
  prepareForLayout,
  prepareToPaint,
  requestUpdate,
  resumeRendering,
  steps,
  updateRendering,
};
