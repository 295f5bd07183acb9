// The members of Document that tie it to its window. Other documents, such as DOMParser's, have none.

const runtime = require("runtime/native");
const native = require("renderer/native");
const { state } = require("renderer/window/document-state");

/** @type {(document: unknown) => boolean} */
const isMain = (document) => document === native.mainDocument();

const documentMembers = {
  get defaultView() {
    return isMain(this) && !state.isUnloaded ? globalThis : null;
  },
  get location() {
    return isMain(this) && !state.isUnloaded ? require("renderer/window/location").location : null;
  },
  set location(/** @type {any} */ href) {
    if (isMain(this)) require("renderer/window/location").location.href = href;
  },
  get domain() {
    return runtime.parseUrl(runtime.origin())?.hostname ?? "";
  },
  get referrer() {
    return isMain(this) ? state.referrer : "";
  },
  get cookie() {
    return isMain(this) ? native.cookies() : "";
  },
  set cookie(value) {
    if (isMain(this)) native.setCookie(`${value}`);
  },
  get readyState() {
    runtime.noteInterestInLoading();
    return isMain(this) ? state.readyState : "complete";
  },
  get currentScript() {
    return isMain(this) ? state.currentScript : null;
  },
  get visibilityState() {
    return isMain(this) ? state.visibilityState : "hidden";
  },
  get hidden() {
    return !isMain(this) || state.visibilityState === "hidden";
  },
};

module.exports = { documentMembers };
