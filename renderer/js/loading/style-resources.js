// The files that style sheets refer to: other sheets, images and fonts.

const runtime = require("runtime/native");
const { provideResource, splitRules } = require("renderer/native");
const { Map, Uint8Array } = require("runtime/intrinsics");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { decodeText, loadSubresource } = require("renderer/loading/subresources");

/** @import { WholeResponse } from "runtime/native" */

const IMPORT_RULE = /^@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))/i;
/** A chain of imports ends here, even if a server makes up a new URL for every link of it. */
const MAX_IMPORT_DEPTH = 16;

/** @type {Map<string, Uint8Array>} Imported sheets, in UTF-8. */
const importedSheets = new Map();

/** @param {WholeResponse} response */
function decodeSheet(response) {
  const start = runtime.decode(response.bytes.subarray(0, 64), "latin1");
  return decodeText(response, /^@charset "([^"]*)";/.exec(start)?.[1] ?? null);
}

/** @type {(css: string, baseUrl: string) => string[]} */
function importsOf(css, baseUrl) {
  if (!css.includes("@import")) return [];
  return splitRules(css).flatMap((rule) => {
    const match = IMPORT_RULE.exec(rule.trimStart());
    return (match && runtime.resolveUrl(match[1] ?? match[2] ?? match[3], baseUrl)) ?? [];
  });
}

/**
 * Loads a sheet's imports before style asks for them, because scripts and `load` wait for them.
 * @param {string} css
 * @param {string} baseUrl
 * @param {(succeeded: boolean) => void} done Called at once if there is nothing to load.
 * @param {string[]} importers
 */
function loadImports(css, baseUrl, done, importers = []) {
  const urls = importsOf(css, baseUrl).filter((url) => !importedSheets.has(url) && !importers.includes(url));
  let remaining = urls.length;
  let allSucceeded = true;
  if (remaining === 0 || importers.length === MAX_IMPORT_DEPTH) return done(true);

  /** @type {(url: string, text: string, succeeded: boolean) => void} */
  const finish = (url, text, succeeded) => {
    const bytes = runtime.encodeUtf8(text);
    importedSheets.set(url, bytes);
    provideResource(url, bytes);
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
  if (/\.css([?#]|$)/i.test(url)) return "style";
  return /\.(woff2?|[ot]tf|ttc)([?#]|$)/i.test(url) ? "font" : "image";
}

/** @param {string} url */
function provideStyleResource(url) {
  const imported = importedSheets.get(url);
  if (imported) return provideResource(url, imported);
  const destination = destinationOf(url);
  const endDelay = delayLoadEvent();
  loadSubresource(url, destination, destination === "font" ? "anonymous" : null, (response) => {
    provideResource(url, response?.bytes ?? new Uint8Array(0));
    endDelay();
  });
}

module.exports = { decodeSheet, loadImports, provideStyleResource };
