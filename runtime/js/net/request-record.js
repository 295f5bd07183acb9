// A request as `fetch` and `new Request` build it from their arguments.
// https://fetch.spec.whatwg.org/#dom-request

const { origin, parseUrl, resolveUrl, scope } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { TypeError, exec } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { failedTo, toByteString, toDictionary, toEnum } = require("runtime/webidl");

/**
 * @typedef {object} RequestRecord
 * @property {string} url
 * @property {string} method
 * @property {import("runtime/net/header-list").HeaderList} headers
 * @property {import("runtime/net/body").Body | null} body
 * @property {"cors" | "no-cors" | "same-origin"} mode
 * @property {"omit" | "same-origin" | "include"} credentials
 * @property {"follow" | "error" | "manual"} redirect
 * @property {string} cache There is no HTTP cache, so every mode goes to the network.
 * @property {string} referrer
 * @property {string} referrerPolicy
 * @property {boolean} keepalive
 * @property {any} signal Follows the page's signal. Null until there is a need for one.
 * @property {object | null} headersObject
 */

/** @type {Brand<RequestRecord>} */
const requests = new Brand("Request");

const CACHE_MODES = ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"];
const CREDENTIALS_MODES = /** @type {const} */ (["omit", "same-origin", "include"]);
const MODES = /** @type {const} */ (["cors", "no-cors", "same-origin"]);
const REDIRECT_MODES = /** @type {const} */ (["follow", "error", "manual"]);
const REFERRER_POLICIES = [
  "",
  "no-referrer",
  "no-referrer-when-downgrade",
  "same-origin",
  "origin",
  "strict-origin",
  "origin-when-cross-origin",
  "strict-origin-when-cross-origin",
  "unsafe-url",
];
const URL_WITH_CREDENTIALS = /^[^:]+:\/\/[^/?#]*@/;

/** @type {(where: string, why: string) => TypeError} */
const refusal = (where, why) => new TypeError(scope === "node" ? why : `${failedTo(where)}: ${why}`);

/** @type {(input: string, where: string) => string} */
function toUrl(input, where) {
  const url = resolveUrl(input, settings.baseUrl());
  if (url === undefined) throw refusal(where, `Failed to parse URL from ${input}`);
  if (exec(URL_WITH_CREDENTIALS, url)) {
    throw refusal(where, `Request cannot be constructed from a URL that includes credentials: ${input}`);
  }
  return url;
}

/** @type {(value: unknown, where: string) => string} */
function toMethod(value, where) {
  const { isForbiddenMethod, isToken, normalizeMethod } = require("runtime/net/http-syntax");
  const method = toByteString(value, where);
  if (!isToken(method)) throw refusal(where, `'${method}' is not a valid HTTP method.`);
  if (isForbiddenMethod(method)) throw refusal(where, `'${method}' HTTP method is unsupported.`);
  return normalizeMethod(method);
}

/** @type {(text: string, where: string) => string} */
function toReferrer(text, where) {
  if (text === "") return "";
  const url = parseUrl(text, settings.baseUrl());
  if (!url) throw refusal(where, `Referrer '${text}' is not a valid URL.`);
  return scope === "node" || url.origin === origin() ? url.href : "about:client";
}

/** @param {RequestRecord} request */
const guardOf = (request) => (request.mode === "no-cors" ? "request-no-cors" : "request");

/** @type {(request: RequestRecord, init: Record<string, any>, where: string) => void} */
function applyInit(request, init, where) {
  const { body, cache, credentials, duplex, headers, keepalive, method, mode } = init;
  const { redirect, referrer, referrerPolicy, signal } = init;
  if (cache !== undefined) request.cache = toEnum(cache, CACHE_MODES, where);
  if (credentials !== undefined) request.credentials = toEnum(credentials, CREDENTIALS_MODES, where);
  if (duplex !== undefined) toEnum(duplex, ["half"], where);
  if (keepalive !== undefined) request.keepalive = !!keepalive;
  if (method !== undefined) request.method = toMethod(method, where);
  if (mode !== undefined) request.mode = toEnum(mode, MODES, where);
  if (redirect !== undefined) request.redirect = toEnum(redirect, REDIRECT_MODES, where);
  if (referrer !== undefined) request.referrer = toReferrer(`${referrer}`, where);
  if (referrerPolicy !== undefined) request.referrerPolicy = toEnum(referrerPolicy, REFERRER_POLICIES, where);
  if (signal !== undefined) {
    if (signal !== null && !require("runtime/abort").isAbortSignal(signal)) {
      throw refusal(where, "'signal' is not of type 'AbortSignal'.");
    }
    request.signal = signal;
  }

  if (request.cache === "only-if-cached" && request.mode !== "same-origin") {
    throw refusal(where, "'only-if-cached' can be set only with 'same-origin' mode");
  }
  if (request.mode === "no-cors" && !exec(/^(?:GET|HEAD|POST)$/, request.method)) {
    throw refusal(where, `'${request.method}' is unsupported in no-cors mode.`);
  }
  if (headers !== undefined || request.headers.length > 0) {
    const { guardedCopy, toHeaderList } = require("runtime/net/headers");
    const given = headers === undefined ? request.headers : toHeaderList(headers, where);
    request.headers = guardedCopy(given, guardOf(request));
  }
  const hasBody = body !== undefined && body !== null;
  if ((hasBody || request.body) && (request.method === "GET" || request.method === "HEAD")) {
    throw refusal(where, "Request with GET/HEAD method cannot have body.");
  }
  if (hasBody) setBody(request, body, duplex, where);
}

/** @type {(request: RequestRecord, value: unknown, duplex: unknown, where: string) => void} */
function setBody(request, value, duplex, where) {
  const { extractBody, isStreamed } = require("runtime/net/extract-body");
  if (isStreamed(value) && (duplex === undefined || request.keepalive)) {
    throw refusal(where, "A request with a streaming body needs `duplex: 'half'`, and cannot be keepalive.");
  }
  const { body, type } = extractBody(value, where);
  request.body = body;
  if (type && require("runtime/net/header-list").getHeader(request.headers, "content-type") === null) {
    require("runtime/net/headers").appendHeader(request.headers, guardOf(request), "content-type", type);
  }
}

/** @type {(request: RequestRecord) => RequestRecord} */
const copyRequest = (request) => ({ ...request, headers: [...request.headers], headersObject: null });

/** @type {(signal: any) => any} */
const follow = (signal) => signal && require("runtime/abort").createDependentSignal([signal]);

/** @type {(input: unknown, init: unknown, where: string) => RequestRecord} */
function createRequest(input, init, where) {
  const original = requests.find(input);
  /** @type {RequestRecord} */
  const request = original
    ? copyRequest(original)
    : {
        url: toUrl(`${input}`, where),
        method: "GET",
        headers: [],
        body: null,
        mode: "cors",
        credentials: "same-origin",
        redirect: "follow",
        cache: "default",
        referrer: "about:client",
        referrerPolicy: "",
        keepalive: false,
        signal: null,
        headersObject: null,
      };
  if (init !== undefined) applyInit(request, toDictionary(init, where), where);
  request.signal = follow(request.signal);
  if (request.body && request.body === original?.body) {
    if (request.body.isUsed || request.body.isLocked) {
      throw refusal(where, "Cannot construct a Request with a Request object that has already been used.");
    }
    request.body = request.body.transfer();
  }
  return request;
}

module.exports = { copyRequest, createRequest, follow, guardOf, requests };
