// Between file: URLs and paths, as strings.

const { resolve } = require("node/path");
const { parseUrl } = require("runtime/native");

/** @type {(code: string, message: string, properties?: object) => Error} */
const badUrl = (code, message, properties) =>
  require("node/errors").codedError(TypeError, code, message, properties);

/** @param {string} path */
function hrefOfPath(path) {
  const absolute = resolve(path);
  const slash = path.endsWith("/") && absolute !== "/" ? "/" : "";
  return `file://${encodeURI(absolute.toWellFormed()).replace(/[?#]/g, encodeURIComponent).replaceAll("~", "%7E")}${slash}`;
}

/** @param {string} href */
function pathOfHref(href) {
  const url = parseUrl(href);
  if (!url) throw badUrl("ERR_INVALID_URL", "Invalid URL", { input: href });
  if (url.protocol !== "file:") throw badUrl("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname)
    throw badUrl("ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname)) {
    throw badUrl("ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  }
  return decodeURIComponent(url.pathname);
}

module.exports = { hrefOfPath, pathOfHref };
