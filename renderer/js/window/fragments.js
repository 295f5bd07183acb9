// The part of a URL after "#", and the element that it points at.
// https://html.spec.whatwg.org/multipage/browsing-the-web.html#scrolling-to-a-fragment

const { parseUrlEncoded } = require("runtime/native");
const native = require("renderer/native");
const { state } = require("renderer/window/document-state");
const { scrollIntoView, scrollToPosition } = require("renderer/rendering/scrolling");

/** @import { Node } from "renderer/native" */

/** @type {Node | null} The element that `:target` matches. */
let targetElement = null;

/** @type {(url: string) => string | null} */
function fragmentOf(url) {
  const start = url.indexOf("#");
  return start < 0 ? null : url.slice(start + 1);
}

/** @type {(url: string) => string} */
const withoutFragment = (url) => url.split("#", 1)[0];

/**
 * Unlike `decodeURIComponent`, this keeps a stray "%" and replaces bad UTF-8.
 * @param {string} text
 */
function percentDecode(text) {
  return parseUrlEncoded(`=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`)[0][1];
}

/** @type {(name: string) => Node | null} */
function elementNamed(name) {
  const document = native.mainDocument();
  const isNamed = (/** @type {Node} */ anchor) => native.getAttribute(anchor, "name") === name;
  return (
    native.elementById(document, name) ?? native.querySelectorAll(document, "a[name]").find(isNamed) ?? null
  );
}

function updateTargetElement() {
  const fragment = fragmentOf(state.url);
  if (targetElement) native.setState(targetElement, "target", false);
  targetElement = fragment ? (elementNamed(fragment) ?? elementNamed(percentDecode(fragment))) : null;
  if (targetElement) native.setState(targetElement, "target", true);
}

function scrollToFragment() {
  updateTargetElement();
  const fragment = fragmentOf(state.url);
  if (targetElement) scrollIntoView(targetElement);
  else if (fragment === "" || fragment?.toLowerCase() === "top") scrollToPosition(null, 0, 0);
}

module.exports = { fragmentOf, percentDecode, scrollToFragment, updateTargetElement, withoutFragment };
