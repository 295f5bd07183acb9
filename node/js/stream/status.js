// Questions about anything that looks like a stream: ours, an HTTP message, or a package's own.
// Where a stream cannot tell, the answer is null.

const { abortError } = require("node/errors");
const { nextTick } = require("node/process/next-tick");

/** @typedef {(stream: any) => boolean} Test */
/** @typedef {(stream: any) => boolean | null} Question */

/** @param {any} value @param {string[]} names */
const hasMethods = (value, ...names) => names.every((name) => typeof value?.[name] === "function");

/** @type {Test} */
const isNodeStream = (value) =>
  Boolean(value?._readableState || value?._writableState) ||
  hasMethods(value, "on", "write") ||
  hasMethods(value, "on", "pipe");

/** @type {Test} */
const hasReadableSide = (value) =>
  hasMethods(value, "on", "pipe") &&
  (!value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false));

/** @type {Test} */
const hasWritableSide = (value) =>
  hasMethods(value, "on", "write") && (!value._readableState || value._writableState?.writable !== false);

/** @type {Test} */
const isWebReadable = (value) => !isNodeStream(value) && hasMethods(value, "getReader", "pipeThrough");
/** @type {Test} */
const isWebWritable = (value) => !isNodeStream(value) && hasMethods(value, "getWriter", "abort");
/** @type {Test} */
const isWebTransform = (value) => isWebReadable(value?.readable) && isWebWritable(value.writable);

/** @type {Test} */
const isIterable = (value) =>
  typeof value?.[Symbol.asyncIterator] === "function" || typeof value?.[Symbol.iterator] === "function";

/** @type {Test} */
const isClientRequest = (value) => hasMethods(value, "setHeader", "abort");
/** @type {Test} */
const isOutgoingMessage = (value) => hasMethods(value, "setHeader", "_implicitHeader");
/** @type {Test} */
const isServerResponse = (value) => isOutgoingMessage(value) && hasMethods(value, "writeHead");
/** @type {Test} */
const isServerRequest = (value) => hasMethods(value, "_dump") && value.req === undefined;

/** @type {Question} */
function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  return Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
}

/** @type {Test} */
function isClosed(stream) {
  if (typeof stream.closed === "boolean") return stream.closed;
  return Boolean(stream._writableState?.closed || stream._readableState?.closed);
}

/**
 * `end` was emitted or, unless `strictly`, is all that is left.
 * @param {any} stream
 */
function hasEnded(stream, strictly = true) {
  if (!hasReadableSide(stream)) return null;
  const side = stream._readableState;
  if (side?.errored) return false;
  if (typeof side?.endEmitted !== "boolean") return null;
  return side.endEmitted || (!strictly && side.ended && side.length === 0);
}

/**
 * `finish` was emitted or, unless `strictly`, is all that is left.
 * @param {any} stream
 */
function hasFinished(stream, strictly = true) {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const side = stream._writableState;
  if (side?.errored) return false;
  if (typeof side?.finished !== "boolean") return null;
  return side.finished || (!strictly && side.ended && side.length === 0);
}

/** @type {Question} */
function isReadable(stream) {
  if (typeof stream?.readable !== "boolean") return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

/** @type {Question} */
function isWritable(stream) {
  if (typeof stream?.writable !== "boolean") return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && stream.writableEnded !== true;
}

/** @type {Test} */
const isErrored = (stream) =>
  Boolean(stream?._readableState?.errorEmitted ?? stream?._writableState?.errorEmitted);

/** @type {Test} */
const isDisturbed = (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted);

/**
 * Destroys a stream of any kind, by whatever means it has.
 * @param {any} stream
 * @param {unknown} [error]
 */
function tearDown(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = abortError();
  if (isServerRequest(stream)) {
    // The connection stays open, so that the server can still answer.
    stream.socket = null;
    stream.destroy(error);
  } else if (isClientRequest(stream)) stream.abort();
  else if (isClientRequest(stream.req)) stream.req.abort();
  else if (typeof stream.destroy === "function") stream.destroy(error);
  else if (typeof stream.close === "function") stream.close();
  else {
    if (error) nextTick(() => stream.emit("error", error));
    nextTick(() => stream.emit("close"));
  }
}

module.exports = {
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isNodeStream,
  isReadable,
  isServerResponse,
  isWebReadable,
  isWebTransform,
  isWebWritable,
  isWritable,
  tearDown,
};
