// Standard input and output. The streams are made on first use, and `console` does without them
// until then, so most scripts never load `stream`.

const native = require("node/native");
const { thread } = require("node/process/thread");

/** @type {Record<number, any>} */
const outputs = {};

/** @param {1 | 2} fd */
function createOutput(fd) {
  const { Writable } = require("node/stream/writable");
  const stream = new Writable({
    /** @type {(chunk: Uint8Array, encoding: string, done: (error?: Error) => void) => void} */
    write(chunk, _encoding, done) {
      const failure = thread.writeOutput(fd, chunk);
      done(failure && require("node/errors").networkError(failure, "write"));
    },
    // A pipeline ends its destination, and the script still has things to print afterwards.
    /** @type {(error: Error | null, done: (error: Error | null) => void) => void} */
    destroy(error, done) {
      done(error);
      stream._writableState.revive();
    },
  });
  const size = native.terminalSize(fd);
  if (native.isTerminal(fd)) Object.assign(stream, require("node/tty/output"));
  return Object.assign(stream, { fd, _isStdio: true }, size && { columns: size[0], rows: size[1] });
}

/** @param {1 | 2} fd */
function outputStream(fd) {
  return (outputs[fd] ??= createOutput(fd));
}

/**
 * As in Node, a console ignores the first error of its stream, such as that of a pipe whose reader has gone.
 * A write that fails after that error was emitted is uncaught, which ends a script that prints for ever.
 * @type {(stream: any, text: string | Uint8Array) => void}
 */
function writeIgnoringErrors(stream, text) {
  stream.write(text);
  const isFirstError = stream.errored && !stream._writableState.errorEmitted;
  if (isFirstError && stream.listenerCount("error") === 0) stream.once("error", () => {});
}

/**
 * Goes through the stream once there is one, since a script may have replaced its `write`.
 * A write that fails is tried again there, so that the stream emits the error.
 * @param {1 | 2} fd
 * @param {string | Uint8Array} text
 */
function print(fd, text) {
  if (outputs[fd] || thread.writeOutput(fd, text)) writeIgnoringErrors(outputStream(fd), text);
}

function createInput() {
  const { Buffer } = require("node/buffer");
  const { Readable } = require("node/stream/readable");
  const { cancelTask } = require("runtime/native");
  let wantsData = false;
  /** @type {number | undefined} */
  let pendingRead;

  const startReading = () => {
    if (!wantsData || pendingRead !== undefined) return;
    pendingRead = native.readInput((bytes) => {
      pendingRead = undefined;
      wantsData = false;
      stream.push(bytes.length > 0 ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : null);
    });
  };
  const stopReading = () => {
    if (pendingRead !== undefined) cancelTask(pendingRead);
    pendingRead = undefined;
  };
  const stream = new Readable({
    read() {
      wantsData = true;
      if (!stream.isPaused() || stream.listenerCount("readable") > 0) startReading();
    },
    /** @type {(error: Error | null, done: (error: Error | null) => void) => void} */
    destroy(error, done) {
      stopReading();
      done(error);
    },
  });
  // A paused standard input lets the process end.
  stream.on("pause", stopReading).on("resume", startReading);
  /** @param {unknown} isRaw */
  function setRawMode(isRaw) {
    const failure = native.setRawMode(Boolean(isRaw));
    if (failure) stream.emit("error", require("node/errors").networkError(failure, "setRawMode"));
    return Object.assign(stream, { isRaw: Boolean(isRaw) && !failure });
  }
  return Object.assign(stream, { fd: 0 }, native.isTerminal(0) && { isTTY: true, isRaw: false, setRawMode });
}

module.exports = { createInput, outputStream, print, writeIgnoringErrors };
