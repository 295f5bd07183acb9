// https://w3c.github.io/FileAPI/#reading-data-section

const { cancelTask, decode, encodingName, queueReadResult } = require("runtime/native");
const { btoa } = require("runtime/intrinsics");
const { defineInterface, domException, failedTo } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { toBlobContents } = require("runtime/files/blob");
const { concatenate, isomorphicDecode } = require("runtime/files/bytes");
const { parseMimeType } = require("runtime/net/mime-type");
const { fireProgressEvent } = require("runtime/net/progress-event");

/** @typedef {import("runtime/files/blob").Contents} Contents */

const EMPTY = 0;
const LOADING = 1;
const DONE = 2;

// https://w3c.github.io/FileAPI/#blob-package-data

/** @param {Contents} contents */
const asArrayBuffer = ({ bytes }) => concatenate([bytes]).buffer;

/** @param {Contents} contents */
const asBinaryString = ({ bytes }) => isomorphicDecode(bytes);

/** @param {Contents} contents */
const asDataUrl = ({ bytes, type }) =>
  `data:${type || "application/octet-stream"};base64,${btoa(isomorphicDecode(bytes))}`;

/** @type {(contents: Contents, label: string) => string} */
function asText({ bytes, type }, label) {
  const encoding = encodingName(label) ?? encodingName(parseMimeType(type)?.parameters.charset ?? "");
  return decode(bytes, encoding);
}

class FileReader extends EventTarget {
  #state = EMPTY;
  /** @type {string | ArrayBuffer | null} */
  #result = null;
  /** @type {Error | null} */
  #error = null;
  #task = 0;
  #size = 0;

  get readyState() {
    return this.#state;
  }
  get result() {
    return this.#result;
  }
  get error() {
    return this.#error;
  }

  /** @param {unknown} blob */
  readAsArrayBuffer(blob) {
    this.#read(blob, "FileReader.readAsArrayBuffer", asArrayBuffer);
  }

  /** @param {unknown} blob */
  readAsBinaryString(blob) {
    this.#read(blob, "FileReader.readAsBinaryString", asBinaryString);
  }

  /** @param {unknown} blob */
  readAsText(blob, encoding = "") {
    const label = `${encoding}`;
    this.#read(blob, "FileReader.readAsText", (contents) => asText(contents, label));
  }

  /** @param {unknown} blob */
  readAsDataURL(blob) {
    this.#read(blob, "FileReader.readAsDataURL", asDataUrl);
  }

  abort() {
    this.#result = null;
    if (this.#state !== LOADING) return;
    cancelTask(this.#task);
    this.#error = domException("AbortError", "The read was aborted by a call to abort().");
    this.#finish("abort", 0);
  }

  /** @type {(blob: unknown, where: string, convert: (contents: Contents) => string | ArrayBuffer) => void} */
  #read(blob, where, convert) {
    const contents = toBlobContents(blob, where);
    if (this.#state === LOADING) {
      throw domException(
        "InvalidStateError",
        `${failedTo(where)}: The object is already busy reading Blobs.`,
      );
    }
    this.#state = LOADING;
    this.#result = this.#error = null;
    const size = (this.#size = contents.bytes.length);
    const load = () => {
      this.#result = convert(contents);
      this.#finish("load", size);
    };
    // Each task queues the next before its event, so that a listener's `abort()` cancels it.
    const progress = () => {
      this.#task = queueReadResult(["file-reader", "load"], load);
      if (size > 0) fireProgressEvent(this, "progress", size, size);
    };
    this.#task = queueReadResult(["file-reader", "loadstart"], () => {
      this.#task = queueReadResult(["file-reader", "progress"], progress);
      fireProgressEvent(this, "loadstart", 0, size);
    });
  }

  /** @type {(type: string, loaded: number) => void} */
  #finish(type, loaded) {
    this.#state = DONE;
    fireProgressEvent(this, type, loaded, this.#size);
    // A listener may have started another read.
    if (this.#state !== LOADING) fireProgressEvent(this, "loadend", loaded, this.#size);
  }
}
defineInterface(FileReader, { EMPTY, LOADING, DONE });
defineEventHandlers(FileReader.prototype, ["loadstart", "progress", "load", "abort", "error", "loadend"]);

class FileReaderSync {
  /** @param {unknown} blob */
  readAsArrayBuffer(blob) {
    return asArrayBuffer(toBlobContents(blob, "FileReaderSync.readAsArrayBuffer"));
  }

  /** @param {unknown} blob */
  readAsBinaryString(blob) {
    return asBinaryString(toBlobContents(blob, "FileReaderSync.readAsBinaryString"));
  }

  /** @param {unknown} blob */
  readAsText(blob, encoding = "") {
    return asText(toBlobContents(blob, "FileReaderSync.readAsText"), `${encoding}`);
  }

  /** @param {unknown} blob */
  readAsDataURL(blob) {
    return asDataUrl(toBlobContents(blob, "FileReaderSync.readAsDataURL"));
  }
}
defineInterface(FileReaderSync);

module.exports = { FileReader, FileReaderSync };
