// Plans that open a file or work on an open one.

const { Buffer } = require("node/buffer");
const { invalidArgType, invalidArgValue, outOfRange } = require("node/errors");
const {
  bytesOf,
  dataToBytes,
  toDescriptor,
  toFlags,
  toMode,
  toOwner,
  toPath,
  toSeconds,
} = require("node/fs/arguments");
const { call } = require("node/fs/plan");
const { createStats } = require("node/fs/stats");
const { validateInteger, validateObject } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */

const DEFAULT_READ = 16 * 1024;

/** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] @returns {Plan} */
function* open(path, flags, mode) {
  return yield call("open", [toPath(path), toFlags(flags), toMode(mode, 0o666)]);
}

/** @param {unknown} fd @returns {Plan} */
function* close(fd) {
  yield call("close", [toDescriptor(fd)]);
}

/** @param {unknown} fd @param {any} [options] @returns {Plan} */
function* fstat(fd, options) {
  return createStats(yield call("fstat", [toDescriptor(fd)]), options);
}

/** @param {unknown} fd @returns {Plan} */
function* fsync(fd) {
  yield call("fsync", [toDescriptor(fd)]);
}

/**
 * Syncs the metadata too, which is more than was asked.
 * @param {unknown} fd
 * @returns {Plan}
 */
function* fdatasync(fd) {
  yield call("fsync", [toDescriptor(fd)], ["fdatasync"]);
}

/** @param {unknown} fd @param {unknown} mode @returns {Plan} */
function* fchmod(fd, mode) {
  const bits = toMode(mode);
  yield call("fchmod", [toDescriptor(fd), bits]);
}

/** @param {unknown} fd @param {unknown} uid @param {unknown} gid @returns {Plan} */
function* fchown(fd, uid, gid) {
  const owner = toOwner(uid, gid);
  yield call("fchown", [toDescriptor(fd), ...owner]);
}

/** @param {unknown} fd @param {unknown} accessed @param {unknown} modified @returns {Plan} */
function* futimes(fd, accessed, modified) {
  const [atime, mtime] = [toSeconds(accessed, "atime"), toSeconds(modified, "mtime")];
  yield call("futime", [toDescriptor(fd), atime, mtime]);
}

/** @param {unknown} fd @param {any} length @returns {Plan} */
function* ftruncate(fd, length = 0) {
  validateInteger(length, "len");
  yield call("ftruncate", [toDescriptor(fd), Math.max(0, length)]);
}

/** @param {any} position @param {number} length */
function toPosition(position, length) {
  if (position == null) return -1;
  if (typeof position === "bigint") {
    const last = 2n ** 63n - 1n - BigInt(length);
    if (position < -1n || position > last) throw outOfRange("position", `>= -1 && <= ${last}`, position);
    // No file is that long, and a larger number could be rounded out of range.
    return Math.min(Number(position), 2 ** 62);
  }
  if (typeof position !== "number") throw invalidArgType("position", ["integer", "bigint"], position);
  validateInteger(position, "position", -1);
  return position;
}

/** @param {any} position Anything but a number means the file's own. */
const toWritePosition = (position) => (typeof position === "number" ? position : -1);

/**
 * Normalizes the argument forms of `read`: (buffer, offset, length, position), (buffer, options), (options).
 * @param {any[]} args
 * @returns {[buffer: any, offset: any, length: any, position: any]}
 */
function readArguments(args) {
  let [buffer, offset, length, position] = args;
  if (args.length === 2 && offset != null && ArrayBuffer.isView(buffer)) validateObject(offset, "options");
  if (offset === undefined && !ArrayBuffer.isView(buffer) && (buffer == null || typeof buffer === "object")) {
    [buffer, offset] = [buffer?.buffer === undefined ? Buffer.alloc(DEFAULT_READ) : buffer.buffer, buffer];
  }
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  return [buffer, offset, length, position];
}

/**
 * @param {unknown} fd
 * @param {any} buffer
 * @param {any} offset
 * @param {any} length
 * @param {any} position
 * @returns {Plan}
 */
function* read(fd, buffer, offset, length, position) {
  const descriptor = toDescriptor(fd);
  const target = bytesOf(buffer);
  validateInteger((offset ??= 0), "offset", 0);
  length = (length ?? target.length - offset) | 0;
  const from = toPosition(position, length);
  if (length === 0) return 0;
  if (target.length === 0) throw invalidArgValue("buffer", buffer, "is empty and cannot be written");
  if (length < 0) throw outOfRange("length", ">= 0", length);
  if (offset + length > target.length) throw outOfRange("length", `<= ${target.length - offset}`, length);
  const bytes = yield call("read", [descriptor, length, from]);
  target.set(bytes, offset);
  return bytes.length;
}

/**
 * A string is followed by its position and encoding instead.
 * @param {unknown} fd
 * @param {any} data
 * @param {any} [offset]
 * @param {any} [length]
 * @param {any} [position]
 * @returns {Plan}
 */
function* write(fd, data, offset, length, position) {
  const descriptor = toDescriptor(fd);
  let bytes = dataToBytes(data, length, "buffer");
  if (typeof data === "string") position = offset;
  else {
    if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
    validateInteger((offset ??= 0), "offset", 0);
    if (offset > bytes.length) throw outOfRange("offset", `<= ${bytes.length}`, offset);
    if (typeof length !== "number") length = bytes.length - offset;
    if (length > bytes.length - offset) throw outOfRange("length", `<= ${bytes.length - offset}`, length);
    if (length < 0) throw outOfRange("length", ">= 0", length);
    bytes = bytes.subarray(offset, offset + length);
  }
  return yield call("write", [descriptor, bytes, toWritePosition(position)]);
}

/** @param {any} buffers @returns {Uint8Array[]} */
function toByteList(buffers) {
  if (Array.isArray(buffers) && buffers.every(ArrayBuffer.isView))
    return buffers.map((view) => bytesOf(view));
  throw invalidArgType("buffers", "ArrayBufferView[]", buffers);
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} [position] @returns {Plan} */
function* readv(fd, buffers, position) {
  const targets = toByteList(buffers);
  const room = targets.reduce((sum, target) => sum + target.length, 0);
  const bytes = yield call("read", [toDescriptor(fd), room, toWritePosition(position)]);
  let start = 0;
  for (const target of targets) target.set(bytes.subarray(start, (start += target.length)));
  return bytes.length;
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} [position] @returns {Plan} */
function* writev(fd, buffers, position) {
  const parts = toByteList(buffers);
  if (parts.length === 0) return 0;
  return yield call("write", [toDescriptor(fd), Buffer.concat(parts), toWritePosition(position)]);
}

module.exports = {
  close,
  fchmod,
  fchown,
  fdatasync,
  fstat,
  fsync,
  ftruncate,
  futimes,
  open,
  read,
  readArguments,
  readv,
  write,
  writev,
};
