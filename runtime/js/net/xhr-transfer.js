// One `send()` of an XMLHttpRequest: the request, its timeout, and the events that it causes.
// https://xhr.spec.whatwg.org/#the-send()-method

const native = require("runtime/native");
const { domException, failedTo } = require("runtime/webidl");
const { printFailure } = require("runtime/net/failure");
const { fireProgressEvent } = require("runtime/net/progress-event");
const { XhrResponse } = require("runtime/net/xhr-response");

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };

/**
 * The XMLHttpRequest, as its transfer sees it.
 * @typedef {object} Client
 * @property {object} target
 * @property {object | null} upload
 * @property {(state: number) => void} changeState Also fires `readystatechange`.
 * @property {() => import("runtime/net/mime-type").MimeType | undefined} overrideType
 */

class Transfer {
  /** @type {XhrResponse | null} Null before the head arrives, and after a failure. */
  response = null;
  /** Any listener may call `abort()` or `open()`, so this is checked after every event. */
  isActive = true;
  #init;
  #client;
  #isUploading;
  #startTime = native.timeStamp();
  /** @type {number | undefined} */
  #request;
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {native.RequestInit} init
   * @param {Client} client
   */
  constructor(init, client) {
    this.#init = { ...init, initiator: /** @type {const} */ ("xhr") };
    this.#client = client;
    this.#isUploading = init.body !== undefined;
  }

  /** @param {() => number} timeout */
  start(timeout) {
    fireProgressEvent(this.#client.target, "loadstart", 0, 0);
    if (this.isActive && this.#isUploading) this.#fireAtUpload("loadstart", 0, this.#init.body?.length ?? 0);
    if (!this.isActive) return;
    this.#request = native.request(this.#init, (head) => this.#receiveHead(head));
    this.setTimeout(timeout());
  }

  /**
   * Blocks the thread. The wait cannot be cut short, so a timeout is noticed only afterwards.
   * @param {number} timeout
   */
  runSynchronously(timeout) {
    const result = native.loadSync(this.#init);
    const isLate = timeout > 0 && native.timeStamp() - this.#startTime > timeout;
    if (result.error !== undefined || isLate) {
      this.isActive = false;
      if (result.error !== undefined) printFailure(this.#init.url, result.error);
      const message = `${failedTo("XMLHttpRequest.send")}: Failed to load '${this.#init.url}'.`;
      throw domException(isLate ? "TimeoutError" : "NetworkError", message);
    }
    this.response = new XhrResponse(result, this.#client.overrideType);
    this.response.append(result.bytes);
    this.#succeed(this.response);
  }

  /** @param {number} timeout Counted from `send()`, even if it is set later. */
  setTimeout(timeout) {
    if (this.#timer !== undefined) native.cancelTask(this.#timer);
    this.#timer = undefined;
    if (timeout === 0 || !this.isActive) return;
    const left = this.#startTime + timeout - native.timeStamp();
    this.#timer = native.queueTaskAfter("networking", "xhr-timeout", left > 0 ? left : 0, () =>
      this.fail("timeout"),
    );
  }

  /** Ends the transfer and fires no event. */
  stop() {
    if (this.isActive && this.#request !== undefined) native.abortRequest(this.#request);
    this.isActive = false;
    this.setTimeout(0);
  }

  /**
   * https://xhr.spec.whatwg.org/#request-error-steps
   * @param {"abort" | "error" | "timeout"} type
   */
  fail(type) {
    this.stop();
    this.response = null;
    this.#client.changeState(STATES.DONE);
    if (this.#isUploading) {
      this.#isUploading = false;
      this.#fireAtUpload(type, 0, 0);
      this.#fireAtUpload("loadend", 0, 0);
    }
    fireProgressEvent(this.#client.target, type, 0, 0);
    fireProgressEvent(this.#client.target, "loadend", 0, 0);
  }

  /** @param {native.ResponseHead | native.Failure} head */
  #receiveHead(head) {
    if (head.error !== undefined) return this.#failOnNetwork(head.error);
    if (this.#isUploading) this.#finishUpload();
    if (!this.isActive) return;
    const response = (this.response = new XhrResponse(head, this.#client.overrideType));
    this.#client.changeState(STATES.HEADERS_RECEIVED);
    this.#readNext(response);
  }

  /** The body goes to the browser process in one piece, and the response is the sign that it was sent. */
  #finishUpload() {
    const length = this.#init.body?.length ?? 0;
    if (length > 0) this.#fireAtUpload("progress", length, length);
    if (!this.isActive) return;
    this.#isUploading = false;
    this.#fireAtUpload("load", length, length);
    this.#fireAtUpload("loadend", length, length);
  }

  /** @param {XhrResponse} response */
  #readNext(response) {
    if (!this.isActive) return;
    native.readBody(/** @type {number} */ (this.#request), false, (chunk) => {
      if (chunk.error !== undefined) return this.#failOnNetwork(chunk.error);
      if (chunk.bytes.length > 0) {
        response.append(chunk.bytes);
        this.#client.changeState(STATES.LOADING);
        if (this.isActive)
          fireProgressEvent(this.#client.target, "progress", response.received, response.total);
      }
      if (!chunk.done) this.#readNext(response);
      else if (this.isActive) this.#succeed(response);
    });
  }

  /** @param {XhrResponse} response */
  #succeed(response) {
    this.isActive = false;
    this.setTimeout(0);
    response.isComplete = true;
    this.#client.changeState(STATES.DONE);
    fireProgressEvent(this.#client.target, "load", response.received, response.total);
    fireProgressEvent(this.#client.target, "loadend", response.received, response.total);
  }

  /** @param {string} cause */
  #failOnNetwork(cause) {
    printFailure(this.#init.url, cause);
    this.fail("error");
  }

  /** @type {(type: string, loaded: number, total: number) => void} */
  #fireAtUpload(type, loaded, total) {
    if (this.#client.upload) fireProgressEvent(this.#client.upload, type, loaded, total);
  }
}

module.exports = { STATES, Transfer };
