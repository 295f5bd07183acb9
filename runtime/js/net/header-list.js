// The headers of a request or response, with names in lower case.
// https://fetch.spec.whatwg.org/#concept-header-list

const { sort } = require("runtime/intrinsics");

/** @typedef {[name: string, value: string][]} HeaderList */

/**
 * All values of that name, joined.
 * @type {(list: HeaderList, name: string) => string | null}
 */
function getHeader(list, name) {
  let joined = null;
  for (let i = 0; i < list.length; i++) {
    if (list[i][0] === name) joined = joined === null ? list[i][1] : `${joined}, ${list[i][1]}`;
  }
  return joined;
}

/**
 * Cookies stay apart, because they may hold commas themselves.
 * @type {(list: HeaderList) => HeaderList}
 */
function sortAndCombine(list) {
  /** @type {HeaderList} */
  const sorted = sort([...list], (/** @type {string[]} */ a, /** @type {string[]} */ b) =>
    a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0,
  );
  /** @type {HeaderList} */
  const combined = [];
  for (let i = 0; i < sorted.length; i++) {
    const { 0: name, 1: value } = sorted[i];
    const last = combined[combined.length - 1];
    if (last?.[0] === name && name !== "set-cookie") last[1] += `, ${value}`;
    else combined[combined.length] = [name, value];
  }
  return combined;
}

module.exports = { getHeader, sortAndCombine };
