// A tab's viewport and preferences never change, so neither does the answer to a media query.
// https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface

const native = require("renderer/native");
const { apply } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");

const { addEventListener, removeEventListener } = EventTarget.prototype;

class MediaQueryList extends EventTarget {
  #media;
  #matches;

  /** @param {unknown} key */
  constructor(key = undefined, query = "") {
    requireInternal(key);
    super();
    [this.#media, this.#matches] = native.matchMedia(query);
  }

  get media() {
    return this.#media;
  }

  get matches() {
    return this.#matches;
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

module.exports = { MediaQueryList, matchMedia };
