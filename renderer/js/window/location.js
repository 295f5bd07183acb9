// https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface

const native = require("runtime/native");
const { defineProperty, getOwnPropertyDescriptors } = Object;
const { create } = require("runtime/intrinsics");
const { defineInterface, domException, illegalConstructor, requireArguments } = require("runtime/webidl");
const { resolveUrl, state } = require("renderer/window/document-state");

/** @import { UrlPart } from "runtime/native" */

const currentUrl = () => /** @type {Record<UrlPart, string>} */ (native.parseUrl(state.url));

/** A page that redirects while it loads leaves no history entry, or "back" would redirect again. */
function navigate(/** @type {string} */ href, replace = !state.completelyLoaded) {
  require("renderer/window/navigation").navigate(href, { replace });
}

/** @param {unknown} input */
function parseTarget(input) {
  const href = resolveUrl(`${input}`);
  if (href === undefined)
    throw domException("SyntaxError", `Failed to navigate: '${input}' is not a valid URL.`);
  return href;
}

/** @type {(part: UrlPart, value: string) => void} */
function navigateToPart(part, value) {
  if (part === "hash") {
    // Unlike URL's setter, this one keeps the "#" of an empty fragment.
    const href = /** @type {string} */ (native.resolveUrl(value[0] === "#" ? value : `#${value}`, state.url));
    if (href !== state.url && href !== `${state.url}#`) navigate(href);
  } else {
    navigate(native.setUrlPart(state.url, part, value).href);
  }
}

class Location {
  constructor() {
    throw illegalConstructor();
  }
}
defineInterface(Location);

const members = getOwnPropertyDescriptors({
  get href() {
    return state.url;
  },
  set href(value) {
    navigate(parseTarget(value));
  },
  get origin() {
    return state.url.startsWith("file:") ? "file://" : currentUrl().origin;
  },
  /** @param {string} url */
  assign(url) {
    requireArguments(arguments.length, 1, "Location.assign");
    navigate(parseTarget(url));
  },
  /** @param {string} url */
  replace(url) {
    requireArguments(arguments.length, 1, "Location.replace");
    navigate(parseTarget(url), true);
  },
  reload() {
    require("renderer/window/navigation").reload();
  },
  toString() {
    return state.url;
  },
});

// Every member is the object's own and cannot be redefined, so that no script can fake an address.
const location = create(Location.prototype);
for (const part of /** @type {const} */ ([
  "protocol",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
])) {
  defineProperty(location, part, {
    get: () => currentUrl()[part],
    set: (value) => navigateToPart(part, `${value}`),
    enumerable: true,
  });
}
for (const name in members) {
  const descriptor = members[name];
  defineProperty(location, name, {
    ...descriptor,
    configurable: false,
    ...(descriptor.value && { writable: false }),
  });
}

module.exports = { Location, location };
