// Leaving for another URL. All but fragments and javascript: URLs are the browser process's work.
// https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate

const runtime = require("runtime/native");
const native = require("renderer/native");
const { urlForDisplay } = require("runtime/url/for-display");
const { print } = require("runtime/console/browser-messages");
const { driver, isSandboxed, resolveUrl, state } = require("renderer/window/document-state");
const { fragmentOf, percentDecode, withoutFragment } = require("renderer/window/fragments");
const { fireBeforeUnload, isUnloading } = require("renderer/window/page-transitions");

/** @import { Node } from "renderer/native" */

const JAVASCRIPT_SCHEME = "javascript:";

/**
 * A script that ends in a string replaces the document with that markup.
 * @param {string} href
 */
function runJavaScriptUrl(href) {
  if (isSandboxed("SCRIPTS")) return;
  const source = percentDecode(href.slice(JAVASCRIPT_SCHEME.length));
  const result = runtime.runCallback(() => runtime.evalScript(source, JAVASCRIPT_SCHEME), undefined);
  if (typeof result === "string") require("renderer/loading/dynamic-markup").replaceDocument(result);
  else if (state.isInitial && state.isFrame) require("renderer/frames/relatives").tellParent("loaded");
}

/**
 * This document's part in a navigation, whoever starts it. Tells how the new one enters the history, or that there is
 * nothing more to do.
 * @type {(href: string, replace: boolean, replaceWhileLoading: boolean, hasBody: boolean) => "push" | "replace" | "done"}
 */
function beginNavigation(href, replace, replaceWhileLoading, hasBody) {
  if (isUnloading()) return "done";
  const isReload = href === state.url && !hasBody;
  const handling =
    replace || isReload || (replaceWhileLoading && !state.completelyLoaded) ? "replace" : "push";
  if (!hasBody && fragmentOf(href) !== null && withoutFragment(href) === withoutFragment(state.url)) {
    require("renderer/window/session-history").navigateToFragment(href, handling);
    return "done";
  }
  return fireBeforeUnload() ? handling : "done";
}

/**
 * @param {string} href An absolute URL.
 * @param {native.NavigationOptions} [options]
 */
function navigate(href, options = {}) {
  if (isUnloading()) return;
  const { replace = false, post, hidesReferrer } = options;
  if (href.startsWith(JAVASCRIPT_SCHEME)) {
    const { timesOpened } = state;
    runtime.queueTask("navigation", "javascript-url", () => {
      if (state.timesOpened === timesOpened) runJavaScriptUrl(href);
    });
  } else if (state.isFrame || hidesReferrer || native.describeNavigable(state.navigable)?.isPopup) {
    require("renderer/frames/targets").navigateTo(state.navigable, href, options);
  } else {
    const handling = beginNavigation(href, replace, false, post !== undefined);
    if (handling === "done") return;
    driver()?.navigationRequested(state.navigable, href);
    native.navigate(href, handling === "replace", post);
  }
}

function reload() {
  if (isUnloading() || !fireBeforeUnload()) return;
  driver()?.navigationRequested(state.navigable, state.url);
  native.traverse(0);
}

/**
 * Navigates what a link's or a form's `target` and `rel` call for.
 * @type {(element: Node, target: string | null, href: string, post?: native.NavigationOptions["post"]) => void}
 */
function navigateForElement(element, target, href, post) {
  const base = target === null && native.querySelector(native.mainDocument(), "base[target]");
  const name = (base ? native.getAttribute(base, "target") : target) ?? "";
  /** @param {string} keyword */
  const has = (keyword) => native.matches(element, `[rel~=${keyword} i]`);
  const hidesReferrer = has("noreferrer");
  if (name === "") return navigate(href, { post, hidesReferrer });
  const noopener = hidesReferrer || has("noopener") || (/^_blank$/i.test(name) && !has("opener"));
  require("renderer/frames/targets").navigateTarget(name, href, { post, hidesReferrer, noopener });
}

/**
 * https://html.spec.whatwg.org/multipage/links.html#following-hyperlinks-2
 * @param {Node} element An `<a>` or `<area>`.
 * @param {boolean} [wantsNewTab] The user has held Ctrl or Shift, or used the middle button.
 */
function followHyperlink(element, wantsNewTab) {
  const attribute = native.getAttribute(element, "href");
  if (attribute === null || native.documentOf(element) !== native.mainDocument()) return;
  const href = resolveUrl(attribute);
  if (href === undefined) return print("warn", `The link '${attribute}' is not a valid URL.`);
  const download = native.getAttribute(element, "download");
  if (download !== null) {
    driver()?.downloadRefused(href, download);
    return print(
      "warn",
      `Skipped the download of ${urlForDisplay(href)}: tabscope saves no files for pages.`,
    );
  }
  const isForNewTab = wantsNewTab && !href.startsWith(JAVASCRIPT_SCHEME);
  navigateForElement(element, isForNewTab ? "_blank" : native.getAttribute(element, "target"), href);
}

module.exports = { beginNavigation, followHyperlink, navigate, navigateForElement, reload };
