// https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object

const native = require("runtime/native");
const { TypeError } = require("runtime/intrinsics");
const {
  defineInterface,
  defineMembers,
  failedTo,
  requireArguments,
  illegalConstructor,
} = require("runtime/webidl");
const { defineNavigatorBasics } = require("runtime/navigator");
const { resolveUrl, state } = require("renderer/window/document-state");

class Navigator {
  constructor() {
    throw illegalConstructor();
  }

  get cookieEnabled() {
    return true;
  }

  get maxTouchPoints() {
    return state.touchPoints;
  }

  get productSub() {
    return "20030107";
  }

  get vendor() {
    return "";
  }

  get vendorSub() {
    return "";
  }

  get webdriver() {
    return require("renderer/native").isDriven();
  }

  /**
   * https://w3c.github.io/beacon/#sendbeacon-method
   * @param {string} url
   * @param {unknown} data
   */
  sendBeacon(url, data = null) {
    const where = "Navigator.sendBeacon";
    requireArguments(arguments.length, 1, where);
    const href = resolveUrl(`${url}`);
    if (!href?.startsWith("http")) throw new TypeError(`${failedTo(where)}: Beacons need an HTTP(S) URL.`);
    /** @type {any} */
    const init = { method: "POST", body: data, mode: "no-cors", credentials: "include" };
    native.markHandled(require("runtime/net/fetch").fetch(href, init));
    return true;
  }
}
defineInterface(Navigator);
if (
  require("renderer/native").isDriven() &&
  require("runtime/secure-context").isPotentiallyTrustworthy(state.creatorBaseUrl ?? state.url)
) {
  defineMembers(Navigator.prototype, {
    get clipboard() {
      return require("renderer/devtools/clipboard").navigatorClipboard;
    },
  });
}
defineNavigatorBasics(Navigator.prototype);

module.exports = { Navigator, navigator: native.createWatchedObject(Navigator.prototype) };
