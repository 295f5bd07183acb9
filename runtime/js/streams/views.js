// How byte streams take over, copy and hand back memory.

const {
  DataView,
  TypeError,
  Uint8Array,
  isView,
  setBytes,
  transferBuffer,
  typedArrayName,
} = require("runtime/intrinsics");
const { classOf } = require("runtime/native");
const { failedTo } = require("runtime/webidl");

/** @typedef {ArrayBufferView<ArrayBuffer>} View */
/** @typedef {{ new (buffer: ArrayBuffer, offset: number, length: number): View, BYTES_PER_ELEMENT?: number }} ViewType */

/** @type {Record<string, ViewType>} */
const TYPED_ARRAYS = {
  BigInt64Array,
  BigUint64Array,
  Float16Array,
  Float32Array,
  Float64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Uint8Array,
  Uint8ClampedArray,
  Uint16Array,
  Uint32Array,
};

/** @type {(view: View) => ViewType} */
const typeOfView = (view) => TYPED_ARRAYS[typedArrayName(view)] ?? DataView;

/** @type {(value: unknown, where: string) => View} */
function toView(value, where) {
  if (isView(value) && classOf(value.buffer) === "ArrayBuffer") return /** @type {View} */ (value);
  throw new TypeError(`${failedTo(where)}: parameter 1 is not of type 'ArrayBufferView'.`);
}

/** @type {(value: unknown, where: string) => View} */
function toNonEmptyView(value, where) {
  const view = toView(value, where);
  if (view.buffer.byteLength > 0 && view.byteLength > 0) return view;
  throw new TypeError(`${failedTo(where)}: The view is empty, or its buffer is detached.`);
}

/**
 * The same bytes as a Uint8Array; the view's own buffer is detached.
 * @type {(view: View) => Uint8Array<ArrayBuffer>}
 */
function takeBytes({ buffer, byteOffset, byteLength }) {
  return new Uint8Array(transferBuffer(buffer), byteOffset, byteLength);
}

/** @type {(view: ArrayBufferView) => Uint8Array<ArrayBuffer>} */
function copyBytes({ buffer, byteOffset, byteLength }) {
  const copy = new Uint8Array(byteLength);
  setBytes(copy, new Uint8Array(buffer, byteOffset, byteLength));
  return copy;
}

module.exports = { copyBytes, takeBytes, toNonEmptyView, toView, typeOfView };
