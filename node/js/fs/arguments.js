// The arguments that many `fs` functions share, checked and converted.

const { Buffer } = require("node/buffer");
const { abortError, invalidArgType, invalidArgValue } = require("node/errors");
const { O_APPEND, O_CREAT, O_EXCL, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = require("node/fs/constants");
const { validateAbortSignal, validateInteger } = require("node/validators");

/** @param {any} value @returns {string} */
function toPath(value, name = "path") {
  let path = value;
  if (value instanceof Uint8Array) path = Buffer.from(value).toString();
  else if (value?.href && value.protocol) path = require("node/url").fileURLToPath(value);
  else if (typeof value !== "string") throw invalidArgType(name, ["string", "Buffer", "URL"], value);
  if (!path.includes("\0")) return path;
  throw invalidArgValue(name, value, "must be a string, Uint8Array, or URL without null bytes");
}

/** @param {any} value @returns {number} */
function toDescriptor(value) {
  validateInteger(value, "fd", 0, 2 ** 31 - 1);
  return value;
}

/** @type {Record<string, number>} */
const FLAG_BITS = { r: 0, w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };

/** @param {any} flags Such as "r" or "wx+". @returns {number} */
function toFlags(flags) {
  if (typeof flags === "number") return (validateInteger(flags, "flags", -(2 ** 31), 2 ** 31 - 1), flags);
  flags ??= "r";
  if (typeof flags !== "string" || !/^(s?[ra]|[ra]s|x?[wa]|[wa]x)\+?$/.test(flags)) {
    throw invalidArgValue("flags", flags);
  }
  let bits = flags.endsWith("+") ? O_RDWR : flags.includes("r") ? 0 : O_WRONLY;
  for (const letter of flags) bits |= FLAG_BITS[letter] ?? 0;
  return bits;
}

/** @param {any} mode @param {number} [fallback] @returns {number} */
function toMode(mode, fallback, name = "mode") {
  mode ??= fallback;
  if (typeof mode === "string") {
    if (/^[0-7]+$/.test(mode)) return Number.parseInt(mode, 8);
    throw invalidArgValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
  }
  validateInteger(mode, name, 0, 2 ** 32 - 1);
  return mode;
}

/** A user's and a group's. -1 leaves one as it is. @param {any} uid @param {any} gid @returns {[number, number]} */
function toOwner(uid, gid) {
  validateInteger(uid, "uid", -1, 2 ** 32 - 1);
  validateInteger(gid, "gid", -1, 2 ** 32 - 1);
  return [uid, gid];
}

/** @param {any} time @returns {number} */
function toSeconds(time, name = "time") {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === "string" && Number.isFinite(Number(time))) return Number(time);
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  throw invalidArgType(name, ["Date", "Time in seconds"], time);
}

/**
 * A string stands for `{ encoding }`.
 * @param {any} options
 * @returns {Record<string, any>}
 */
function toOptions(options) {
  if (options == null || typeof options === "function") return {};
  if (typeof options === "string") options = { encoding: options };
  else if (typeof options !== "object") throw invalidArgType("options", ["string", "Object"], options);
  const { encoding } = options;
  if (encoding && encoding !== "buffer" && !Buffer.isEncoding(encoding)) {
    throw invalidArgValue("encoding", encoding, "is invalid encoding");
  }
  validateAbortSignal(options.signal, "options.signal");
  return options;
}

/**
 * The same memory as plain bytes.
 * @param {any} view
 */
function bytesOf(view, name = "buffer") {
  if (ArrayBuffer.isView(view)) return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  throw invalidArgType(name, ["Buffer", "TypedArray", "DataView"], view);
}

/** @param {any} data @param {any} encoding @returns {Uint8Array} */
function dataToBytes(data, encoding, name = "data") {
  if (typeof data === "string") return Buffer.from(data, encoding || "utf8");
  if (ArrayBuffer.isView(data)) return bytesOf(data);
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView"], data);
}

/**
 * A file's name in the encoding that the caller asked for.
 * @param {string} name
 * @param {any} encoding
 */
function encodeName(name, encoding) {
  if (!encoding || encoding === "utf8") return name;
  return encoding === "buffer" ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}

/** @param {any} signal */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

module.exports = {
  bytesOf,
  dataToBytes,
  encodeName,
  throwIfAborted,
  toDescriptor,
  toFlags,
  toMode,
  toOptions,
  toOwner,
  toPath,
  toSeconds,
};
