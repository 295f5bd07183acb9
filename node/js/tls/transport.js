// A socket, or any other duplex stream, in the shape of a handle, so that TLS can run over it.

const native = require("node/native");
const { Socket } = require("node/net/socket");
const { nextTick } = require("node/process/next-tick");

/** @typedef {import("node/net/handle").Reader} Reader */
/** @typedef {import("node/native").SystemFailure} SystemFailure */

/** @param {any} error @returns {SystemFailure} */
const toFailure = ({ code, errno }) =>
  errno
    ? { failed: true, code, errno, description: "" }
    : { failed: true, code: "EPIPE", errno: -32, description: "" };

class StreamTransport {
  #stream;
  /** @type {Reader | undefined} */
  #reader;
  #hasBegun = false;
  #isClosed = false;

  /** @param {any} stream From now on, a socket's own listeners get nothing that it reads. */
  constructor(stream) {
    this.#stream = stream;
    stream.once("close", () => (this.#isClosed = true));
    if (stream instanceof Socket) {
      stream._setReading(false);
      stream._isWrapped = true;
    }
  }

  /** @param {Reader | undefined} reader */
  read(reader) {
    this.#reader = reader;
    if (this.#hasBegun) return this.#follow();
    this.#hasBegun = true;
    // The script may still put back what it has peeked at.
    nextTick(() => this.#begin());
  }

  #begin() {
    const [stream, reader] = [this.#stream, this.#reader];
    if (!reader) return void (this.#hasBegun = false);
    if (stream instanceof Socket) {
      for (let chunk; stream.readableLength > 0 && (chunk = stream.read());) reader(chunk);
      if (stream._readableState.ended) reader(null);
    } else {
      const notBytes = () =>
        require("node/errors").codedError(
          Error,
          "ERR_STREAM_WRAP",
          "Stream has StringDecoder set or is in objectMode",
        );
      stream.on("data", (/** @type {unknown} */ chunk) =>
        chunk instanceof Uint8Array ? reader(chunk) : stream.emit("error", notBytes()),
      );
      stream.once("end", () => reader(null));
    }
    this.#follow();
  }

  #follow() {
    if (this.#stream instanceof Socket) this.#stream._handle?.read(this.#reader);
    else this.#stream[this.#reader ? "resume" : "pause"]();
  }

  /** @param {Uint8Array} bytes @param {(failure: SystemFailure | undefined) => void} callback */
  write(bytes, callback) {
    const stream = this.#stream;
    if (stream.destroyed || stream.writableEnded) return toFailure({});
    if (stream instanceof Socket && !stream.pending && stream.writableLength === 0)
      return stream._handle?.write(bytes, callback);
    stream.write(bytes, (/** @type {unknown} */ error) => callback(error ? toFailure(error) : undefined));
    return false;
  }

  /** @param {() => void} callback */
  shutdown(callback) {
    this.#stream.end(() => callback());
  }

  /** @param {() => void} callback */
  close(callback) {
    if (this.#stream instanceof Socket && !this.#isClosed) this.#stream.once("close", callback);
    else native.queueClose("unopened-socket-close", callback);
    this.#stream.destroy();
  }

  /** @returns {import("node/net/handle").Handle | undefined} */
  get system() {
    return this.#stream._handle?.system;
  }

  /** @param {boolean} isReferenced */
  setReferenced(isReferenced) {
    this.#stream[isReferenced ? "ref" : "unref"]?.();
  }
}

exports.StreamTransport = StreamTransport;
