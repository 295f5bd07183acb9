// Immutable bytes in memory, with a type. https://w3c.github.io/FileAPI/#blob-section

const { encodeUtf8, now, queueReadResult, scope, timeOrigin } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { Promise, TypeError, exec, queueMicrotask, replaceAll, toLowerCase } = require("runtime/intrinsics");
const { bytesOf, defineInterface, defineMembers, failedTo, requireArguments } = require("runtime/webidl");
const { toDictionary, toEnum, toSequence, toUSVString } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");
const { concatenate, utf8Decode, viewOf } = require("runtime/files/bytes");

const { floor, max, min, trunc } = Math;

/** @typedef {import("runtime/files/bytes").Bytes} Bytes */
/** @typedef {{ bytes: Bytes, type: string }} Contents */

/** @type {Brand<Contents>} */
const blobs = new Brand("Blob");
/** @type {Brand<{ name: string, lastModified: number, relativePath?: string }>} */
const files = new Brand("File");

/** @type {(type: string) => string} */
const normalizeType = (type) => (exec(/[^\x20-\x7e]/, type) ? "" : toLowerCase(type));

/** @type {(parts: unknown, where: string) => (string | Uint8Array)[]} */
const toParts = (parts, where) =>
  toSequence(parts, where, (part) => blobs.find(part)?.bytes ?? bytesOf(part) ?? `${part}`);

/**
 * https://w3c.github.io/FileAPI/#process-blob-parts
 * @type {(parts: (string | Uint8Array)[], options: Record<string, any>, where: string) => Contents}
 */
function processParts(parts, options, where) {
  const { endings = "transparent" } = options;
  const isNative = toEnum(endings, ["transparent", "native"], where) === "native";
  const { type = "" } = options;
  const normalType = normalizeType(`${type}`);
  const pieces = [];
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (typeof part !== "string") pieces[i] = part;
    else pieces[i] = encodeUtf8(isNative ? replaceAll(replaceAll(part, "\r\n", "\n"), "\r", "\n") : part);
  }
  return { bytes: concatenate(pieces), type: normalType };
}

/**
 * A position given to `slice`: a [Clamp] integer, which counts from the end when negative.
 * @type {(value: any, size: number) => number}
 */
function toPosition(value, size) {
  const number = +value || 0;
  const nearest = floor(number + 0.5);
  const index = nearest - number === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
  return index < 0 ? max(size + index, 0) : min(index, size);
}

/**
 * Browsers read a blob in a task, and Node two microtasks later.
 * @param {() => void} steps
 */
function queueRead(steps) {
  if (scope === "node") queueMicrotask(() => queueMicrotask(steps));
  else queueReadResult("read-blob", steps);
}

/** @type {<T>(blob: unknown, convert: (bytes: Bytes) => T) => Promise<T>} */
const read = (blob, convert) =>
  blobs.promise(blob, ({ bytes }) => new Promise((resolve) => queueRead(() => resolve(convert(bytes)))));

class Blob {
  constructor(parts = undefined, options = undefined) {
    const list = parts === undefined ? [] : toParts(parts, "Blob");
    blobs.attach(this, processParts(list, toDictionary(options, "Blob"), "Blob"));
  }

  get size() {
    return blobs.of(this).bytes.length;
  }

  get type() {
    return blobs.of(this).type;
  }

  /** @returns {Blob} */
  slice(start = 0, end = Infinity, type = "") {
    const { bytes } = blobs.of(this);
    const from = toPosition(start, bytes.length);
    return createBlob(viewOf(bytes, from, max(from, toPosition(end, bytes.length))), `${type}`);
  }

  stream() {
    const { streamOfBytes } = require("runtime/streams/from-bytes");
    return require("runtime/streams/readable-stream").wrapReadable(
      streamOfBytes(blobs.of(this).bytes, queueRead),
    );
  }

  text() {
    return read(this, utf8Decode);
  }

  arrayBuffer() {
    return read(this, (bytes) => concatenate([bytes]).buffer);
  }

  bytes() {
    return read(this, (bytes) => concatenate([bytes]));
  }

  [SERIALIZE]() {
    const { bytes, type } = blobs.of(this);
    const file = files.find(this);
    // Cloning a slice would copy the whole of its parent's buffer.
    const own = bytes.length === bytes.buffer.byteLength ? bytes : concatenate([bytes]);
    return ["runtime/files/blob", [own, type, file?.name, file?.lastModified]];
  }
}
defineInterface(Blob);

const currentTime = () => floor(timeOrigin() + now());

class File extends Blob {
  /**
   * @param {unknown} parts
   * @param {unknown} fileName
   */
  constructor(parts, fileName, options = undefined) {
    requireArguments(arguments.length, 2, "File");
    super();
    const list = toParts(parts, "File");
    const name = toUSVString(fileName);
    const members = toDictionary(options, "File");
    blobs.attach(this, processParts(list, members, "File"));
    const { lastModified = currentTime() } = members;
    const time = trunc(+lastModified);
    files.attach(this, { name, lastModified: time - time === 0 ? time : 0 });
  }

  get name() {
    return files.of(this).name;
  }

  get lastModified() {
    return files.of(this).lastModified;
  }
}
defineInterface(File);
if (scope !== "node") {
  defineMembers(File.prototype, {
    get webkitRelativePath() {
      return files.of(this).relativePath ?? "";
    },
  });
}

/**
 * The blob keeps `bytes`, which must not change afterwards.
 * @type {(bytes: Bytes, type: string) => Blob}
 */
const createBlob = (bytes, type) => blobs.wrap(Blob.prototype, { bytes, type: normalizeType(type) });

/** @type {(bytes: Bytes, name: string, type: string, lastModified?: number) => File} */
function createFile(bytes, name, type, lastModified = currentTime()) {
  const file = blobs.wrap(File.prototype, { bytes, type: normalizeType(type) });
  files.attach(file, { name, lastModified });
  return file;
}

/** @type {(value: unknown, where: string) => Contents} */
function toBlobContents(value, where) {
  const contents = blobs.find(value);
  if (!contents) throw new TypeError(`${failedTo(where)}: The provided value is not of type 'Blob'.`);
  return contents;
}

/** @type {(head: any[]) => Blob} */
const deserialize = ({ 0: bytes, 1: type, 2: name, 3: lastModified }) =>
  name === undefined ? createBlob(bytes, type) : createFile(bytes, name, type, lastModified);

module.exports = {
  Blob,
  File,
  createBlob,
  createFile,
  deserialize,
  toBlobContents,
  /** @type {(value: unknown) => value is Blob} */
  isBlob: (value) => blobs.find(value) !== undefined,
  /** @type {(value: unknown) => value is File} */
  isFile: (value) => files.find(value) !== undefined,
  /** The blob's own bytes, not a copy. @param {Blob} blob */
  blobBytes: (blob) => blobs.of(blob).bytes,
  /** @param {Blob} blob */
  blobType: (blob) => blobs.of(blob).type,
  /** @param {File} file */
  fileDetails: (file) => files.of(file),
};
