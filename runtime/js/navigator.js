// What `navigator` has in both pages and workers.
// https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object

const { cores, version } = require("runtime/native");
const { freeze, replaceAll } = require("runtime/intrinsics");
const { defineMembers } = require("runtime/webidl");
const { settings } = require("runtime/settings");

const userAgent = () => settings.emulated.userAgent || `Mozilla/5.0 (X11; Linux) tabscope/${version}`;

/** @type {readonly string[] | undefined} */
let languages;

/** @param {object} prototype */
function defineNavigatorBasics(prototype) {
  defineMembers(prototype, {
    // The standard fixes these three for every browser.
    get appCodeName() {
      return "Mozilla";
    },
    get appName() {
      return "Netscape";
    },
    get product() {
      return "Gecko";
    },
    get appVersion() {
      return replaceAll(userAgent(), /^[^/]*\//g, "");
    },
    get userAgent() {
      return userAgent();
    },
    get platform() {
      return settings.emulated.platform || "Linux";
    },
    get language() {
      return settings.emulated.languages?.[0] ?? settings.language;
    },
    get languages() {
      return freeze(settings.emulated.languages ?? (languages ??= [settings.language]));
    },
    get onLine() {
      return settings.isOnline;
    },
    get hardwareConcurrency() {
      return cores;
    },
    get locks() {
      return require("runtime/locks").locks;
    },
    get storage() {
      return require("runtime/storage-manager").storage;
    },
  });
}

module.exports = { defineNavigatorBasics };
