// Fetches the scripts, styles, images and fonts that a document refers to, and says why one fails.

const native = require("runtime/native");
const { isQuirksMode, mainDocument } = require("renderer/native");
const { create, exec, find, toLowerCase, trim } = require("runtime/intrinsics");
const { mimeTypeOf } = require("runtime/net/mime-type");
const { urlForDisplay } = require("runtime/url/for-display");
const { print } = require("runtime/console/browser-messages");
const { state } = require("renderer/window/document-state");

/** @import { Failure, WholeResponse } from "runtime/native" */

/** @typedef {"script" | "style" | "image" | "font"} Destination */
/** @typedef {{ result?: WholeResponse | Failure, claim?: (result: WholeResponse | Failure) => void }} Preload */

/** @type {Record<string, Preload | undefined>} Requests made ahead of need. Each serves one element. */
const preloads = create(null);

/** @type {(url: string, destination: Destination, crossOrigin: string | null) => native.RequestInit} */
function requestFor(url, destination, crossOrigin) {
  if (crossOrigin === null) return { url, destination, mode: "no-cors", credentials: "include" };
  const credentials = toLowerCase(crossOrigin) === "use-credentials" ? "include" : "same-origin";
  return { url, destination, mode: "cors", credentials };
}

/** @type {(request: native.RequestInit) => string} */
const keyOf = ({ url, destination, mode, credentials }) => `${destination} ${mode} ${credentials} ${url}`;

/** @type {(response: WholeResponse, name: string) => string} */
const headerOf = (response, name) => find(response.headers, (header) => header[0] === name)?.[1] ?? "";

/**
 * The browser process has already enforced `nosniff`, but has not seen `data:` and `blob:` responses.
 * @type {(response: WholeResponse, destination: Destination) => boolean}
 */
function hasUsableType(response, destination) {
  const type = mimeTypeOf(response.headers)?.essence ?? "";
  if (destination === "script") return !exec(/^(audio\/|image\/|video\/|text\/csv$)/, type);
  if (destination !== "style" || type === "text/css") return true;
  if (response.type === "opaque" && exec(/^file:/, response.url)) return false;
  return type === "" || (response.type === "basic" && isQuirksMode(mainDocument()));
}

/** @type {(result: WholeResponse | Failure, destination: Destination) => string | undefined} */
function causeOfFailure(result, destination) {
  if (result.error !== undefined) return result.error;
  // An opaque response may hide its status as 0.
  if (result.status >= 300) return trim(`the server answered ${result.status} ${result.statusText}`);
  if (!hasUsableType(result, destination)) return `its MIME type is '${headerOf(result, "content-type")}'`;
  return undefined;
}

/** @type {(url: string, destination: Destination, cause: string) => void} */
function reportFailure(url, destination, cause) {
  print("error", `Failed to load the ${destination} ${urlForDisplay(url)}: ${cause}`);
}

/**
 * @param {string} url
 * @param {Destination} destination
 * @param {string | null} crossOrigin The element's attribute.
 * @param {(response: WholeResponse | null) => void} done Runs in a later task, with null for a failure.
 */
function loadSubresource(url, destination, crossOrigin, done) {
  const deliver = (/** @type {WholeResponse | Failure} */ result) => {
    const cause = causeOfFailure(result, destination);
    if (cause !== undefined) reportFailure(url, destination, cause);
    done(cause === undefined ? /** @type {WholeResponse} */ (result) : null);
  };
  const request = requestFor(url, destination, crossOrigin);
  const preloaded = preloads[keyOf(request)];
  delete preloads[keyOf(request)];
  const result = preloaded?.result;
  if (result) native.queueTask("networking", ["preloaded", destination], () => deliver(result));
  else if (preloaded) preloaded.claim = deliver;
  else native.load(request, deliver);
}

/**
 * Starts a request that `loadSubresource` will probably ask for.
 * @param {string} url
 * @param {Destination} destination
 * @param {string | null} crossOrigin
 * @param {(succeeded: boolean) => void} [done]
 */
function preload(url, destination, crossOrigin, done) {
  const request = requestFor(url, destination, crossOrigin);
  if (preloads[keyOf(request)] && !done) return;
  /** @type {Preload} */
  const preloaded = {};
  preloads[keyOf(request)] = preloaded;
  native.load(request, (result) => {
    preloaded.result = result;
    done?.(causeOfFailure(result, destination) === undefined);
    preloaded.claim?.(result);
  });
}

/**
 * A BOM wins, then the response's charset, then `label`, and last the document's encoding.
 * @type {(response: WholeResponse, label: string | null) => string}
 */
function decodeText(response, label) {
  const charset = mimeTypeOf(response.headers)?.parameters.charset;
  const encoding = native.encodingName(charset ?? "") ?? native.encodingName(label ?? "");
  return native.decode(response.bytes, encoding ?? state.characterSet);
}

module.exports = { decodeText, loadSubresource, preload, reportFailure };
