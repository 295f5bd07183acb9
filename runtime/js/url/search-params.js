// https://url.spec.whatwg.org/#interface-urlsearchparams

const { parseUrlEncoded, privateSymbol, serializeUrlEncoded } = require("runtime/native");
const {
  Symbol,
  TypeError,
  filter,
  getOwnPropertyDescriptor,
  map,
  ownKeys,
  push,
  sort,
  slice,
} = require("runtime/intrinsics");
const {
  defineInterface,
  failedTo,
  illegalInvocation,
  isObject,
  requireArguments,
  toSequence,
  toUSVString,
} = require("runtime/webidl");
const { definePairIterable } = require("runtime/pair-iterable");

/** @typedef {[name: string, value: string]} Pair */

const PAIRS = /** @type {any} */ (privateSymbol("pairs"));
/** Tells the URL that these parameters belong to of its new query. */
const ON_CHANGE = /** @type {any} */ (privateSymbol("on change"));

/** @type {(params: any) => Pair[]} */
function pairsOf(params) {
  const pairs = params?.[PAIRS];
  if (pairs === undefined) throw illegalInvocation();
  return pairs;
}

/** @type {(params: any, pairs: Pair[]) => void} */
function update(params, pairs) {
  params[PAIRS] = pairs;
  params[ON_CHANGE]?.(serializeUrlEncoded(pairs));
}

/** @type {(params: any, search: string) => void} */
function replaceParams(params, search) {
  params[PAIRS] = parseUrlEncoded(search[0] === "?" ? slice(search, 1) : search);
}

/** @param {unknown} item */
function toPair(item) {
  const pair = toSequence(item, "URLSearchParams", toUSVString);
  if (pair.length === 2) return pair;
  throw new TypeError(`${failedTo("URLSearchParams")}: Sequence initializer must only contain pair elements`);
}

/** @param {Record<any, unknown>} record */
function pairsOfRecord(record) {
  /** @type {Pair[]} */
  const pairs = [];
  // Two keys become one name when they differ only in lone surrogates.
  /** @type {Record<string, any>} */
  const byName = { __proto__: null };
  for (const key of ownKeys(record)) {
    if (!getOwnPropertyDescriptor(record, key)?.enumerable) continue;
    const name = toUSVString(key);
    const value = toUSVString(record[/** @type {string} */ (key)]);
    if (byName[name]) byName[name][1] = value;
    else push(pairs, (byName[name] = [name, value]));
  }
  return pairs;
}

/** @type {(name: unknown, value: unknown) => (pair: Pair) => boolean} */
function matching(name, value) {
  const wantedName = toUSVString(name);
  const wantedValue = value === undefined ? undefined : toUSVString(value);
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

class URLSearchParams {
  /** @param {any} init */
  constructor(init = "") {
    if (!isObject(init)) replaceParams(this, `${init}`);
    else if (/** @type {any} */ (init)[Symbol.iterator] == null) update(this, pairsOfRecord(init));
    else update(this, /** @type {Pair[]} */ (toSequence(init, "URLSearchParams", toPair)));
  }

  get size() {
    return pairsOf(this).length;
  }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    requireArguments(arguments.length, 2, "URLSearchParams.append");
    /** @type {Pair} */
    const pair = [toUSVString(name), toUSVString(value)];
    push(pairsOf(this), pair);
    update(this, pairsOf(this));
  }

  /** @param {string} name */
  delete(name, value = undefined) {
    requireArguments(arguments.length, 1, "URLSearchParams.delete");
    const matches = matching(name, value);
    update(
      this,
      filter(pairsOf(this), (pair) => !matches(pair)),
    );
  }

  /** @param {string} name */
  get(name) {
    requireArguments(arguments.length, 1, "URLSearchParams.get");
    return filter(pairsOf(this), matching(name, undefined))[0]?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    requireArguments(arguments.length, 1, "URLSearchParams.getAll");
    return map(filter(pairsOf(this), matching(name, undefined)), (pair) => pair[1]);
  }

  /** @param {string} name */
  has(name, value = undefined) {
    requireArguments(arguments.length, 1, "URLSearchParams.has");
    return filter(pairsOf(this), matching(name, value)).length > 0;
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    requireArguments(arguments.length, 2, "URLSearchParams.set");
    /** @type {Pair} */
    const replacement = [toUSVString(name), toUSVString(value)];
    /** @type {Pair[]} */
    const pairs = [];
    let placed = false;
    for (const pair of pairsOf(this)) {
      if (pair[0] !== replacement[0]) push(pairs, pair);
      else if (!placed) placed = push(pairs, replacement) > 0;
    }
    if (!placed) push(pairs, replacement);
    update(this, pairs);
  }

  sort() {
    update(
      this,
      sort(pairsOf(this), (a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0)),
    );
  }

  toString() {
    return serializeSearchParams(this);
  }
}
defineInterface(URLSearchParams);
definePairIterable(URLSearchParams, pairsOf);

/** @type {(value: any) => value is URLSearchParams} */
const isSearchParams = (value) => value?.[PAIRS] !== undefined;

/** @type {(params: URLSearchParams) => string} */
const serializeSearchParams = (params) => serializeUrlEncoded(pairsOf(params));

/** @type {(search: string, onChange: (query: string) => void) => URLSearchParams} */
function createLinkedParams(search, onChange) {
  const params = new URLSearchParams(search);
  /** @type {any} */ (params)[ON_CHANGE] = onChange;
  return params;
}

module.exports = {
  URLSearchParams,
  createLinkedParams,
  isSearchParams,
  replaceParams,
  serializeSearchParams,
};
