// The kinds of object that structured clone cannot copy by their properties alone. Rust walks the
// graph and keeps identities; this file takes each such object apart and puts it together again.
// https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializeinternal

const { classOf, proxyParts } = require("runtime/native");
const intrinsics = require("runtime/intrinsics");
const { INTERFACE, domException, isObject } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");

const { DOMException, DataView, Date, Map, RegExp, Set, typedArrayTypes, errorTypes, typedArrayPrototype } =
  intrinsics;
const { dateValue, defineProperty, functionToString, getOwnPropertyDescriptor, getterOf, uncurry } =
  intrinsics;
const { BigInt, Boolean, Number, Object, String } = intrinsics;
const { exec, typedArrayName, mapForEach, mapSet, push, setAdd, setForEach } = intrinsics;

/**
 * @typedef {object} Kind
 * @property {(value: any) => unknown[]} [head] What is needed to create it.
 * @property {(value: any) => unknown[]} [contents] What it holds, which may lead back to it.
 * @property {(head: any[]) => object} create
 * @property {(object: any, contents: any[]) => void} [fill]
 */

/** @type {(what: string) => Error} */
const cannotClone = (what) => domException("DataCloneError", `${what} could not be cloned.`);

/** @type {(object: object, name: string, value: unknown) => object} */
const defineHidden = (object, name, value) =>
  defineProperty(object, name, { value, writable: true, configurable: true });

/** @type {(wrapper: { prototype: { valueOf: Function } }) => Kind} */
function boxed({ prototype }) {
  const valueOf = uncurry(prototype.valueOf);
  return { head: (value) => [valueOf(value)], create: (head) => Object(head[0]) };
}

/** @type {(prototype: object, lengthName: string, assertInBounds: (view: any) => void) => Kind["head"]} */
function viewHead(prototype, lengthName, assertInBounds) {
  const bufferOf = getterOf(prototype, "buffer");
  const offsetOf = getterOf(prototype, "byteOffset");
  const lengthOf = getterOf(prototype, lengthName);
  return (view) => {
    try {
      assertInBounds(view);
    } catch {
      throw cannotClone("A view that is detached or out of its buffer's bounds");
    }
    const buffer = bufferOf(view);
    // The engine does not tell whether a view follows its buffer's length. One that reaches the end is taken to.
    const follows =
      (buffer.resizable || buffer.growable) && offsetOf(view) + view.byteLength === buffer.byteLength;
    return [buffer, offsetOf(view), follows ? undefined : lengthOf(view)];
  };
}

const regExpSource = getterOf(RegExp.prototype, "source");
const regExpFlags = getterOf(RegExp.prototype, "flags");

/** @type {Record<string, Kind | undefined>} */
const KINDS = {
  BigInt: boxed(BigInt),
  Boolean: boxed(Boolean),
  Number: boxed(Number),
  String: boxed(String),
  Date: { head: (date) => [dateValue(date)], create: (head) => new Date(head[0]) },
  RegExp: {
    head: (pattern) => [regExpSource(pattern), regExpFlags(pattern)],
    create: (head) => new RegExp(head[0], head[1]),
  },
  Map: {
    contents(map) {
      /** @type {unknown[]} */
      const contents = [];
      mapForEach(map, (/** @type {unknown} */ value, /** @type {unknown} */ key) =>
        push(contents, key, value),
      );
      return contents;
    },
    create: () => new Map(),
    fill(map, contents) {
      for (let i = 0; i < contents.length; i += 2) mapSet(map, contents[i], contents[i + 1]);
    },
  },
  Set: {
    contents(set) {
      /** @type {unknown[]} */
      const contents = [];
      setForEach(set, (/** @type {unknown} */ value) => push(contents, value));
      return contents;
    },
    create: () => new Set(),
    fill(set, contents) {
      for (let i = 0; i < contents.length; i++) setAdd(set, contents[i]);
    },
  },
  Error: {
    head(error) {
      const { name, stack } = error;
      const message = getOwnPropertyDescriptor(error, "message");
      return [
        typeof name === "string" && errorTypes[name] ? name : "Error",
        message && "value" in message ? `${message.value}` : undefined,
        typeof stack === "string" ? stack : undefined,
      ];
    },
    contents(error) {
      const cause = getOwnPropertyDescriptor(error, "cause");
      return cause && "value" in cause ? [cause.value] : [];
    },
    create({ 0: name, 1: message, 2: stack }) {
      const error = new errorTypes[name]();
      if (message !== undefined) defineHidden(error, "message", message);
      defineHidden(error, "stack", stack);
      return error;
    },
    fill: (error, contents) => defineHidden(error, "cause", contents[0]),
  },
  DOMException: {
    head: (exception) => [exception.message, exception.name],
    create: (head) => new DOMException(head[0], head[1]),
  },
  DataView: {
    head: viewHead(DataView.prototype, "byteLength", getterOf(DataView.prototype, "byteLength")),
    create: (head) => new DataView(head[0], head[1], head[2]),
  },
};
intrinsics.setPrototypeOf(KINDS, null);

