// Plans that open a file, do one thing to all of it, and close it.

const { Buffer } = require("node/buffer");
const { codedError } = require("node/errors");
const { dataToBytes, throwIfAborted, toFlags, toMode, toOptions, toPath } = require("node/fs/arguments");
const { S_IFREG } = require("node/fs/constants");
const { ftruncate } = require("node/fs/descriptors");
const { call } = require("node/fs/plan");
const { typeOf } = require("node/fs/stats");
const { validateBoolean, validateInteger } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */
/** @typedef {import("node/fs/plan").Style} Style */

/** Node moves a large file in pieces, so that it does not keep a pool thread from other work. */
const PIECE = 512 * 1024;
const PIECE_OF_UNKNOWN_SIZE = 64 * 1024;
const LARGEST_FILE = 2 ** 31 - 1;

/**
 * A descriptor is used as it is, and stays open.
 * @param {unknown} file
 * @param {unknown} flags
 * @param {unknown} mode
 * @param {any} signal
 * @param {(fd: number) => Plan} use
 * @returns {Plan}
 */
function* withFile(file, flags, mode, signal, use) {
  throwIfAborted(signal);
  if (typeof file === "number" && Number.isInteger(file)) return yield* use(file);
  const fd = yield call("open", [toPath(file), toFlags(flags), toMode(mode, 0o666)]);
  try {
    return yield* use(fd);
  } finally {
    yield call("close", [fd]);
  }
}

/**
 * Four trips for a small file: open, fstat, read and close.
 * @this {Style}
 * @param {unknown} file
 * @param {any} [options]
 */
function readFile(file, options) {
  const { encoding, flag, signal } = toOptions(options);
  const style = this;
  const plan = withFile(file, flag, undefined, signal, function* (fd) {
    const stat = yield call("fstat", [fd]);
    const size = typeOf(stat) === S_IFREG ? stat.size : 0;
    if (size > LARGEST_FILE) {
      throw codedError(RangeError, "ERR_FS_FILE_TOO_LARGE", `File size (${size}) is greater than 2 GiB`);
    }
    const pieces = [];
    let total = 0;
    do {
      throwIfAborted(signal);
      const wanted =
        size === 0 ? PIECE_OF_UNKNOWN_SIZE : Math.min(size - total, style === "sync" ? size : PIECE);
      const piece = yield call("read", [fd, wanted, -1]);
      if (piece.length === 0) break;
      pieces.push(piece);
      total += piece.length;
    } while (total !== size);
    const whole =
      pieces.length === 1
        ? Buffer.from(pieces[0].buffer, pieces[0].byteOffset, total)
        : Buffer.concat(pieces);
    return encoding ? whole.toString(encoding) : whole;
  });
  plan.isQuiet = !signal && typeof file !== "number";
  return plan;
}

/** @param {Style} style @param {number} fd @param {Uint8Array} bytes @param {any} signal @returns {Plan} */
function* writeAll(style, fd, bytes, signal) {
  if (style === "promise" && bytes.length === 0) return;
  do {
    throwIfAborted(signal);
    bytes = bytes.subarray(
      yield call("write", [fd, style === "promise" ? bytes.subarray(0, PIECE) : bytes, -1]),
    );
  } while (bytes.length > 0);
}

/** @param {number} fd @param {any} iterable @param {any} encoding @param {any} signal @returns {Plan} */
function* writeEach(fd, iterable, encoding, signal) {
  const chunks = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);
  for (;;) {
    const { done, value } = yield { promise: Promise.resolve(chunks.next()) };
    throwIfAborted(signal);
    if (done) return;
    try {
      const chunk = ArrayBuffer.isView(value) ? value : Buffer.from(value, encoding || "utf8");
      yield* writeAll("promise", fd, dataToBytes(chunk, encoding), signal);
    } catch (error) {
      yield { promise: Promise.resolve(chunks.return?.()) };
      throw error;
    }
  }
}

/** Node calls the module's own function here, which a program may have replaced. @param {Style} style @param {number} fd @returns {Plan} */
function* flushFile(style, fd) {
  const fs = require("node/fs");
  if (style === "sync") fs.fsyncSync(fd);
  else if (style === "promise") yield call("fsync", [fd]);
  else yield { promise: require("node/util/promisify").promisify(fs.fsync)(fd) };
}

/** @this {Style} @param {unknown} file @param {any} data @param {any} [options] */
function writeFile(file, data, options) {
  const { encoding, flag, mode, signal, flush } = toOptions(options);
  validateBoolean(flush ?? false, "options.flush");
  const style = this;
  const isIterable = Boolean(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
  const isStreamed =
    style === "promise" && isIterable && typeof data !== "string" && !ArrayBuffer.isView(data);
  const bytes = isStreamed ? undefined : dataToBytes(data, encoding);
  return withFile(file, flag || "w", mode, signal, function* (fd) {
    yield* bytes ? writeAll(style, fd, bytes, signal) : writeEach(fd, data, encoding, signal);
    if (flush) yield* flushFile(style, fd);
  });
}

/** @this {Style} @param {unknown} file @param {any} data @param {any} [options] */
function appendFile(file, data, options) {
  const given = toOptions(options);
  return writeFile.call(this, file, data, { ...given, flag: given.flag || "a" });
}

/** @param {unknown} path @param {unknown} length */
function truncate(path, length = 0) {
  validateInteger(length, "len");
  return withFile(toPath(path), "r+", undefined, undefined, (fd) => ftruncate(fd, length));
}

module.exports = { appendFile, readFile, truncate, writeFile };
