// What the platform knows about this realm's document, apart from its tree.

const native = require("runtime/native");

const state = {
  url: "about:blank",
  /** The URL, unless a `<base href>` says otherwise. */
  baseUrl: "about:blank",
  referrer: "",
  contentType: "text/html",
  characterSet: "UTF-8",
  /** @type {"loading" | "interactive" | "complete"} */
  readyState: "loading",
  /** True once `load` and `pageshow` have been fired. */
  completelyLoaded: false,
  /** @type {Record<string, number | undefined>} When each stage of loading was first reached. */
  stages: {
    domLoading: undefined,
    domInteractive: undefined,
    domContentLoadedEventStart: undefined,
    domContentLoadedEventEnd: undefined,
    domComplete: undefined,
    loadEventStart: undefined,
    loadEventEnd: undefined,
  },
  /** @type {"visible" | "hidden"} */
  visibilityState: "visible",
  /** @type {import("renderer/native").Node | null} */
  currentScript: null,
  /** The viewport. It changes in a frame, or when a driver says so. */
  width: 0,
  height: 0,
  /** The viewport of the whole tab. */
  tab: { width: 0, height: 0 },
  /** @type {{ width: number, height: number } | undefined} This and the next five are for a driver to change. */
  screen: undefined,
  pixelRatio: 1,
  touchPoints: 0,
  isFocusEmulated: false,
  isScriptingDisabled: false,
  /** How often the answers to media queries may have changed. */
  mediaChanges: 0,
  /** The ids of its navigable and of itself. */
  navigable: 0,
  document: 0,
  isFrame: false,
  /** Whether it is the empty document that a frame or a popup starts with. */
  isInitial: false,
  /** @type {string | undefined} What an `about:blank` or `about:srcdoc` takes as its base URL. */
  creatorBaseUrl: undefined,
  /** The flags of `renderer/frames/sandboxing`. */
  sandboxing: 0,
  /** Each `document.open()` cancels the javascript: URLs that have yet to run. */
  timesOpened: 0,
  /** Whether it has ever had a frame. */
  hasFrames: false,
  /** Whether it has had a frame or a popup, or is in one. */
  hasRelatives: false,
  /** Whether a test driver has given it input, or run a script as the user. */
  hasBeenActivated: false,
  /** It has left its navigable, and scripts of other windows may still hold its objects. */
  isUnloaded: false,
  /** Entries of the tab's history that belong to other documents. */
  historyBefore: 0,
  historyAfter: 0,
};

/** @type {(input: string) => string | undefined} */
const resolveUrl = (input) => native.resolveUrl(input, state.baseUrl, state.characterSet);

/** @param {"FORMS" | "SCRIPTS"} flag */
const isSandboxed = (flag) =>
  (flag === "SCRIPTS" && state.isScriptingDisabled) ||
  (state.sandboxing !== 0 && (state.sandboxing & require("renderer/frames/sandboxing")[flag]) !== 0);

/** @param {string} stage */
function reachStage(stage) {
  state.stages[stage] ??= native.timeStamp();
}

/** What tells a test driver of navigations, if there is one. */
const driver = () =>
  require("renderer/native").isDriven() ? require("renderer/devtools/navigation") : undefined;

module.exports = { driver, isSandboxed, reachStage, resolveUrl, state };
