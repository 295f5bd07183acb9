// The entry of a tab's glue. It runs before the document is known, so what it
// loads costs a page no time but costs every tab memory: only what all pages need is loaded here.

require("runtime/globals").installWebGlobals();
require("renderer/dom/install");

const native = require("renderer/native");
const { settings } = require("runtime/settings");
const { installHtml } = require("renderer/html/install");
const { defineGlobalEventHandlers, defineWindowEventHandlers } = require("renderer/html/handlers");
const { installElementSteps } = require("renderer/loading/element-steps");
const { startParsing } = require("renderer/loading/parser");
const { prepareToPaint, updateRendering } = require("renderer/rendering/update");
const { reachStage, state } = require("renderer/window/document-state");
const { installPartials } = require("renderer/window/partials");
const { installWindow } = require("renderer/window/window");

installWindow();
defineGlobalEventHandlers(globalThis);
defineWindowEventHandlers(globalThis);
installHtml();
installPartials();
installElementSteps();
// Any page with a script meets these, and with them Node, Element and HTMLElement.
require("renderer/dom/document");
require("renderer/loading/script-element");
settings.url = () => state.url;
settings.baseUrl = () => state.baseUrl;
settings.navigationTiming = () => require("renderer/loading/navigation-timing");

/** @param {import("renderer/native").DocumentInit} init */
function start({ script, until, language, previousWindow, ...facts }) {
  const tab = { width: facts.width, height: facts.height };
  Object.assign(state, facts, { baseUrl: facts.creatorBaseUrl ?? facts.url, tab });
  settings.language = language;
  settings.encoding = facts.characterSet;
  native.setBaseUrl(state.baseUrl);
  if (until !== undefined) require("renderer/window/commands").finishWhen(until);
  reachStage("domLoading");
  if (script?.sharedWorker) require("worker/shared-host").hostSharedWorker();
  if (native.allNavigables().length > 1 || native.describeNavigable(state.navigable)?.isPopup)
    require("renderer/frames/arrival").arrive(previousWindow);
  if (native.isDriven()) require("renderer/devtools/dispatch").setUp();
  if (state.isInitial) require("renderer/frames/arrival").populateInitialDocument();
  else startParsing(script);
}

native.setPageHooks({
  start,
  updateRendering,
  compositorScrolled: (...turn) => require("renderer/input/commands").catchUpWithWheel(...turn),
  command: (id, command) => require("renderer/window/commands").runCommand(id, command),
  unload: () => require("renderer/window/page-transitions").unloadDocument(),
  visibilityChanged: (isHidden) => require("renderer/window/visibility").updateVisibility(isHidden),
  storageChanged: (...change) => require("renderer/window/storage").storageChanged(...change),
  createCrossOriginWindow: (id) => require("renderer/frames/cross-origin").createCrossOriginWindow(id),
  windowMessage: (...message) => require("renderer/window/post-message").windowMessage(...message),
  frameEvent: (frame, event) => require("renderer/frames/container").frameEvent(frame, event),
  navigableChanged: () => void (state.isFrame && require("renderer/frames/viewport").noteResize()),
  traverse: (delta) => require("renderer/window/session-history").traverseOwnEntries(delta),
  commandEnded: () => require("renderer/input/commands").performNext(),
  prepareToPaint,
  resourceWanted: (url) => require("renderer/loading/style-resources").provideStyleResource(url),
});
