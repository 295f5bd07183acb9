// The files that style sheets refer to: other sheets, images and fonts.

const runtime = require("runtime/native");
const { provideResource, providedResource, splitRules } = require("renderer/native");
const { Uint8Array, create, exec, filter, includes, indexOf, map } = require("runtime/intrinsics");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { decodeText, loadSubresource } = require("renderer/loading/subresources");

/** @import { WholeResponse } from "runtime/native" */

const IMPORT_RULE = /^@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))/i;
/** A chain of imports ends here, even if a server makes up a new URL for every link of it. */
const MAX_IMPORT_DEPTH = 16;

/** @type {Record<string, boolean | undefined>} */
const importedUrls = create(null);

/** @param {WholeResponse} response */
function decodeSheet(response) {
  const { buffer, byteOffset, length } = response.bytes;
  const start = runtime.decode(new Uint8Array(buffer, byteOffset, length < 64 ? length : 64), "latin1");
  return decodeText(response, exec(/^@charset "([^"]*)";/, start)?.[1] ?? null);
}

/** @type {(css: string, baseUrl: string) => string[]} */
function importsOf(css, baseUrl) {
  if (indexOf(css, "@import") < 0) return [];
  const urls = map(splitRules(css), (rule) => {
    const match = exec(IMPORT_RULE, rule);
    return (match && runtime.resolveUrl(match[1] ?? match[2] ?? match[3], baseUrl)) ?? "";
  });
  return filter(urls, (url) => url !== "");
}

/**
 * Loads a sheet's imports before style asks for them, because scripts and `load` wait for them.
 * @param {string} css
 * @param {string} baseUrl
 * @param {(succeeded: boolean) => void} done Called at once if there is nothing to load.
 * @param {string[]} importers
 */
function loadImports(css, baseUrl, done, importers = []) {
  const urls = filter(importsOf(css, baseUrl), (url) => !importedUrls[url] && !includes(importers, url));
  let remaining = urls.length;
  let allSucceeded = true;
  if (remaining === 0 || importers.length === MAX_IMPORT_DEPTH) return done(true);

  /** @type {(url: string, text: string, succeeded: boolean) => void} */
  const finish = (url, text, succeeded) => {
    importedUrls[url] = true;
    provideResource(url, runtime.encodeUtf8(text));
    allSucceeded &&= succeeded;
    if (--remaining === 0) done(allSucceeded);
  };
  for (const url of urls) {
    loadSubresource(url, "style", null, (response) => {
      if (!response) return finish(url, "", false);
      const text = decodeSheet(response);
      loadImports(text, response.url, (succeeded) => finish(url, text, succeeded), [...importers, url]);
    });
  }
}

/**
 * Style does not say what kind of file it wants, so its name has to.
 * @param {string} url
 */
function destinationOf(url) {
  if (exec(/\.css([?#]|$)/i, url)) return "style";
  return exec(/\.(woff2?|[ot]tf|ttc)([?#]|$)/i, url) ? "font" : "image";
}

/** @type {Record<string, ((file: Uint8Array | undefined) => void)[] | null | undefined>} Who waits. Null once it is here. */
const requests = create(null);
let provided = 0;

/** @type {(url: string, destination?: "style" | "font" | "image") => void} */
function provideStyleResource(url, destination = destinationOf(url)) {
  if (url in requests) return;
  const waiting = (requests[url] = /** @type {((file: Uint8Array | undefined) => void)[]} */ ([]));
  const endDelay = delayLoadEvent();
  loadSubresource(url, destination, destination === "font" ? "anonymous" : null, (response) => {
    provideResource(url, response?.bytes ?? new Uint8Array(0));
    requests[url] = null;
    provided++;
    for (let i = 0; i < waiting.length; i++) waiting[i](response?.bytes);
    endDelay();
  });
}

/** @type {(url: string, done: (file: Uint8Array | undefined) => void) => void} For a font that a style sheet names. */
function whenProvided(url, done) {
  provideStyleResource(url, "font");
  if (requests[url]) requests[url].push(done);
  else done(providedResource(url));
}

module.exports = {
  decodeSheet,
  /** @param {string} url */
  isProvided: (url) => requests[url] === null,
  loadImports,
  provideStyleResource,
  providedCount: () => provided,
  whenProvided,
};
