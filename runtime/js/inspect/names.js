// What `inspect` calls an object: its constructor's name and its tag.

const { classOf } = require("runtime/native");
const {
  String,
  Symbol,
  exec,
  functionToString,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
} = require("runtime/intrinsics");

/**
 * @typedef {object} Names
 * @property {string | null} constructorName Null for an object without a prototype.
 * @property {string} tag Its `Symbol.toStringTag`, or "".
 */

/** @type {(value: object, constructor: Function) => boolean} */
function isInstance(value, constructor) {
  try {
    return value instanceof constructor;
  } catch {
    return false;
  }
}

/** @type {(value: object) => string | null} */
function constructorNameOf(value) {
  for (let object = value; object !== null; object = getPrototypeOf(object)) {
    const own = getOwnPropertyDescriptor(object, "constructor");
    // While an async context is followed, that of promises is an accessor.
    const constructor = own?.get && classOf(value) === "Promise" ? object.constructor : own?.value;
    if (typeof constructor === "function" && constructor.name !== "" && isInstance(value, constructor)) {
      return String(constructor.name);
    }
  }
  const prototype = getPrototypeOf(value);
  if (prototype === null) return null;
  return `${classOf(value)} <${constructorNameOf(prototype) ?? "[Object: null prototype] {}"}>`;
}

/** @type {(value: any, showHidden: boolean) => Names} */
function namesOf(value, showHidden) {
  const tag = value[Symbol.toStringTag];
  // A tag that is listed among the properties is not repeated in front of them.
  const own = getOwnPropertyDescriptor(value, Symbol.toStringTag);
  const isListed = own && (showHidden || own.enumerable);
  return { constructorName: constructorNameOf(value), tag: typeof tag === "string" && !isListed ? tag : "" };
}

/**
 * "Map(2) ", "Foo [tag] " or "[Object: null prototype] ".
 * @type {(names: Names, kind: string, size?: string) => string}
 */
function prefixOf({ constructorName, tag }, kind, size = "") {
  const name = constructorName === null ? `[${kind}${size}: null prototype]` : constructorName + size;
  return tag === "" || tag === (constructorName ?? kind) ? `${name} ` : `${name} [${tag}] `;
}

/** @type {(names: Names) => string} */
const tagSuffix = ({ constructorName, tag }) => (tag === "" || tag === constructorName ? "" : ` [${tag}]`);

/** @type {(value: Function, names: Names) => string} */
function describeClass(value, names) {
  const { constructorName } = names;
  const metaclass = constructorName === "Function" || constructorName === null ? "" : ` [${constructorName}]`;
  const parent = constructorName === null ? "[null prototype]" : getPrototypeOf(value).name;
  const name = (hasOwn(value, "name") && value.name) || "(anonymous)";
  return `[class ${String(name)}${metaclass}${tagSuffix(names)}${parent ? ` extends ${parent}` : ""}]`;
}

/** @type {(value: Function, names: Names) => string} */
function describeFunction(value, names) {
  if (exec(/^class\b(?!\s*\()/, functionToString(value))) return describeClass(value, names);
  const { constructorName } = names;
  const engineClass = classOf(value);
  const kind = exec(/^(Async|Generator|AsyncGenerator)Function$/, engineClass) ? engineClass : "Function";
  const name = value.name === "" ? " (anonymous)" : `: ${String(value.name)}`;
  const text = `[${kind}${constructorName === null ? " (null prototype)" : ""}${name}]`;
  return (
    text +
    (constructorName === kind || constructorName === null ? "" : ` ${constructorName}`) +
    tagSuffix(names)
  );
}

module.exports = { describeFunction, namesOf, prefixOf, tagSuffix };
