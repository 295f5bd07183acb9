// https://w3c.github.io/IndexedDB/#cursor-interface
//
// The browser process keeps nothing for a cursor: each move asks for the first record of what is left of its range.

const { deserializeStored } = require("runtime/native");
const { TypeError, create } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  failedTo,
  illegalConstructor,
  requireArguments,
  toIntegerInRange,
} = require("runtime/webidl");
const { refusal } = require("runtime/indexeddb/client");
const { AFTER_ALL_KEYS, toKey, valueOfKey } = require("runtime/indexeddb/keys");
const { extractKey } = require("runtime/indexeddb/key-path");
const { spanOfKey } = require("runtime/indexeddb/key-range");
const { MAX_COUNT, isBackwards, isUnique, keyAt, readOperation } = require("runtime/indexeddb/reading");
const { createRequest } = require("runtime/indexeddb/request");
const { request, requireExisting, requireWriting } = require("runtime/indexeddb/source");
const { cloneForStore, deleting, putting } = require("runtime/indexeddb/writing");

/** @import { Span } from "runtime/indexeddb/key-range" */
/** @import { Direction, Found } from "runtime/indexeddb/reading" */
/** @import { Source } from "runtime/indexeddb/source" */

/**
 * @typedef {object} Cursor
 * @property {IDBCursor} object
 * @property {Source} source
 * @property {import("runtime/indexeddb/request").Request} request
 * @property {Span} span
 * @property {Direction} direction
 * @property {boolean} withValues
 * @property {boolean} gotValue False while it moves, and after its last record.
 * @property {Found} found Its record.
 * @property {unknown} key
 * @property {unknown} primaryKey
 * @property {unknown} value
 */

/** @type {Brand<Cursor>} */
const brand = new Brand("IDBCursor");

/** @type {(cursor: Cursor, method: string, span: Span, skip?: number) => object} */
function move(cursor, method, span, skip = 0) {
  const { source, direction, withValues } = cursor;
  cursor.gotValue = false;
  return source.transaction.execute(cursor.request, method, {
    store: source.store,
    prepare: () => [readOperation(source, { span, direction, skip, limit: 1, withValues })],
    finish({ found }, values) {
      cursor.key = cursor.primaryKey = cursor.value = undefined;
      if (found.length === 0) return null;
      cursor.found = found[0];
      cursor.key = valueOfKey(keyAt(cursor.found));
      cursor.primaryKey = valueOfKey(cursor.found[1]);
      if (withValues) cursor.value = deserializeStored(values[0]);
      cursor.gotValue = true;
      return cursor.object;
    },
  });
}

/**
 * What is left of the range once the cursor has passed its record.
 * @type {(cursor: Cursor) => Span}
 */
function spanAhead({ span, found, direction }) {
  const here = isUnique(direction) ? keyAt(found) : found[0];
  return isBackwards(direction)
    ? { from: span.from, to: here }
    : { from: here + AFTER_ALL_KEYS, to: span.to };
}

/**
 * What is left of the range from that key or position on.
 * @type {(cursor: Cursor, target: string, here: string, where: string) => Span}
 */
function spanFrom({ span, direction }, target, here, where) {
  const goesBack = isBackwards(direction);
  if (goesBack ? target >= here : target <= here) {
    const side = goesBack ? "greater" : "less";
    throw refusal("DataError", where, `The parameter is ${side} than or equal to this cursor's position.`);
  }
  return goesBack ? { from: span.from, to: target + AFTER_ALL_KEYS } : { from: target, to: span.to };
}

/** @type {(cursor: Cursor, where: string) => void} */
function requireValue(cursor, where) {
  if (!cursor.gotValue)
    throw refusal("InvalidStateError", where, "The cursor is being iterated or has iterated past its end.");
}

/** @type {(cursor: Cursor, where: string) => void} */
function requireMovable(cursor, where) {
  cursor.source.transaction.requireActive(where);
  requireExisting(cursor.source, where);
  requireValue(cursor, where);
}

