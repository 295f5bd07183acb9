// Notices when a script looks for an API that the real engine has and tabscope lacks, so that no verdict hides it.
// The API stays absent: feature detection finds nothing, as in an older browser.

const native = require("runtime/native");
const {
  create,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  replaceAll,
  split,
  trim,
} = require("runtime/intrinsics");
const { INTERFACE } = require("runtime/webidl");

const global = globalThis;

/** @type {Record<string, string>} For each interface, and for `globalThis`: names with spaces between them. */
let absentNames = {};
/** @type {Record<string, Record<string, true>>} The same, taken apart when first needed. */
const sets = create(null);
/** @type {Record<string, { object: object, name: string }>} Lookups by the running script, under the API's name. */
let unconfirmed = create(null);
/** @type {Record<string, true>} */
const noted = create(null);
let willConfirm = false;

const LINE_BREAK = "\n    ";

/** Splitting at a regular expression would take milliseconds of every start. @param {string} owner */
const namesOf = (owner) =>
  hasOwn(absentNames, owner) ? split(replaceAll(trim(absentNames[owner]), LINE_BREAK, " "), " ") : [];

/** @type {(owner: string, name: string) => boolean} */
function lacks(owner, name) {
  if (!sets[owner]) {
    const [set, names] = [(sets[owner] = create(null)), namesOf(owner)];
    for (let i = 0; i < names.length; i++) set[names[i]] = true;
  }
  return name in sets[owner];
}

/** @param {string} name */
const isAbsentGlobal = (name) => lacks("globalThis", name);

/**
 * Such as "caches" or "Element.animate". Undefined if the real engine has no such thing either.
 * @type {(object: any, name: string) => string | undefined}
 */
function apiOf(object, name) {
  if (object === global) return isAbsentGlobal(name) ? name : undefined;
  for (let link = object; link !== null; link = getPrototypeOf(link)) {
    const owner = link[INTERFACE];
    if (owner !== undefined && lacks(owner, name)) return `${owner}.${name}`;
  }
  return undefined;
}

/** @type {(object: object, name: string) => void} */
function lookedForAbsent(object, name) {
  const api = apiOf(object, name);
  if (api === undefined || api in noted || native.isInDriversScript()) return;
  unconfirmed[api] ??= { object, name };
  if (!willConfirm) native.confirmAbsentLater();
  willConfirm = true;
}

/**
 * Whether the script has supplied the property itself: a polyfill, or `window.caches = new MyCaches()`.
 * @type {(object: object, name: string) => boolean}
 */
function isSupplied(object, name) {
  for (let link = object; link !== null; link = getPrototypeOf(link)) {
    const own = getOwnPropertyDescriptor(link, name);
    if (own) return own.get !== undefined || own.value !== undefined;
  }
  return false;
}

function confirmAbsent() {
  for (const api in unconfirmed) {
    if (isSupplied(unconfirmed[api].object, unconfirmed[api].name)) continue;
    noted[api] = true;
    native.noteAbsent(api);
  }
  // Last, because `isSupplied` looks for the names once more.
  unconfirmed = create(null);
  willConfirm = false;
}

/**
 * @param {Record<string, string>} names As tests/glue/record-absent-names.mjs records them.
 * @param {object} [globalPrototype] A watched object in the global's prototype chain. A window needs none: it
 *   is asked about every missing name, which may be that of an element.
 */
function watchForAbsentApis(names, globalPrototype) {
  absentNames = names;
  for (const owner in names) {
    if (owner !== "globalThis" || globalPrototype) native.watchForAbsent(namesOf(owner));
  }
  native.setHooks({
    lookedForAbsent: (object, name) => lookedForAbsent(object === globalPrototype ? global : object, name),
    confirmAbsent,
  });
}

module.exports = { isAbsentGlobal, lookedForAbsent, watchForAbsentApis };