const typedArrayHead = viewHead(typedArrayPrototype, "length", uncurry(typedArrayPrototype.at));
for (const name of intrinsics.keys(typedArrayTypes)) {
  KINDS[name] = {
    head: typedArrayHead,
    create: (head) => new typedArrayTypes[name](head[0], head[1], head[2]),
  };
}

/** @type {import("runtime/native").Hooks["describeForClone"]} */
function describeForClone(/** @type {any} */ value) {
  if (typeof value === "symbol") throw cannotClone(value.toString());
  if (typeof value === "function") throw cannotClone(functionToString(value));
  if (value[INTERFACE] !== undefined) {
    if (value[SERIALIZE] === undefined) throw cannotClone(`${value[INTERFACE]} object`);
    const { 0: path, 1: head } = value[SERIALIZE]();
    return [path, head, []];
  }
  if (proxyParts(value)) throw cannotClone("#<Object>");

  const tag = classOf(value);
  if (tag === "Object") return undefined;
  const kind = KINDS[tag];
  if (!kind) throw cannotClone(`#<${tag}>`);
  return [tag, kind.head?.(value) ?? [], kind.contents?.(value) ?? []];
}

/** @type {(value: any) => boolean} */
const isBuffer = (value) => isObject(value) && exec(/^(Shared)?ArrayBuffer$/, classOf(value)) !== null;

/**
 * The modules of serializable platform objects, and what each item of their heads must be.
 * @type {Record<string, ((item: any, index: number) => boolean) | null>}
 */
const PLATFORM_KINDS = {
  __proto__: null,
  "renderer/canvas/image-bitmap": (item) => item?.[INTERFACE] === "ImageData",
  "renderer/canvas/image-data": (item, index) =>
    index === 0 ? typedArrayName(item) === "Uint8ClampedArray" : !isObject(item),
  "renderer/geometry/matrix": (item) => !isObject(item),
  "renderer/geometry/point": (item) => !isObject(item),
  "renderer/rendering/geometry": (item) => !isObject(item),
  "runtime/files/blob": (item, index) =>
    index === 0 ? typedArrayName(item) === "Uint8Array" : !isObject(item),
  "runtime/files/file-list": (item) => item?.[INTERFACE] === "File",
};

/** @type {(tag: string, item: unknown, index: number) => boolean} */
function belongsInHead(tag, item, index) {
  const isView = tag === "DataView" || tag in typedArrayTypes;
  return PLATFORM_KINDS[tag]?.(item, index) ?? (isView && index === 0 ? isBuffer(item) : !isObject(item));
}

/**
 * The message may come from another tab's process, so everything in it is checked.
 * @type {import("runtime/native").Hooks["createFromClone"]}
 */
function createFromClone(tag, head) {
  const kind = KINDS[tag];
  let isValid = kind !== undefined || tag in PLATFORM_KINDS;
  for (let i = 0; isValid && i < head.length; i++) isValid = belongsInHead(tag, head[i], i);
  if (!isValid) throw domException("DataCloneError", "The message is malformed.");
  return kind ? kind.create(head) : require(tag).deserialize(head);
}

/** @type {import("runtime/native").Hooks["fillFromClone"]} */
function fillFromClone(object, tag, contents) {
  KINDS[tag]?.fill?.(object, contents);
}

module.exports = { createFromClone, describeForClone, fillFromClone };
