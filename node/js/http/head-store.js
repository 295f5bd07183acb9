// The part of an outgoing message that collects its header fields and turns them into its head.

const { codedError, invalidArgType } = require("node/errors");
const {
  formatField,
  lists,
  toPairs,
  validateHeaderName,
  validateHeaderValue,
  validateText,
} = require("node/http/headers");
const { Stream } = require("node/stream/base");
const { validateString } = require("node/validators");
const { timeOrigin, timeStamp } = require("runtime/native");

/** @param {string} verb */
function headersSent(verb) {
  return codedError(
    Error,
    "ERR_HTTP_HEADERS_SENT",
    `Cannot ${verb} headers after they are sent to the client`,
  );
}

class HeadStore extends Stream {
  /**
   * The head as text, once it is settled.
   * @type {string | null}
   */
  _header = null;
  _trailer = "";
  _hasBody = true;
  /**
   * Known when the whole body is given to `end`.
   * @type {number | null}
   */
  _contentLength = null;
  /** The connection is to be closed after this message. */
  _last = false;
  /**
   * What to tell the client in a Keep-Alive field.
   * @type {string | undefined}
   */
  _keepAliveTerms;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  useChunkedEncodingByDefault = true;
  maxRequestsOnConnectionReached = false;
  sendDate = false;

  /**
   * By lower-case name. Null until a field is set.
   * @type {Map<string, [name: string, value: any]> | null}
   */
  #fields = null;
  /**
   * A field that was removed is not added automatically either.
   * @type {Set<string> | undefined}
   */
  #removed;
  /**
   * The lower-case names of fields whose values go on one line.
   * @type {string[] | undefined}
   */
  _uniqueHeaders;

  get headersSent() {
    return Boolean(this._header);
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    if (this._header) throw headersSent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    (this.#fields ??= new Map()).set(name.toLowerCase(), [name, value]);
    return this;
  }

  /** @param {any} headers A Headers or a Map. */
  setHeaders(headers) {
    if (this._header) throw headersSent("set");
    if (Array.isArray(headers) || typeof headers?.get !== "function") {
      throw invalidArgType("headers", ["Headers", "Map"], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === "set-cookie") cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader("set-cookie", cookies.flat()) : this;
  }

  /** @param {string} name @param {unknown} value */
  appendHeader(name, value) {
    if (this._header) throw headersSent("append");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const field = this.#fields?.get(name.toLowerCase());
    if (!field) return this.setHeader(name, value);
    field[1] = [field[1], value].flat();
    return this;
  }

  /** @param {string} name */
  getHeader(name) {
    validateString(name, "name");
    return this.#fields?.get(name.toLowerCase())?.[1];
  }

  /** @param {string} name */
  hasHeader(name) {
    return this.getHeader(name) !== undefined;
  }

  /** @param {string} name */
  removeHeader(name) {
    validateString(name, "name");
    if (this._header) throw headersSent("remove");
    this.#fields?.delete(name.toLowerCase());
    (this.#removed ??= new Set()).add(name.toLowerCase());
  }

  getHeaderNames() {
    return [...(this.#fields?.keys() ?? [])];
  }

  getRawHeaderNames() {
    return [...(this.#fields?.values() ?? [])].map(([name]) => name);
  }

  getHeaders() {
    const headers = Object.create(null);
    for (const [key, [, value]] of this.#fields ?? []) headers[key] = value;
    return headers;
  }

  /** @param {unknown} trailers */
  addTrailers(trailers) {
    this._trailer = "";
    for (const [name, value] of toPairs(
      Array.isArray(trailers) ? trailers : Object.entries(/** @type {object} */ (trailers)),
    )) {
      validateHeaderName(name, "Trailer name");
      validateText(value, `trailer content ["${name}"]`);
      this._trailer += this.#format(name, value);
    }
  }

  /** @param {string} name @param {unknown} value */
  #format(name, value) {
    const isJoined = Array.isArray(value) && this._uniqueHeaders?.includes(name.toLowerCase());
    return formatField(name, isJoined ? value.join("; ") : value);
  }

  /**
   * Settles the head, adding the fields that tell the peer where the body and the connection end.
   * @param {string} firstLine
   * @param {unknown} [given] Fields that replace the stored ones of their names.
   * @returns {Map<string, unknown>} The fields that the program chose.
   */
  _settleHead(firstLine, given) {
    let pairs = toPairs(given);
    for (const [name, value] of pairs) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
    if (this.#fields) {
      if (Array.isArray(given)) for (const [name] of pairs) this.#fields.delete(name.toLowerCase());
      for (const [name, value] of pairs)
        this[Array.isArray(given) ? "appendHeader" : "setHeader"](name, value);
      pairs = [...this.#fields.values()];
    }
    const chosen = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value]));
    let head = firstLine + pairs.map(([name, value]) => this.#format(name, value)).join("");
    if (this.sendDate && !chosen.has("date") && !this.#removed?.has("date")) {
      // Not `Date.now()`, which would count as the script reading the clock.
      head += formatField("Date", new Date(timeOrigin() + timeStamp()).toUTCString());
    }
    // A peer that sees chunks announced and no body may wait for them, so the connection cannot be used again.
    const { statusCode } = /** @type {any} */ (this);
    if ((statusCode === 204 || statusCode === 304) && lists(chosen.get("transfer-encoding"), "chunked"))
      this.shouldKeepAlive = false;
    head += this.#connectionFields(chosen) + this.#framingField(chosen);
    if (chosen.has("trailer") && !this.chunkedEncoding) {
      throw codedError(Error, "ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding");
    }
    this._header = `${head}\r\n`;
    return chosen;
  }

  /** @param {Map<string, unknown>} chosen */
  #connectionFields(chosen) {
    if (chosen.has("connection")) {
      if (lists(chosen.get("connection"), "close")) this._last = true;
      else this.shouldKeepAlive = true;
      return "";
    }
    if (this.#removed?.has("connection")) {
      this._last = !this.shouldKeepAlive;
      return "";
    }
    const canMarkEnd = chosen.has("content-length") || this.useChunkedEncodingByDefault || "agent" in this;
    if (!this.shouldKeepAlive || !canMarkEnd) this._last = true;
    if (this._last || this.maxRequestsOnConnectionReached) return "Connection: close\r\n";
    const terms = chosen.has("keep-alive") ? undefined : this._keepAliveTerms;
    return `Connection: keep-alive\r\n${terms ? formatField("Keep-Alive", terms) : ""}`;
  }

  /** @param {Map<string, unknown>} chosen */
  #framingField(chosen) {
    this.chunkedEncoding = this._hasBody && lists(chosen.get("transfer-encoding"), "chunked");
    if (chosen.has("content-length")) this._contentLength = Number(chosen.get("content-length"));
    if (chosen.has("content-length") || chosen.has("transfer-encoding") || !this._hasBody) return "";
    if (this.useChunkedEncodingByDefault) {
      if (this._contentLength !== null && !chosen.has("trailer") && !this.#removed?.has("content-length")) {
        return formatField("Content-Length", this._contentLength);
      }
      this.chunkedEncoding = !this.#removed?.has("transfer-encoding");
      if (this.chunkedEncoding) return "Transfer-Encoding: chunked\r\n";
    }
    // Only the end of the connection is left to mark the end of the body.
    this._last = true;
    return "";
  }
}

module.exports = { HeadStore, headersSent };
