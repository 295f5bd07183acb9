// https://url.spec.whatwg.org/#url-class

const { parseUrl, scope, setUrlPart } = require("runtime/native");
const { Object, TypeError, defineProperty } = require("runtime/intrinsics");
const { defineInterface, failedTo, isObject, requireArguments } = require("runtime/webidl");
const { DESCRIBE } = require("runtime/inspect/slots");
const { createLinkedParams, replaceParams } = require("runtime/url/search-params");

/** @import { UrlPart } from "runtime/native" */
/** @import { URLSearchParams } from "runtime/url/search-params" */

/** @type {(url: unknown, base: unknown) => Record<UrlPart, string> | undefined} */
const parse = (url, base) => parseUrl(`${url}`, base === undefined ? undefined : `${base}`);

/** @type {(input: string, context: string) => Error} */
function invalidUrl(input, context) {
  if (scope !== "node") return new TypeError(`${context}: Invalid URL`);
  return Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input });
}

/** @type {(value: unknown) => value is URL} */
let isURL;

class URL {
  #parts;
  /** @type {URLSearchParams | undefined} */
  #searchParams;

  /**
   * @param {unknown} url
   * @param {unknown} base
   */
  constructor(url, base = undefined) {
    requireArguments(arguments.length, 1, "URL");
    const input = `${url}`;
    const parts = parse(input, base);
    if (!parts) throw invalidUrl(input, failedTo("URL"));
    this.#parts = parts;
  }

  /**
   * @param {unknown} url
   * @param {unknown} base
   */
  static parse(url, base = undefined) {
    requireArguments(arguments.length, 1, "URL.parse");
    const parts = parse(url, base);
    if (!parts) return null;
    const result = new URL("about:blank");
    result.#parts = parts;
    return result;
  }

  /**
   * @param {unknown} url
   * @param {unknown} base
   */
  static canParse(url, base = undefined) {
    requireArguments(arguments.length, 1, "URL.canParse");
    return parse(url, base) !== undefined;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    return require("runtime/files/blob-url").createObjectURL(blob);
  }

  /** @param {string} url */
  static revokeObjectURL(url) {
    requireArguments(arguments.length, 1, "URL.revokeObjectURL");
    require("runtime/files/blob-url").revokeObjectURL(url);
  }

  get href() {
    return this.#parts.href;
  }
  set href(value) {
    const input = `${value}`;
    const parts = parseUrl(input);
    if (!parts) throw invalidUrl(input, "Failed to set the 'href' property on 'URL'");
    this.#parts = parts;
    if (this.#searchParams) replaceParams(this.#searchParams, parts.search);
  }

  get origin() {
    return this.#parts.origin;
  }

  get searchParams() {
    return (this.#searchParams ??= createLinkedParams(this.#parts.search, (query) => {
      this.#parts = setUrlPart(this.#parts.href, "search", query);
    }));
  }

  toString() {
    return this.#parts.href;
  }

  toJSON() {
    return this.#parts.href;
  }

  static {
    isURL = (value) => isObject(value) && #parts in value;

    /** @type {UrlPart[]} */
    const settable = [
      "protocol",
      "username",
      "password",
      "host",
      "hostname",
      "port",
      "pathname",
      "search",
      "hash",
    ];
    for (const part of settable) {
      defineProperty(this.prototype, part, {
        /** @this {URL} */
        get() {
          return this.#parts[part];
        },
        /** @this {URL} */
        set(value) {
          const text = `${value}`;
          this.#parts = setUrlPart(this.#parts.href, part, text);
          if (part === "search" && this.#searchParams) replaceParams(this.#searchParams, this.#parts.search);
        },
        configurable: true,
      });
    }
  }
}
defineInterface(URL);

/** In the order of the URL's own text. */
const SHOWN = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "searchParams",
  "hash",
];

/** @type {any} */ (URL.prototype)[DESCRIBE] = function () {
  /** @type {Record<string, unknown>} */
  const parts = {};
  for (const name of SHOWN) parts[name] = this[name];
  return parts;
};

module.exports = { URL, isURL };
