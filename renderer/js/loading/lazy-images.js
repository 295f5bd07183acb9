// Holding back an image with `loading="lazy"` until it comes near the viewport.
// https://html.spec.whatwg.org/multipage/urls-and-fetching.html#lazy-loading-attributes

const { privateSymbol } = require("runtime/native");
const { isConnected } = require("renderer/dom/traversal");
const { IntersectionObserver } = require("renderer/rendering/intersection-observer");

/** @import { Node } from "renderer/native" */

const RESUME = /** @type {any} */ (privateSymbol("lazy load resumption steps"));

/** The margin is Chromium's, on a fast connection. */
const observer = new IntersectionObserver(
  (/** @type {any[]} */ entries) => {
    for (let i = 0; i < entries.length; i++) if (entries[i].isIntersecting) resumeImage(entries[i].target);
  },
  { rootMargin: "1250px" },
);

/** @type {(image: Node, resume: () => void) => void} */
function holdImage(image, resume) {
  image[RESUME] = resume;
  watchImage(image);
}

/**
 * Only while it is in the document, or the observer would keep it alive.
 * @param {Node} image
 */
function watchImage(image) {
  observer.unobserve(image);
  if (image[RESUME] && isConnected(image)) observer.observe(image);
}

/** @param {Node} image */
function resumeImage(image) {
  const resume = image[RESUME];
  image[RESUME] = undefined;
  watchImage(image);
  resume?.();
}

module.exports = { holdImage, resumeImage, watchImage };
