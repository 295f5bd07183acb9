// https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-location-interface

const native = require("runtime/native");
const { callIn, withCaller } = require("renderer/native");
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

/**
 * A script of another window resolves the URL against its own document, and needs the right to navigate this one.
 * @type {(caller: number, input: unknown, replace?: boolean) => void}
 */
function navigateFor(caller, input, replace = false) {
  if (state.isUnloaded) return;
  if (caller === state.document) navigate(parseTarget(input), replace || !state.completelyLoaded);
  else callIn(caller, "renderer/frames/targets", "navigateByLocation", state.navigable, replace, input);
}

/** @type {(name: "assign" | "replace") => (url: string) => void} */
const navigatingMethod = (name) =>
  withCaller(name, 1, (caller, ...rest) => {
    requireArguments(rest.length, 1, `Location.${name}`);
    navigateFor(caller, rest[0], name === "replace");
  });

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
  get origin() {
    return state.url.startsWith("file:") ? "file://" : currentUrl().origin;
  },
  assign: navigatingMethod("assign"),
  replace: navigatingMethod("replace"),
  reload() {
    require("renderer/window/navigation").reload();
  },
  toString() {
    return state.url;
  },
});

members.href.set = withCaller("set href", 1, (caller, url) => navigateFor(caller, url));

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

module.exports = { Location, location, navigateFor };
