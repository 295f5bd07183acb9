// Leaving for another URL. A new document gets a new process, so all but fragments and
// javascript: URLs are the browser process's work.
// https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate

const runtime = require("runtime/native");
const native = require("renderer/native");
const { domException, failedTo } = require("runtime/webidl");
const { urlForDisplay } = require("runtime/url/for-display");
const { resolveUrl, state } = require("renderer/window/document-state");
const { fragmentOf, percentDecode, withoutFragment } = require("renderer/window/fragments");
const { fireBeforeUnload, isUnloading } = require("renderer/window/page-transitions");

/** @import { Node } from "renderer/native" */

const JAVASCRIPT_SCHEME = "javascript:";

/**
 * A script that ends in a string replaces the document with that markup.
 * @param {string} href
 */
function runJavaScriptUrl(href) {
  const source = percentDecode(href.slice(JAVASCRIPT_SCHEME.length));
  const result = runtime.runCallback(() => runtime.evalScript(source, JAVASCRIPT_SCHEME), undefined);
  if (typeof result === "string") require("renderer/loading/dynamic-markup").replaceDocument(result);
}

/**
 * @param {string} href An absolute URL.
 * @param {{ replace?: boolean, post?: { contentType: string, body: Uint8Array } }} [options]
 */
function navigate(href, { replace = false, post } = {}) {
  if (isUnloading()) return;
  const replacing = replace || (href === state.url && !post);
  if (href.startsWith(JAVASCRIPT_SCHEME)) {
    runtime.queueTask("navigation", "javascript-url", () => runJavaScriptUrl(href));
  } else if (!post && fragmentOf(href) !== null && withoutFragment(href) === withoutFragment(state.url)) {
    require("renderer/window/session-history").navigateToFragment(href, replacing ? "replace" : "push");
  } else {
    fireBeforeUnload();
    native.navigate(href, replacing, post);
  }
}

function reload() {
  if (isUnloading()) return;
  fireBeforeUnload();
  native.traverse(0);
}

/**
 * Whether a link's or a form's `target` means this tab. If not, says that nothing will open.
 * @type {(target: string, href: string) => boolean}
 */
function targetsThisTab(target, href) {
  const ownName = /** @type {any} */ (globalThis).name;
  if (target === ownName || /^(|_self|_parent|_top)$/i.test(target)) return true;
  runtime.noteAbsent("Window.open");
  runtime.print("warn", `Blocked a new tab for ${urlForDisplay(href)}: a page cannot open tabs in tabscope.`);
  return false;
}

/**
 * https://html.spec.whatwg.org/multipage/links.html#following-hyperlinks-2
 * @param {Node} element An `<a>` or `<area>`.
 */
function followHyperlink(element) {
  const attribute = native.getAttribute(element, "href");
  if (attribute === null || native.documentOf(element) !== native.mainDocument()) return;
  const href = resolveUrl(attribute);
  if (href === undefined) return runtime.print("warn", `The link '${attribute}' is not a valid URL.`);
  if (native.getAttribute(element, "download") !== null) {
    return runtime.print(
      "warn",
      `Skipped the download of ${urlForDisplay(href)}: tabscope saves no files for pages.`,
    );
  }
  const base = native.querySelector(native.mainDocument(), "base[target]");
  const target = native.getAttribute(element, "target") ?? (base && native.getAttribute(base, "target"));
  if (targetsThisTab(target ?? "", href)) navigate(href);
}

/** `window.open`, as in a browser that blocks every pop-up. */
function open(url = "", target = "_blank") {
  const input = `${url}`;
  const href = input === "" ? "about:blank" : resolveUrl(input);
  if (href === undefined) {
    throw domException("SyntaxError", `${failedTo("Window.open")}: '${input}' is not a valid URL.`);
  }
  if (!targetsThisTab(`${target}` || "_blank", href)) return null;
  if (input !== "") navigate(href);
  return globalThis;
}

function close() {
  runtime.print("warn", "Scripts may close only the windows that were opened by them.");
}

module.exports = { close, followHyperlink, navigate, open, reload, targetsThisTab };
