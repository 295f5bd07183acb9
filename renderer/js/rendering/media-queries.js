// The answer to a media query changes only in a frame, or when a driver emulates something.
// https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { LISTENER_ADDED } = require("runtime/events/slots");
const { Set, apply } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

const { addEventListener, removeEventListener } = EventTarget.prototype;

class MediaQueryListEvent extends Event {
  #media;
  #matches;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "MediaQueryListEvent");
    super(type, init);
    this.#matches = !!init?.matches;
    this.#media = `${init?.media ?? ""}`;
  }

  get media() {
    return this.#media;
  }

  get matches() {
    return this.#matches;
  }
}
defineInterface(MediaQueryListEvent);

/** @param {string} query */
function evaluate(query) {
  steps.updateViewport?.();
  return native.matchMedia(query);
}

/** @type {Set<MediaQueryList>} Those that have had a listener. */
const watched = new Set();
/** The value of `state.mediaChanges` when they were last told. */
let reportedChanges = 0;

class MediaQueryList extends EventTarget {
  #media;
  /** As its listeners know it. */
  #matches;
  #changesAtStart = state.mediaChanges;

  /** @param {unknown} key */
  constructor(key = undefined, query = "") {
    requireInternal(key);
    super();
    [this.#media, this.#matches] = evaluate(query);
  }

  static {
    /** @param {MediaQueryList} list */
    const reportChange = (list) => {
      const { 0: media, 1: matches } = evaluate(list.#media);
      if (matches === list.#matches) return;
      list.#matches = matches;
      dispatchTrusted(list, new MediaQueryListEvent("change", { media, matches }));
    };
    const reportChanges = () => {
      if (!state.isFrame && reportedChanges === state.mediaChanges) return;
      reportedChanges = state.mediaChanges;
      watched.forEach(reportChange);
    };
    /** @type {any} */ (this.prototype)[LISTENER_ADDED] = function () {
      watched.add(this);
      steps.reportMediaQueryChanges = reportChanges;
    };
  }

  get media() {
    return this.#media;
  }

  get matches() {
    return this.#answer();
  }

  #answer() {
    const mayHaveChanged = state.isFrame || this.#changesAtStart !== state.mediaChanges;
    return mayHaveChanged ? evaluate(this.#media)[1] : this.#matches;
  }

  /** @param {unknown} callback */
  addListener(callback) {
    apply(addEventListener, this, ["change", callback]);
  }

  /** @param {unknown} callback */
  removeListener(callback) {
    apply(removeEventListener, this, ["change", callback]);
  }
}
defineInterface(MediaQueryList);
defineEventHandlers(MediaQueryList.prototype, ["change"]);

/** @param {string} query */
function matchMedia(query) {
  requireArguments(arguments.length, 1, "Window.matchMedia");
  return new MediaQueryList(INTERNAL, `${query}`);
}

module.exports = { MediaQueryList, MediaQueryListEvent, matchMedia };
