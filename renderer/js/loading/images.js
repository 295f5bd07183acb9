// Loading the image of an <img>. Only `src` counts: `srcset` and <picture> choose nothing.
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
 * @property {"loading" | "available" | "broken"} state
 * @property {Size | undefined} size
 * @property {(() => void)[]} onSettled Called when it has loaded, failed or been replaced.
 */

const REQUEST = /** @type {any} */ (privateSymbol("image request"));

/** @type {Record<string, Size | undefined>} The "list of available images". */
const available = create(null);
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

/** @param {Node} image */
function updateImageData(image) {
  if (native.documentOf(image) !== native.mainDocument()) return;
  const src = native.getAttribute(image, "src");
  const url = (src && resolveUrl(src)) ?? "";
  const size = available[url];
  const replaced = image[REQUEST];
  /** @type {ImageRequest} */
  const request = { url, size, state: size ? "available" : url ? "loading" : "broken", onSettled: [] };
  image[REQUEST] = request;
  notifySettled(replaced);
  if (src === null) return;

  const isLazy = native.matches(image, "[loading=lazy i]");
  const endDelay = isLazy ? undefined : delayLoadEvent();
  const finish = (/** @type {Size | undefined} */ loadedSize) => {
    if (image[REQUEST] === request) {
      request.size = loadedSize;
      request.state = loadedSize ? "available" : "broken";
      fireEvent(image, loadedSize ? "load" : "error");
      notifySettled(request);
    }
    endDelay?.();
  };
  // The script that set `src` may go on to set `crossOrigin`, or another `src`.
  queueMicrotask(() => {
    if (image[REQUEST] !== request) endDelay?.();
    else if (request.state === "loading") fetchImage(url, native.getAttribute(image, "crossorigin"), finish);
    else queueTask("dom-manipulation", size ? "image load event" : "image error event", () => finish(size));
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

module.exports = { noticeImage, updateImageData };
