// https://nodejs.org/api/http.html#class-httpserverresponse

const { asText, codedError, invalidArgValue } = require("node/errors");
const { headersSent } = require("node/http/head-store");
const {
  formatField,
  lists,
  validateHeaderName,
  validateHeaderValue,
  validateText,
} = require("node/http/headers");
const { OutgoingMessage } = require("node/http/outgoing");
const { STATUS_CODES } = require("node/http/vocabulary");
const { validateObject } = require("node/validators");

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s]+(?:=(")?[^;"\s]*\1)?)*$/;

/** @this {any} */
function onSocketClose() {
  this._httpMessage?._emitClose();
}

class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  /** @type {string | undefined} */
  statusMessage;
  sendDate = true;
  /** The client is holding its body back until it gets "100 Continue". */
  _owesContinue = false;

  /** @param {any} request @param {object} [options] */
  constructor(request, options) {
    super(options);
    this.req = request;
    if (request.method === "HEAD") this._hasBody = false;
    if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
      this.useChunkedEncodingByDefault = lists(request.headers.te, "chunked");
      this.shouldKeepAlive = false;
    }
  }

  /** @param {any} socket */
  assignSocket(socket) {
    if (socket._httpMessage)
      throw codedError(Error, "ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket");
    socket._httpMessage = this;
    socket.on("close", onSocketClose);
    this.socket = socket;
    this.emit("socket", socket);
    this._flush();
  }

  /** @param {any} socket */
  detachSocket(socket) {
    socket.removeListener("close", onSocketClose);
    socket._httpMessage = this.socket = null;
  }

  _implicitHeader() {
    this.writeHead(this.statusCode);
  }

  /** @param {any} statusCode @param {any} [reason] @param {any} [headers] */
  writeHead(statusCode, reason, headers) {
    if (this._header) throw headersSent("write");
    const status = statusCode | 0;
    if (status < 100 || status > 999) {
      throw codedError(
        RangeError,
        "ERR_HTTP_INVALID_STATUS_CODE",
        `Invalid status code: ${asText(statusCode)}`,
      );
    }
    if (typeof reason === "string") this.statusMessage = reason;
    else {
      this.statusMessage ||= STATUS_CODES[status] ?? "unknown";
      headers ??= reason;
    }
    validateText(this.statusMessage, "statusMessage");
    this.statusCode = status;
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // The body that was held back may or may not follow, so the connection cannot be used again.
    if (this._owesContinue) this.shouldKeepAlive = false;
    this._settleHead(`HTTP/1.1 ${status} ${this.statusMessage}\r\n`, headers);
    return this;
  }

  /** @param {number} status @param {string} fields @param {unknown} callback */
  #writeInterim(status, fields, callback) {
    this._writeRaw(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${fields}\r\n`, "latin1", callback);
  }

  /** @param {unknown} [callback] */
  writeContinue(callback) {
    this._owesContinue = false;
    this.#writeInterim(100, "", callback);
  }

  /** @param {unknown} [callback] */
  writeProcessing(callback) {
    this.#writeInterim(102, "", callback);
  }

  /** @param {Record<string, any>} hints @param {unknown} [callback] */
  writeEarlyHints(hints, callback) {
    validateObject(hints, "hints");
    const { link, ...others } = hints;
    if (link == null || (Array.isArray(link) && link.length === 0)) return;
    if (![link].flat().every((each) => typeof each === "string" && LINK.test(each))) {
      throw invalidArgValue(
        "hints",
        link,
        'must be an array or string of format "</styles.css>; rel=preload; as=style"',
      );
    }
    let fields = "";
    for (const [name, value] of Object.entries({ Link: [link].flat().join(", "), ...others })) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
      fields += formatField(name, value);
    }
    this.#writeInterim(103, fields, callback);
  }
}

Object.assign(ServerResponse.prototype, { writeHeader: ServerResponse.prototype.writeHead });

module.exports = { ServerResponse };
