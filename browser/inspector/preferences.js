// What survives a reload. Each tab of the inspector keeps its own values, and a new tab starts from the latest.
// Storage can be forbidden or full, and the page works without it.

/** @typedef {"sessionStorage" | "localStorage"} Area */

/** @type {Map<string, any>} */
const thisVisit = new Map();

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function recall(key, fallback) {
  if (!thisVisit.has(key)) {
    thisVisit.set(key, read("sessionStorage", key) ?? read("localStorage", key) ?? fallback);
    write("sessionStorage", key, thisVisit.get(key));
  }
  return thisVisit.get(key);
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  thisVisit.set(key, value);
  write("sessionStorage", key, value);
  write("localStorage", key, value);
}

/** @param {Area} area @param {string} key */
export function read(area, key) {
  try {
    return JSON.parse(window[area].getItem(`tabscope.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value */
export function write(area, key, value) {
  try {
    window[area].setItem(`tabscope.${key}`, JSON.stringify(value));
  } catch {
    // It still holds until the page is closed.
  }
}
