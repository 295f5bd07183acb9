// https://html.spec.whatwg.org/multipage/document-lifecycle.html#stop-loading

const { stopRequests } = require("runtime/native");
const native = require("renderer/native");
const { abortLoading } = require("renderer/loading/load-event");
const { activeParser } = require("renderer/loading/parser");
const { state } = require("renderer/window/document-state");
const { isUnloading } = require("renderer/window/page-transitions");

/** Frames in other processes go on loading. */
function stop() {
  if (isUnloading() || state.isUnloaded) return;
  native.stopNavigation();
  stopRequests();
  if (state.readyState !== "complete") activeParser().abort();
  abortLoading();
  require("renderer/rendering/update").resumeRendering();
  const frames = native.childNavigables(state.navigable);
  for (let i = 0; i < frames.length; i++)
    native.callIn(native.describeNavigable(frames[i])?.document, "renderer/loading/stop", "stop");
}

module.exports = { stop };
