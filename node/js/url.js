// https://nodejs.org/api/url.html

const { markAbsent } = require("node/absent");
const { hrefOfPath, pathOfHref } = require("node/url/file");
const { validateString } = require("node/validators");
const { parseUrl } = require("runtime/native");
const { URLSearchParams } = require("runtime/url/search-params");
const { URL, isURL } = require("runtime/url/url");
const { defineLazy } = require("runtime/webidl");

const legacy = () => require("node/url/legacy");

/** @param {any} url */
function fileURLToPath(url) {
  if (typeof url !== "string" && !isURL(url))
    throw require("node/errors").invalidArgType("path", ["string", "URL"], url);
  return pathOfHref(String(url));
}

/** @param {string} path */
function pathToFileURL(path) {
  validateString(path, "path");
  return new URL(hrefOfPath(path));
}

/**
 * @param {any} url
 * @returns {Record<string, any>}
 */
function urlToHttpOptions(url) {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const options = {
    protocol,
    hostname: hostname.replace(/^\[(.*)\]$/, "$1"),
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
  };
  const auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return Object.assign(
    Object.create(null),
    options,
    port && { port: Number(port) },
    auth !== ":" && { auth },
  );
}

/** @param {any} url */
function format(url, { auth = true, fragment = true, search = true } = {}) {
  if (!isURL(url)) return legacy().format(url);
  const copy = new URL(url.href);
  Object.assign(
    copy,
    !auth && { username: "", password: "" },
    !fragment && { hash: "" },
    !search && { search: "" },
  );
  return copy.href;
}

/** @param {string} domain */
const domainToASCII = (domain) => parseUrl(`http://${domain}`)?.hostname ?? "";

module.exports = {
  URL,
  URLSearchParams,
  domainToASCII,
  fileURLToPath,
  format,
  pathToFileURL,
  urlToHttpOptions,
};
for (const name of /** @type {const} */ (["Url", "parse", "resolve"])) {
  defineLazy(module.exports, name, () => legacy()[name], true);
}
markAbsent(module.exports, "url", ["URLPattern", "domainToUnicode", "fileURLToPathBuffer", "resolveObject"]);