/** @type {(cursor: Cursor, where: string) => void} */
function requireEditable(cursor, where) {
  requireWriting(cursor.source.transaction, where);
  requireMovable(cursor, where);
  if (!cursor.withValues) throw refusal("InvalidStateError", where, "The cursor is a key cursor.");
}

class IDBCursor {
  constructor() {
    throw illegalConstructor();
  }

  get source() {
    return brand.of(this).source.object;
  }

  get direction() {
    return brand.of(this).direction;
  }

  get key() {
    return brand.of(this).key;
  }

  get primaryKey() {
    return brand.of(this).primaryKey;
  }

  get request() {
    return brand.of(this).request.object;
  }

  /** @param {number} count */
  advance(count) {
    const where = "IDBCursor.advance";
    const cursor = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const steps = toIntegerInRange(count, 0, MAX_COUNT, where);
    if (steps === 0)
      throw new TypeError(
        `${failedTo(where)}: A count argument with value 0 (zero) was supplied, must be greater than 0.`,
      );
    requireMovable(cursor, where);
    move(cursor, "advance", spanAhead(cursor), steps - 1);
  }

  continue(key = undefined) {
    const where = "IDBCursor.continue";
    const cursor = brand.of(this);
    requireMovable(cursor, where);
    const span =
      key === undefined ? spanAhead(cursor) : spanFrom(cursor, toKey(key, where), keyAt(cursor.found), where);
    move(cursor, "continue", span);
  }

  /**
   * @param {unknown} key
   * @param {unknown} primaryKey
   */
  continuePrimaryKey(key, primaryKey) {
    const where = "IDBCursor.continuePrimaryKey";
    const cursor = brand.of(this);
    requireArguments(arguments.length, 2, where);
    cursor.source.transaction.requireActive(where);
    requireExisting(cursor.source, where);
    if (!cursor.source.index)
      throw refusal("InvalidAccessError", where, "The cursor's source is not an index.");
    if (isUnique(cursor.direction))
      throw refusal("InvalidAccessError", where, "The cursor's direction is not 'next' or 'prev'.");
    requireValue(cursor, where);
    const position = toKey(key, where) + toKey(primaryKey, where);
    move(cursor, "continuePrimaryKey", spanFrom(cursor, position, cursor.found[0], where));
  }

  /** @param {unknown} value */
  update(value) {
    const where = "IDBCursor.update";
    const cursor = brand.of(this);
    requireArguments(arguments.length, 1, where);
    requireEditable(cursor, where);
    const { source, found } = cursor;
    const clone = cloneForStore(source, value, where);
    if (source.store.keyPath !== null && extractKey(clone.value, source.store.keyPath) !== found[1])
      throw refusal("DataError", where, "The object store's key path gives another key than the cursor's.");
    return request(source, "update", putting(source, clone, found[1], true), this);
  }

  delete() {
    const cursor = brand.of(this);
    requireEditable(cursor, "IDBCursor.delete");
    return request(cursor.source, "delete", deleting(cursor.source, spanOfKey(cursor.found[1])), this);
  }
}

class IDBCursorWithValue extends IDBCursor {
  get value() {
    return brand.of(this).value;
  }
}

/** @type {(source: Source, method: string, span: Span, direction: Direction) => object} */
function openCursor(source, method, span, direction) {
  const withValues = method === "openCursor";
  /** @type {Cursor} */
  const cursor = {
    object: create((withValues ? IDBCursorWithValue : IDBCursor).prototype),
    source,
    request: createRequest(source.object, source.transaction.object),
    span,
    direction,
    withValues,
    gotValue: false,
    found: ["", ""],
    key: undefined,
    primaryKey: undefined,
    value: undefined,
  };
  brand.attach(cursor.object, cursor);
  return move(cursor, method, span);
}

module.exports = {
  IDBCursor: defineInterface(IDBCursor),
  IDBCursorWithValue: defineInterface(IDBCursorWithValue),
  openCursor,
};
