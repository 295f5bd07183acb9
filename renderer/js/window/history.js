// https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface

const { createWatchedObject, parseUrl, structuredClone } = require("runtime/native");
const {
  defineInterface,
  domException,
  failedTo,
  requireArguments,
  illegalConstructor,
} = require("runtime/webidl");
const { resolveUrl, state } = require("renderer/window/document-state");
const { reload } = require("renderer/window/navigation");
const sessionHistory = require("renderer/window/session-history");

/**
 * https://html.spec.whatwg.org/multipage/nav-history-apis.html#can-have-its-url-rewritten
 * @param {string} href
 */
function canRewriteUrlTo(href) {
  const from = parseUrl(state.url);
  const to = parseUrl(href);
  if (!from || !to) return false;
  if (from.protocol !== to.protocol || from.host !== to.host) return false;
  if (from.username !== to.username || from.password !== to.password) return false;
  if (to.protocol === "http:" || to.protocol === "https:") return true;
  return from.pathname === to.pathname && (to.protocol === "file:" || from.search === to.search);
}

/** @type {(data: unknown, url: unknown, handling: "push" | "replace") => void} */
function pushOrReplaceState(data, url, handling) {
  const copy = structuredClone(data)[0];
  const input = `${url ?? ""}`;
  const href = input === "" ? state.url : resolveUrl(input);
  if (href === undefined || !canRewriteUrlTo(href)) {
    const cause = `A history entry with URL '${href ?? input}' cannot be created in a document at '${state.url}'.`;
    throw domException("SecurityError", `${failedTo(`History.${handling}State`)}: ${cause}`);
  }
  sessionHistory.updateUrlAndHistory(href, copy, handling);
}

class History {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return sessionHistory.historyLength();
  }

  get scrollRestoration() {
    return sessionHistory.currentEntry().scrollRestoration;
  }

  set scrollRestoration(value) {
    if (value === "auto" || value === "manual") sessionHistory.currentEntry().scrollRestoration = value;
  }

  get state() {
    return sessionHistory.historyState();
  }

  go(delta = 0) {
    const steps = delta | 0;
    if (steps === 0) reload();
    else sessionHistory.traverseBy(steps);
  }

  back() {
    sessionHistory.traverseBy(-1);
  }

  forward() {
    sessionHistory.traverseBy(1);
  }

  /** @type {(data: unknown, unused: string, url?: unknown) => void} */
  pushState(data, _unused, url = null) {
    requireArguments(arguments.length, 2, "History.pushState");
    pushOrReplaceState(data, url, "push");
  }

  /** @type {(data: unknown, unused: string, url?: unknown) => void} */
  replaceState(data, _unused, url = null) {
    requireArguments(arguments.length, 2, "History.replaceState");
    pushOrReplaceState(data, url, "replace");
  }
}

module.exports = { History: defineInterface(History), history: createWatchedObject(History.prototype) };
