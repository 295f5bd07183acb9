// https://fetch.spec.whatwg.org/#response-class

const { resolveUrl } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { RangeError, TypeError, exec, indexOf, slice, stringifyJson } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { defineInterface, failedTo, requireArguments, toByteString, toDictionary } = require("runtime/webidl");
const { includeBody, requireUsableBody } = require("runtime/net/body-mixin");

/**
 * @typedef {object} ResponseRecord
 * @property {string} type
 * @property {string} url
 * @property {boolean} redirected
 * @property {number} status
 * @property {string} statusText
 * @property {import("runtime/net/header-list").HeaderList} headers
 * @property {"response" | "immutable"} guard
 * @property {import("runtime/net/body").Body | null} body
 * @property {object | null} headersObject
 */

/** @type {Brand<ResponseRecord>} */
const brand = new Brand("Response");

/** @type {(status: number) => boolean} */
const isNullBodyStatus = (status) => status === 101 || status === 204 || status === 205 || status === 304;

/** @type {(status: number) => boolean} */
const isRedirectStatus = (status) => (status >= 301 && status <= 303) || status === 307 || status === 308;

/** @type {(fields: Partial<ResponseRecord>) => ResponseRecord} */
const createRecord = (fields) => ({
  type: "default",
  url: "",
  redirected: false,
  status: 200,
  statusText: "",
  headers: [],
  guard: "immutable",
  body: null,
  headersObject: null,
  ...fields,
});

/**
 * https://fetch.spec.whatwg.org/#initialize-a-response
 * @type {(content: unknown, init: unknown, where: string, contentType?: string) => ResponseRecord}
 */
function initializeResponse(content, init, where, contentType) {
  const { headers, status = 200, statusText = "" } = toDictionary(init, where);
  const response = createRecord({
    status: status & 0xffff,
    statusText: toByteString(statusText, where),
    guard: "response",
  });
  if (response.status < 200 || response.status > 599) {
    throw new RangeError(
      `${failedTo(where)}: The status provided (${response.status}) is outside the range [200, 599].`,
    );
  }
  if (exec(/[^\t\x20-\x7e\x80-\xff]/, response.statusText))
    throw new TypeError(`${failedTo(where)}: Invalid statusText`);
  if (headers !== undefined) {
    const { guardedCopy, toHeaderList } = require("runtime/net/headers");
    response.headers = guardedCopy(toHeaderList(headers, where), "response");
  }
  if (content === null) return response;

  const { body, type } = require("runtime/net/extract-body").extractBody(content, where);
  if (isNullBodyStatus(response.status)) {
    throw new TypeError(`${failedTo(where)}: Response with null body status cannot have body`);
  }
  response.body = body;
  if (type && require("runtime/net/header-list").getHeader(response.headers, "content-type") === null) {
    response.headers[response.headers.length] = ["content-type", contentType ?? type];
  }
  return response;
}

class Response {
  constructor(body = null, init = undefined) {
    brand.attach(this, initializeResponse(body, init, "Response"));
  }

  /** @returns {Response} */
  static error() {
    return brand.wrap(Response.prototype, createRecord({ type: "error", status: 0 }));
  }

  /** @type {(url: string, status?: number) => Response} */
  static redirect(url, status = 302) {
    const where = "Response.redirect";
    requireArguments(arguments.length, 1, where);
    const location = resolveUrl(`${url}`, settings.baseUrl());
    const code = status & 0xffff;
    if (location === undefined) throw new TypeError(`${failedTo(where)}: Failed to parse URL from ${url}`);
    if (!isRedirectStatus(code))
      throw new RangeError(`${failedTo(where)}: ${code} is not a redirect status.`);
    return brand.wrap(Response.prototype, createRecord({ status: code, headers: [["location", location]] }));
  }

  /** @type {(data: unknown, init?: unknown) => Response} */
  static json(data, init = undefined) {
    const text = stringifyJson(data);
    if (text === undefined)
      throw new TypeError(`${failedTo("Response.json")}: The data is not JSON serializable`);
    return brand.wrap(
      Response.prototype,
      initializeResponse(text, init, "Response.json", "application/json"),
    );
  }

  get type() {
    return brand.of(this).type;
  }
  get url() {
    const { url } = brand.of(this);
    const fragment = indexOf(url, "#");
    return fragment < 0 ? url : slice(url, 0, fragment);
  }
  get redirected() {
    return brand.of(this).redirected;
  }
  get status() {
    return brand.of(this).status;
  }
  get ok() {
    const { status } = brand.of(this);
    return status >= 200 && status <= 299;
  }
  get statusText() {
    return brand.of(this).statusText;
  }
  get headers() {
    const response = brand.of(this);
    return (response.headersObject ??= require("runtime/net/headers").wrapHeaders(
      response.headers,
      response.guard,
    ));
  }

  /** @returns {Response} */
  clone() {
    const response = brand.of(this);
    requireUsableBody(response, "Response.clone");
    const body = response.body && response.body.clone();
    return brand.wrap(Response.prototype, {
      ...response,
      headers: [...response.headers],
      headersObject: null,
      body,
    });
  }
}
includeBody(Response, brand);
defineInterface(Response);

/** @type {(head: import("runtime/native").ResponseHead, body: ResponseRecord["body"]) => Response} */
const responseFromNetwork = ({ type, url, redirected, status, statusText, headers }, body) =>
  brand.wrap(Response.prototype, {
    type,
    url: type === "opaque" ? "" : url,
    redirected: redirected && type !== "opaque",
    status,
    statusText,
    headers,
    guard: "immutable",
    body,
    headersObject: null,
  });

module.exports = { Response, isNullBodyStatus, responseFromNetwork };
