// What a driven document tells of the navigations that it asks for, and of the frames and popups that it makes.

const native = require("renderer/native");
const runtime = require("runtime/native");
const { emit } = require("renderer/devtools/channel");
const { state } = require("renderer/window/document-state");

/** @type {(frame: number, method: string, params: object) => void} */
const tellAs = (frame, method, params) =>
  native.callIn(
    native.describeNavigable(frame)?.document,
    "renderer/devtools/channel",
    "emit",
    method,
    params,
  );

/**
 * A driver waits for each navigation that it hears of, so it is not told of one that will be refused with no request.
 * @type {(frame: number, url: string) => void}
 */
function navigationRequested(frame, url) {
  const protocol = runtime.parseUrl(url)?.protocol;
  const isServed =
    protocol === "http:" ||
    protocol === "https:" ||
    (protocol === "file:" && state.url.startsWith("file:")) ||
    url === "about:blank";
  if (isServed && native.mayNavigate(frame))
    emit("Page.frameRequestedNavigation", { frameId: `${frame}`, url });
}

/** @type {(url: string, windowName: string, features: string) => void} */
function windowOpened(url, windowName, features) {
  const windowFeatures = features.replace(/\s*=\s*/g, "=").match(/[^\s,]+/g) ?? [];
  emit("Page.windowOpen", { url, windowName, windowFeatures, userGesture: state.hasBeenActivated });
}

/**
 * A driver must know a frame before its first request, so its `about:blank` cannot wait for a script to look at it.
 * @type {(frame: number, elementId?: string | null) => void}
 */
function frameCreated(frame, elementId) {
  native.makeInitialDocument(frame);
  if (elementId) tellAs(frame, "Page.frameElement", { id: elementId });
}

/** @param {number} frame No other document is on its way to it. */
const staysBlank = (frame) => tellAs(frame, "Page.initialDocumentStays", {});

/** @type {(url: string, suggestedFilename: string) => void} */
const downloadRefused = (url, suggestedFilename) =>
  emit("Page.downloadWillBegin", { url, suggestedFilename });

/** As in Chromium, only a page that the user has touched may ask. */
const confirmLeaving = () => !state.hasBeenActivated || native.dialog("beforeunload", "", "") !== null;

module.exports = {
  confirmLeaving,
  downloadRefused,
  frameCreated,
  navigationRequested,
  staysBlank,
  windowOpened,
};
