// A worker's uncaught error, on its way to the parent. A structured clone alone would lose its name and its properties.

const { structuredClone } = require("runtime/native");

const CLASSES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, Error];

/**
 * @template T
 * @param {() => T} read
 * @returns {T | undefined}
 */
function cloneOf(read) {
  try {
    return /** @type {T} */ (structuredClone(read(), undefined)[0]);
  } catch {
    return undefined;
  }
}

/** @param {any} thrown */
function packError(thrown) {
  const value = cloneOf(() => thrown);
  if (!(thrown instanceof Error)) {
    const isLost = value === undefined && thrown !== undefined;
    return { value: isLost ? require("runtime/inspect/inspect").inspect(thrown) : value };
  }
  /** @param {string[]} names */
  const read = (names) =>
    Object.fromEntries(names.map((name) => [name, cloneOf(() => Reflect.get(thrown, name))]));
  return {
    value: value ?? new Error(),
    classIndex: CLASSES.findIndex((each) => thrown instanceof each),
    shown: read(Object.keys(thrown)),
    hidden: read(["name", "message", "stack"]),
  };
}

/** @param {any} packed */
function unpackError({ value, classIndex, shown, hidden }) {
  if (!shown) return value;
  Object.setPrototypeOf(value, CLASSES[classIndex].prototype);
  for (const [name, text] of Object.entries(hidden)) {
    if (value[name] !== text)
      Object.defineProperty(value, name, { value: text, writable: true, configurable: true });
  }
  return Object.defineProperties(value, Object.getOwnPropertyDescriptors(shown));
}

module.exports = { packError, unpackError };
