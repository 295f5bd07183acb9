// Loading the image of an <img>.
// https://html.spec.whatwg.org/multipage/images.html#updating-the-image-data

const { privateSymbol, queueTask } = require("runtime/native");
const native = require("renderer/native");
const { create, push, queueMicrotask, shift } = require("runtime/intrinsics");
const { fireEvent } = require("runtime/events/dispatch");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { loadSubresource, reportFailure } = require("renderer/loading/subresources");
const { resolveUrl } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/** @typedef {[width: number, height: number]} Size */

/**
 * @typedef {object} ImageRequest
 * @property {string} url
 * @property {number} density
 * @property {boolean} [isHeld] Whether it has had to wait for the viewport.
 * @property {"loading" | "available" | "broken"} state
 * @property {Size | undefined} size
 * @property {(() => void)[]} onSettled Called when it has loaded, failed or been replaced.
 */

const REQUEST = /** @type {any} */ (privateSymbol("image request"));
/** In pixels. An empty `alt` marks an image as decoration, and then it takes no room. */
const BROKEN_IMAGE_SIDE = "16";

/** @type {Record<string, Size | undefined>} The "list of available images". */
const available = create(null);
/** @type {Record<string, boolean | undefined>} Whether each came from another origin, without CORS. */
const opaque = create(null);
/** @type {Record<string, ((size: Size | undefined) => void)[]>} Elements with the same URL share a fetch. */
const inFlight = create(null);

/** @type {(url: string, crossOrigin: string | null, done: (size: Size | undefined) => void) => void} */
function fetchImage(url, crossOrigin, done) {
  const waiting = (inFlight[url] ??= []);
  if (push(waiting, done) > 1) return;
  loadSubresource(url, "image", crossOrigin, (response) => {
    const size = response ? native.imageSize(response.bytes) : undefined;
    if (response && size) {
      available[url] = size;
      opaque[url] = response.type === "opaque";
      native.provideResource(url, response.bytes);
    } else if (response) {
      reportFailure(url, "image", "it is not in a format that can be drawn");
    }
    delete inFlight[url];
    for (const steps of waiting) steps(size);
  });
}

/** @param {ImageRequest | undefined} request */
function notifySettled(request) {
  while (request?.onSettled.length) shift(request.onSettled)?.();
}

const lazyImages = () => require("renderer/loading/lazy-images");

/** @param {Node} image */
const isLazy = (image) => native.matches(image, "[loading=lazy i]");

/** @type {(image: Node) => { src: string | null, density: number }} */
function sourceOf(image) {
  const chosen =
    native.matches(image, "[srcset], picture > *") &&
    require("renderer/loading/image-source").selectImageSource(image);
  return chosen || { src: native.getAttribute(image, "src"), density: 1 };
}

/**
 * `gui` draws `src` by itself, and is told of any other choice.
 * @type {(image: Node, request: ImageRequest) => void}
 */
function show(image, { url, size, density, state }) {
  const src = native.getAttribute(image, "src");
  if (state === "broken" && (native.getAttribute(image, "alt") ?? src))
    native.setImageSource(image, BROKEN_IMAGE_SIDE, "");
  else if (size && (density !== 1 || !src || resolveUrl(src) !== url))
    native.setImageSource(image, `${size[0] / density}`, url);
  else native.setImageSource(image, null);
}

/** @param {Node} image */
function updateImageData(image) {
  if (native.documentOf(image) !== native.mainDocument()) return;
  const { src, density } = sourceOf(image);
  const url = (src && resolveUrl(src)) ?? "";
  const size = available[url];
  const replaced = image[REQUEST];
  /** @type {ImageRequest} */
  const request = {
    url,
    density,
    size,
    state: size ? "available" : url ? "loading" : "broken",
    onSettled: [],
  };
  image[REQUEST] = request;
  notifySettled(replaced);
  if (src === null) return show(image, request);

  const endDelay = isLazy(image) ? undefined : delayLoadEvent();
  const finish = (/** @type {Size | undefined} */ loadedSize) => {
    if (image[REQUEST] === request) {
      request.size = loadedSize;
      request.state = loadedSize ? "available" : "broken";
      show(image, request);
      fireEvent(image, loadedSize ? "load" : "error");
      notifySettled(request);
    }
    endDelay?.();
  };
  const fetchUnlessReplaced = () =>
    image[REQUEST] === request && fetchImage(url, native.getAttribute(image, "crossorigin"), finish);
  // The script that set `src` may go on to set `crossOrigin`, `loading`, or another `src`.
  queueMicrotask(() => {
    if (image[REQUEST] !== request) {
      endDelay?.();
    } else if (request.state !== "loading") {
      queueTask("dom-manipulation", size ? "image-load" : "image-error", () => finish(size));
    } else if (isLazy(image)) {
      endDelay?.();
      request.isHeld = true;
      lazyImages().holdImage(image, fetchUnlessReplaced);
    } else {
      fetchUnlessReplaced();
    }
  });
}

/**
 * The request of an image, started now if the parser or a clone gave it its `src`.
 * @type {(image: Node) => ImageRequest | undefined}
 */
function noticeImage(image) {
  if (!image[REQUEST]) updateImageData(image);
  return image[REQUEST];
}

/** @param {Node} image One that has entered or left a parent, which may be a `<picture>`. */
function imageMoved(image) {
  const request = noticeImage(image);
  if (request?.isHeld) lazyImages().watchImage(image);
  const src = request && native.matches(image, "picture > *") && sourceOf(image).src;
  if (src && resolveUrl(src) !== request.url) updateImageData(image);
}

/** @type {(image: Node, name: string) => void} */
function imageAttributeChanged(image, name) {
  if (name === "src" || name === "srcset" || name === "sizes") updateImageData(image);
  else if (name === "loading" && image[REQUEST]?.isHeld && !isLazy(image)) lazyImages().resumeImage(image);
}

/** @param {Node | null} parent That of a `<source>` that came, went or changed. */
function sourcesChanged(parent) {
  const images = parent ? native.querySelectorAll(parent, "picture > img") : [];
  for (let i = 0; i < images.length; i++) imageMoved(images[i]);
}

/** @param {string} url */
const isOpaqueImage = (url) => opaque[url] === true;

module.exports = { imageAttributeChanged, imageMoved, isOpaqueImage, noticeImage, sourcesChanged };
