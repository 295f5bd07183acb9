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
  /** The viewport, which keeps its size for the life of the tab. */
  width: 0,
  height: 0,
  /** Entries of the tab's history that belong to other documents. */
  historyBefore: 0,
  historyAfter: 0,
};

/** @type {(input: string) => string | undefined} */
const resolveUrl = (input) => native.resolveUrl(input, state.baseUrl, state.characterSet);

/** @param {string} stage */
function reachStage(stage) {
  state.stages[stage] ??= native.timeStamp();
}

module.exports = { reachStage, resolveUrl, state };
