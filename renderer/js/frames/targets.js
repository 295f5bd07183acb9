// Navigating, opening and closing other navigables: `target`, `window.open` and another window's `location`.
// https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable

const runtime = require("runtime/native");
const native = require("renderer/native");
const { domException, failedTo } = require("runtime/webidl");
const { print } = require("runtime/console/browser-messages");
const { asciiLowercase, find } = require("renderer/dom/infra");
const { describe, isClosed, noteRelatives, topOf, windowOf } = require("renderer/frames/relatives");
const { driver, resolveUrl, state } = require("renderer/window/document-state");
const { navigate } = require("renderer/window/navigation");

/** @typedef {native.NavigationOptions & { replaceWhileLoading?: boolean, features?: string }} Options */

const NAVIGATION = "renderer/window/navigation";

/**
 * Adds what only this process knows of a document that no server gives.
 * @type {(href: string, options: Options) => native.NavigationOptions}
 */
function withContent(href, options) {
  const blob = href.startsWith("blob:") ? runtime.loadSync({ url: href }) : undefined;
  if (blob === undefined || blob.error !== undefined) return { ...options, baseUrl: state.baseUrl };
  const contentType = find(blob.headers, (header) => header[0] === "content-type")?.[1] || "text/plain";
  return { ...options, content: { contentType, body: blob.bytes } };
}

/**
 * Has this document start a navigation. Tells whether another document is now on its way.
 * @type {(id: number, href: string, options: Options) => boolean}
 */
function navigateTo(id, href, options) {
  const { document, isLocal, isSameOrigin, isRemoved } = describe(id);
  if (isRemoved) return false;
  if (href.startsWith("javascript:")) {
    if (isLocal && isSameOrigin && windowOf(id)) native.callIn(document, NAVIGATION, "navigate", href);
    return false;
  }
  const { replace = false, replaceWhileLoading = false, post, content } = options;
  const hasBody = post !== undefined || content !== undefined;
  const handling = native.callIn(
    document,
    NAVIGATION,
    "beginNavigation",
    href,
    replace,
    replaceWhileLoading,
    hasBody,
  );
  if (handling === "done") return false;
  driver()?.navigationRequested(id, href);
  native.navigateNavigable(
    id,
    href,
    withContent(href, { ...options, replace: replace || handling === "replace" }),
  );
  // A frame that is navigated while its parent loads delays that too.
  const { parent } = describe(id);
  if (parent !== undefined && isLocal)
    native.callIn(describe(parent).document, "renderer/frames/container", "awaitLoad", id);
  return true;
}

/** @param {number} id */
function refusalToNavigate(id) {
  if (native.mayNavigate(id)) return undefined;
  return "The current window does not have permission to navigate the target frame.";
}

/** @type {(id: number, replace: boolean, input: unknown) => void} */
function navigateByLocation(id, replace, input) {
  const href = resolveUrl(`${input}`);
  if (href === undefined)
    throw domException("SyntaxError", `Failed to navigate: '${input}' is not a valid URL.`);
  if (describe(id).isRemoved || state.isUnloaded) return;
  const refusal = refusalToNavigate(id);
  if (refusal) throw domException("SecurityError", `Failed to navigate: ${refusal}`);
  navigateTo(id, href, { replace, replaceWhileLoading: true });
}

/**
 * This navigable's subtree is searched first, then each ancestor's, and then the other tabs.
 * @param {string} name
 */
function findByName(name) {
  /** @type {(id: number) => number | undefined} */
  function search(id) {
    if (describe(id).name === name && !isClosed(id)) return id;
    for (const child of native.childNavigables(id)) {
      const found = search(child);
      if (found !== undefined) return found;
    }
    return undefined;
  }
  for (
    let id = /** @type {number | undefined} */ (state.navigable);
    id !== undefined;
    id = describe(id).parent
  ) {
    const found = search(id);
    if (found !== undefined) return found;
  }
  return find(native.allNavigables(), (id) => describe(id).name === name && !isClosed(id));
}

/**
 * Undefined if the name calls for a new tab.
 * @param {string} name
 */
function chooseNavigable(name) {
  const keyword = asciiLowercase(name);
  if (keyword === "" || keyword === "_self") return state.navigable;
  if (keyword === "_parent") return describe(state.navigable).parent ?? state.navigable;
  if (keyword === "_top") return topOf(state.navigable);
  return keyword === "_blank" ? undefined : findByName(name);
}

/**
 * Gives the navigable that was chosen or opened, unless there is none within reach.
 * @param {string} name
 * @param {string | undefined} href With none, an existing window stays where it is.
 * @param {Options & { noopener?: boolean }} options
 */
function navigateTarget(name, href, { noopener = false, ...options }) {
  if (state.isUnloaded) return undefined;
  const chosen = chooseNavigable(name);
  if (chosen === undefined)
    return openTab(asciiLowercase(name) === "_blank" ? "" : name, href, noopener, options);
  const refusal = refusalToNavigate(chosen);
  if (refusal) print("error", refusal);
  else if (href !== undefined && chosen === state.navigable) navigate(href, options);
  else if (href !== undefined) navigateTo(chosen, href, options);
  return refusal ? undefined : chosen;
}

/** @type {(name: string, href: string | undefined, noopener: boolean, options: Options) => number | undefined} */
function openTab(name, href = "about:blank", noopener, options) {
  driver()?.windowOpened(href, name, options.features ?? "");
  if (noopener) return void native.openUnrelated(name, href, withContent(href, options));
  const id = native.openPopup(name, state.baseUrl, require("renderer/frames/container").referrer());
  if (id === undefined) return undefined;
  noteRelatives();
  // The shell can give the new tab a command at once, so it needs its realm.
  windowOf(id);
  driver()?.frameCreated(id);
  if (href === "about:blank" || !navigateTo(id, href, options)) driver()?.staysBlank(id);
  return id;
}

/** @type {(features: string, name: string) => boolean} */
function hasFeature(features, name) {
  const found = new RegExp(`(?:^|[\\s,])${name}(?:\\s*=\\s*([^\\s,]*)|(?=[\\s,]|$))`, "i").exec(features);
  return found !== null && (/^(|yes|true)$/i.test(found[1] ?? "") || !!parseInt(found[1], 10));
}

/** https://html.spec.whatwg.org/multipage/nav-history-apis.html#window-open-steps */
function open(url = "", target = "_blank", features = "") {
  const [input, name, list] = [`${url}`, `${target}` || "_blank", `${features ?? ""}`];
  const href = input === "" ? undefined : resolveUrl(input);
  if (input !== "" && href === undefined)
    throw domException("SyntaxError", `${failedTo("Window.open")}: '${input}' is not a valid URL.`);
  const hidesReferrer = hasFeature(list, "noreferrer");
  const noopener = hidesReferrer || hasFeature(list, "noopener");
  const id = navigateTarget(name, href, { noopener, hidesReferrer, features: list });
  const isKeyword = /^_(self|parent|top)$/i.test(name);
  return id === undefined || (noopener && !isKeyword) ? null : windowOf(id);
}

/** @param {number} id */
function closeNavigable(id) {
  const { parent, isPopup, isRemoved } = describe(id);
  if (parent !== undefined || isRemoved) return;
  if (!isPopup) print("warn", "Scripts may close only the windows that were opened by them.");
  else if (native.mayNavigate(id)) native.closePopup(id);
}

function close() {
  closeNavigable(state.navigable);
}

module.exports = { close, closeNavigable, navigateByLocation, navigateTarget, navigateTo, open };
