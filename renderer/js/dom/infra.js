// Lists and strings, handled without calling a method that a page could have replaced.
// https://infra.spec.whatwg.org/

const { create, mapSet, uncurry } = require("runtime/intrinsics");

/** @type {<T>(list: readonly T[], item: T) => number} */
const indexOf = uncurry(Array.prototype.indexOf);
/** @type {<T>(list: T[], start: number, count: number, ...items: T[]) => T[]} */
const splice = uncurry(Array.prototype.splice);
/** @type {<T>(list: readonly T[], keep: (item: T) => unknown) => T[]} */
const filter = uncurry(Array.prototype.filter);
/** @type {<T>(list: readonly T[], test: (item: T) => unknown) => T | undefined} */
const find = uncurry(Array.prototype.find);
/** @type {<T, U>(list: readonly T[], convert: (item: T) => U) => U[]} */
const map = uncurry(Array.prototype.map);
/** @type {(list: readonly string[], separator: string) => string} */
const join = uncurry(Array.prototype.join);
/** @type {(text: string, start: number, end?: number) => string} */
const slice = uncurry(String.prototype.slice);
/** @type {(text: string, part: string, from?: number) => number} */
const positionOf = uncurry(String.prototype.indexOf);
/** @type {(pattern: RegExp, text: string) => RegExpExecArray | null} */
const exec = uncurry(RegExp.prototype.exec);
/** @type {<T>(list: readonly T[], start?: number, end?: number) => T[]} */
const sliceList = uncurry(Array.prototype.slice);
/** @type {<K, V>(map: Map<K, V>, key: K) => V | undefined} */
const mapGet = uncurry(Map.prototype.get);
/** @type {<K, V>(map: Map<K, V>, key: K) => boolean} */
const mapDelete = uncurry(Map.prototype.delete);
const shift = uncurry(Array.prototype.shift);
const toLowerCase = uncurry(String.prototype.toLowerCase);
const toUpperCase = uncurry(String.prototype.toUpperCase);

/** @type {<T>(list: readonly T[], item: T) => boolean} */
const includes = (list, item) => indexOf(list, item) >= 0;

/** @type {<T>(list: T[], item: T) => void} */
function removeItem(list, item) {
  const index = indexOf(list, item);
  // The engine shifts a long list many times faster than it splices one.
  if (index === 0) shift(list);
  else if (index > 0) splice(list, index, 1);
}

/** @type {<T>(set: T[], item: T) => void} */
function addToSet(set, item) {
  if (indexOf(set, item) < 0) set[set.length] = item;
}

/** @type {(strings: readonly string[]) => string[]} */
function withoutRepeats(strings) {
  const seen = create(null);
  return filter(strings, (string) => !(string in seen) && (seen[string] = true));
}

/** @type {(text: string, globalPattern: RegExp, replacement: (match: string) => string) => string} */
function replaceMatches(text, globalPattern, replacement) {
  let result = "";
  let end = 0;
  globalPattern.lastIndex = 0;
  for (let match; (match = exec(globalPattern, text)); end = match.index + match[0].length) {
    result += slice(text, end, match.index) + replacement(match[0]);
  }
  return result + slice(text, end);
}

const UPPER_CASE = /[A-Z]+/g;
const LOWER_CASE = /[a-z]+/g;
const WORD = /[^\t\n\f\r ]+/g;

/** @type {(text: string) => string} */
const asciiLowercase = (text) => replaceMatches(text, UPPER_CASE, toLowerCase);
/** @type {(text: string) => string} */
const asciiUppercase = (text) => replaceMatches(text, LOWER_CASE, toUpperCase);

/** @type {(text: string) => string[]} */
function splitOnWhitespace(text) {
  const words = [];
  for (let match; (match = exec(WORD, text));) words[words.length] = match[0];
  return words;
}

const MOST_REMEMBERED = 2000;

/**
 * Caches a function of a name. It starts afresh when full, because a page can invent names without end.
 * @template T
 * @param {(name: string) => T} compute
 * @returns {(name: string) => T}
 */
function remember(compute) {
  let answers = create(null);
  let count = 0;
  return (name) => {
    const known = answers[name];
    if (known !== undefined) return known;
    if (++count % MOST_REMEMBERED === 0) answers = create(null);
    return (answers[name] = compute(name));
  };
}

module.exports = {
  addToSet,
  asciiLowercase,
  asciiUppercase,
  exec,
  filter,
  find,
  includes,
  indexOf,
  join,
  map,
  mapDelete,
  mapGet,
  mapSet,
  positionOf,
  remember,
  removeItem,
  replaceMatches,
  slice,
  sliceList,
  splice,
  splitOnWhitespace,
  withoutRepeats,
};
