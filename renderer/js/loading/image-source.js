// Choosing an image's URL from `srcset`, `sizes` and the <source> elements of a <picture>.
// https://html.spec.whatwg.org/multipage/images.html#selecting-an-image-source

const native = require("renderer/native");
const { exec, find, push, sort, trim } = require("runtime/intrinsics");
const { isHtmlElement } = require("renderer/dom/names");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/** @typedef {{ src: string, density: number }} Candidate */

/** A URL may hold commas, though not at its end. */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+|\s*([^,]*))/g;
const DESCRIPTOR = /^(?:(\d+)w(?:\s+\d+h)?|(\d*\.?\d+)x)?$/;
/** A media condition, then a length or a function of lengths. */
const SIZE = /\s*([^,]*?)\s*((?:calc|min|max|clamp)\((?:[^()]|\([^()]*\))*\)|[\d.]+[a-z]*)\s*(?:,|$)/gi;
const DRAWABLE_TYPE = /^\s*(image\/(png|jpe?g|gif|webp|svg\+xml)\s*(;|$)|$)/i;

/**
 * Only media queries can evaluate a length with no element, so this searches with them.
 * @type {(length: string) => number}
 */
function pixelsIn(length) {
  let low = 0;
  for (let step = 1 << 14; step >= 1; step /= 2) {
    if (native.matchMedia(`(max-width: calc(100vw + ${length} - ${low + step}px))`)[1]) low += step;
  }
  return low;
}

/** @type {(element: Node) => number} How wide the image will be, as its `sizes` tells. */
function sourceSizeOf(element) {
  const sizes = native.getAttribute(element, "sizes") ?? "";
  SIZE.lastIndex = 0;
  for (let match; (match = exec(SIZE, sizes));) {
    if (match[1] === "" || native.matchMedia(match[1])[1]) return pixelsIn(match[2]);
  }
  return state.width;
}

/** @type {(element: Node, src: string | null) => Candidate | undefined} */
function bestCandidateOf(element, src) {
  const srcset = native.getAttribute(element, "srcset") ?? "";
  /** @type {Candidate[]} */
  const candidates = [];
  let size;
  for (let match; (match = exec(CANDIDATE, srcset));) {
    const descriptor = exec(DESCRIPTOR, trim(match[2] ?? ""));
    if (!descriptor) continue;
    const { 1: width, 2: density = 1 } = descriptor;
    push(candidates, {
      src: match[1],
      density: width ? +width / (size ??= sourceSizeOf(element)) : +density,
    });
  }
  if (src && size === undefined) push(candidates, { src, density: 1 });
  sort(candidates, (a, b) => a.density - b.density);
  // The smallest that is sharp enough.
  return find(candidates, ({ density }) => density >= state.pixelRatio) ?? candidates[candidates.length - 1];
}

/** @param {Node} source */
function applies(source) {
  const media = native.getAttribute(source, "media");
  return (
    (!media || native.matchMedia(media)[1]) && exec(DRAWABLE_TYPE, native.getAttribute(source, "type") ?? "")
  );
}

/** @type {(image: Node) => Candidate | undefined} */
function selectImageSource(image) {
  const parent = native.parent(image);
  const siblings = isHtmlElement(parent, "picture") ? native.children(parent, true) : [image];
  for (let i = 0; siblings[i] !== image; i++) {
    const candidate =
      isHtmlElement(siblings[i], "source") && applies(siblings[i]) && bestCandidateOf(siblings[i], null);
    if (candidate) return candidate;
  }
  return bestCandidateOf(image, native.getAttribute(image, "src"));
}

module.exports = { selectImageSource };
