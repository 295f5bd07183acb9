// https://fetch.spec.whatwg.org/#headers-class

const { parseMimeType, scope } = require("runtime/native");
const { Brand } = require("runtime/brand");
const {
  TypeError,
  exec,
  getOwnPropertyDescriptor,
  includes,
  ownKeys,
  toLowerCase,
} = require("runtime/intrinsics");
const {
  defineInterface,
  failedTo,
  isObject,
  requireArguments,
  toByteString,
  toSequence,
} = require("runtime/webidl");
const { definePairIterable } = require("runtime/pair-iterable");
const { getHeader, sortAndCombine } = require("runtime/net/header-list");
const { isForbiddenRequestHeader, isHeaderValue, isToken, trim } = require("runtime/net/http-syntax");
const { removePairs, setPair } = require("runtime/net/pair-list");

/** @typedef {import("runtime/net/header-list").HeaderList} HeaderList */
/** @typedef {"none" | "request" | "request-no-cors" | "response" | "immutable"} Guard */

/** @type {Brand<{ list: HeaderList, guard: Guard, sorted: HeaderList | null }>} */
const brand = new Brand("Headers");

// oxlint-disable-next-line no-control-regex
const CORS_UNSAFE_BYTE = /[\0-\x08\x0a-\x1f"():<>?@[\\\]{}\x7f]/;
const FORM_TYPES = ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];

/**
 * https://fetch.spec.whatwg.org/#no-cors-safelisted-request-header
 * @type {(name: string, value: string) => boolean}
 */
function isNoCorsSafelisted(name, value) {
  if (value.length > 128) return false;
  if (name === "accept-language" || name === "content-language") return !exec(/[^0-9A-Za-z *,\-.;=]/, value);
  if (exec(CORS_UNSAFE_BYTE, value)) return false;
  return (
    name === "accept" ||
    (name === "content-type" && includes(FORM_TYPES, parseMimeType(value)?.essence ?? ""))
  );
}

/**
 * A header that the guard does not allow is dropped with no error. Node has no origin to protect.
 * @type {(guard: Guard, name: string, value: string) => boolean}
 */
function allows(guard, name, value) {
  if (guard === "none" || scope === "node") return true;
  if (guard === "response") return name !== "set-cookie" && name !== "set-cookie2";
  return guard === "request" ? !isForbiddenRequestHeader(name, value) : isNoCorsSafelisted(name, value);
}

/** @type {(value: unknown, where: string) => string} */
function toName(value, where) {
  const name = `${value}`;
  if (!isToken(name)) throw new TypeError(`${failedTo(where)}: Invalid name: '${toByteString(name, where)}'`);
  return toLowerCase(name);
}

/** @type {(value: unknown, where: string) => string} */
function toValue(value, where) {
  const text = trim(toByteString(value, where));
  if (!isHeaderValue(text))
    throw new TypeError(`${failedTo(where)}: Invalid value: it holds a line break or NUL`);
  return text;
}

/** @param {any} object */
const isIterable = (object) => (object[Symbol.iterator] ?? null) !== null;

/**
 * Converts and checks a HeadersInit: pairs, or an object's own properties.
 * @type {(init: any, where: string) => HeaderList}
 */
function toHeaderList(init, where) {
  if (!isObject(init))
    throw new TypeError(`${failedTo(where)}: The headers are neither an object nor pairs.`);
  if (isIterable(init)) {
    return toSequence(init, where, (item) => {
      const pair = toSequence(item, where);
      if (pair.length !== 2) throw new TypeError(`${failedTo(where)}: A header must be a name and a value.`);
      return [toName(pair[0], where), toValue(pair[1], where)];
    });
  }
  /** @type {HeaderList} */
  const list = [];
  const names = /** @type {string[]} */ (ownKeys(init));
  for (let i = 0; i < names.length; i++) {
    if (!getOwnPropertyDescriptor(init, names[i])?.enumerable) continue;
    list[list.length] = [toName(names[i], where), toValue(init[names[i]], where)];
  }
  return list;
}

/** @type {(list: HeaderList, guard: Guard, name: string, value: string) => void} */
function appendHeader(list, guard, name, value) {
  const earlier = guard === "request-no-cors" ? getHeader(list, name) : null;
  if (allows(guard, name, earlier === null ? value : `${earlier}, ${value}`))
    list[list.length] = [name, value];
}

/**
 * A new list with those of the headers that the guard allows.
 * @type {(headers: HeaderList, guard: Guard) => HeaderList}
 */
function guardedCopy(headers, guard) {
  /** @type {HeaderList} */
  const list = [];
  for (let i = 0; i < headers.length; i++) appendHeader(list, guard, headers[i][0], headers[i][1]);
  return list;
}

/** @type {(headers: unknown, where: string) => { list: HeaderList, guard: Guard }} */
function beginChange(headers, where) {
  const record = brand.of(headers);
  if (record.guard === "immutable") throw new TypeError(`${failedTo(where)}: Headers are immutable`);
  record.sorted = null;
  return record;
}

class Headers {
  constructor(init = undefined) {
    const list = init === undefined ? [] : toHeaderList(init, "Headers");
    brand.attach(this, { list, guard: "none", sorted: null });
  }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    const where = "Headers.append";
    requireArguments(arguments.length, 2, where);
    const key = toName(name, where);
    const text = toValue(value, where);
    const { list, guard } = beginChange(this, where);
    appendHeader(list, guard, key, text);
  }

  /** @param {string} name */
  delete(name) {
    requireArguments(arguments.length, 1, "Headers.delete");
    const key = toName(name, "Headers.delete");
    removePairs(beginChange(this, "Headers.delete").list, key);
  }

  /** @param {string} name */
  get(name) {
    requireArguments(arguments.length, 1, "Headers.get");
    return getHeader(brand.of(this).list, toName(name, "Headers.get"));
  }

  getSetCookie() {
    const { list } = brand.of(this);
    const cookies = [];
    for (let i = 0; i < list.length; i++)
      if (list[i][0] === "set-cookie") cookies[cookies.length] = list[i][1];
    return cookies;
  }

  /** @param {string} name */
  has(name) {
    requireArguments(arguments.length, 1, "Headers.has");
    return getHeader(brand.of(this).list, toName(name, "Headers.has")) !== null;
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    const where = "Headers.set";
    requireArguments(arguments.length, 2, where);
    const key = toName(name, where);
    const text = toValue(value, where);
    const { list, guard } = beginChange(this, where);
    if (allows(guard, key, text)) setPair(list, [key, text]);
  }
}
defineInterface(Headers);
definePairIterable(Headers, (headers) => {
  const record = brand.of(headers);
  return (record.sorted ??= sortAndCombine(record.list));
});

/**
 * The Headers object works on the list itself.
 * @type {(list: HeaderList, guard: Guard) => Headers}
 */
const wrapHeaders = (list, guard) => brand.wrap(Headers.prototype, { list, guard, sorted: null });

module.exports = { Headers, appendHeader, guardedCopy, toHeaderList, wrapHeaders };
