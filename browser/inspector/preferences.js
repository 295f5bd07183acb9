// What survives a reload. Storage can be forbidden or full, and the page works without it.

/** @type {Map<string, any>} */
const thisVisit = new Map();

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function recall(key, fallback) {
  if (thisVisit.has(key)) return thisVisit.get(key);
  try {
    return JSON.parse(localStorage.getItem(`tabscope.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  thisVisit.set(key, value);
  try {
    localStorage.setItem(`tabscope.${key}`, JSON.stringify(value));
  } catch {
    // It still holds until the page is closed.
  }
}
