// `url.parse` and related APIs, which older HTTP lessons use. Unlike URL, they take a bare path.
// https://nodejs.org/api/url.html#legacy-url-api

const { codedError, invalidArgType } = require("node/errors");
const querystring = require("node/querystring");
const { validateString } = require("node/validators");
const { parseUrl, resolveUrl } = require("runtime/native");

const SLASHED = /^(?:https?|ftp|gopher|file|wss?):$/;
const AUTHORITY = /^(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::([^/?#]*))?/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;

/** @typedef {string | null} Part */

class Url {
  /** @type {Part} */ protocol = null;
  /** @type {boolean | null} */ slashes = null;
  /** @type {Part} */ auth = null;
  /** @type {Part} */ host = null;
  /** @type {Part} */ port = null;
  /** @type {Part} */ hostname = null;
  /** @type {Part} */ hash = null;
  /** @type {Part} */ search = null;
  /** @type {Part | object} */ query = null;
  /** @type {Part} */ pathname = null;
  /** @type {Part} */ path = null;
  /** @type {Part} */ href = null;

  format() {
    return format(this);
  }

  /** @param {string} relative */
  resolve(relative) {
    return resolve(format(this), relative);
  }
}

/** @param {string} character */
const percentEncode = (character) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

/**
 * Fills in the user and the host, and returns what follows them.
 * @param {Url} url
 * @param {string} text
 */
function parseAuthority(url, text) {
  const [whole, auth, name, port] = /** @type {RegExpExecArray} */ (AUTHORITY.exec(text));
  if (port && !/^\d+$/.test(port))
    throw codedError(TypeError, "ERR_INVALID_URL", "Invalid URL", { input: text });
  const isAscii = /^[ -~]*$/.test(name);
  const hostname = isAscii ? name.toLowerCase() : (parseUrl(`http://${name}`)?.hostname ?? "");
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  url.host = port ? `${hostname}:${port}` : hostname;
  url.port = port || null;
  url.hostname = hostname.replace(/^\[(.*)\]$/, "$1");
  return text.slice(whole.length);
}

/** @param {string} input */
function parse(input, parseQuery = false, slashesDenoteHost = false) {
  validateString(input, "url");
  const url = new Url();
  let rest = input.trim().replace(/^[^?#]*/, (head) => head.replaceAll("\\", "/"));
  url.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length);
  const isSlashed = SLASHED.test(url.protocol ?? "");
  if (rest.startsWith("//") && (url.protocol || slashesDenoteHost)) {
    url.slashes = true;
    rest = parseAuthority(url, rest.slice(2));
  } else if (url.protocol && !isSlashed && url.protocol !== "javascript:") {
    rest = parseAuthority(url, rest);
  }
  const [, pathname, search, hash] =
    /^([^?#]*)(\?[^#]*)?(#[^]*)?/.exec(rest.replace(UNSAFE, percentEncode)) ?? [];
  url.hash = hash ?? null;
  url.search = search ?? null;
  url.query = parseQuery ? querystring.parse(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (isSlashed && url.hostname ? "/" : null);
  url.path = (url.pathname ?? "") + (search ?? "") || null;
  url.href = format(url);
  return url;
}

/**
 * @param {any} url
 * @returns {string}
 */
function format(url) {
  if (typeof url === "string") return format(parse(url));
  if (typeof url !== "object" || url === null) throw invalidArgType("urlObject", ["Object", "string"], url);
  /** @type {(prefix: string, part?: Part) => string} */
  const prefixed = (prefix, part) => (!part || part.startsWith(prefix) ? (part ?? "") : prefix + part);
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
  const hostname = url.hostname?.includes(":") ? `[${url.hostname}]` : url.hostname;
  let host = url.host || (hostname ? hostname + (url.port ? `:${url.port}` : "") : "");
  if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@${host}`;
  let pathname = (url.pathname ?? "").replace(/[#?]/g, percentEncode);
  if (url.slashes || (SLASHED.test(protocol) && (host || protocol === "file:"))) {
    host = `//${host}`;
    pathname = prefixed("/", pathname);
  }
  const search = url.search || (typeof url.query === "object" ? querystring.stringify(url.query) : "");
  return protocol + host + pathname + prefixed("?", search).replaceAll("#", "%23") + prefixed("#", url.hash);
}

/** @type {(from: string, to: string) => string} */
function resolve(from, to) {
  const absolute = resolveUrl(to, from) ?? resolveUrl(to);
  if (absolute) return absolute;
  // URL needs a base, so resolve against a dummy one and then remove it.
  const root = "relative://root";
  const resolved = (resolveUrl(to, resolveUrl(from, `${root}/`)) ?? to)
    .replace(root, "")
    .replace(/^relative:/, "");
  return from.startsWith("/") || to.startsWith("/") ? resolved : resolved.slice(1);
}

module.exports = { Url, format, parse, resolve };
