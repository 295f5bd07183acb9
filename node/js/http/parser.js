// Cuts a connection's bytes into HTTP/1 messages. Its errors have the codes of Node's parser.
// https://www.rfc-editor.org/rfc/rfc9112

const { Buffer } = require("node/buffer");
const { groupFields, lists } = require("node/http/headers");
const { ParseError, readHead } = require("node/http/head");

const MAX_HEADER_SIZE = 16 * 1024;
const MAX_CHUNK_EXTENSIONS = 16 * 1024;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** @typedef {import("node/native").HttpHead & {majorVersion: number, keepAlive: boolean, upgrade: boolean}} Head */
/**
 * @typedef {object} Listener
 * @property {(head: Head) => "body" | "no-body" | "upgrade"} onHead Says what follows the head.
 * @property {(chunk: any) => void} onBody
 * @property {(trailers: string[]) => void} onComplete
 */
/**
 * @typedef {"head" | "body" | "chunk-size" | "chunk" | "chunk-end" | "trailers" | "until-close" | "closed" |
 * "bad-coding" | "stopped"} State
 */

class Parser {
  /** @type {State} */
  #state = "head";
  /**
   * What has arrived and is not parsed yet.
   * @type {any}
   */
  #input = Buffer.alloc(0);
  /** The bytes that the body or the chunk still lacks. */
  #missing = 0;
  /** @type {string[]} */
  #trailers = [];
  #trailersSize = 0;
  #keepAlive = true;
  #isRequest;
  #maxHeaderSize;
  #isLenient;
  #mostFields;
  #listener;
  /** @type {ParseError | undefined} Whatever comes after it gets the same answer. */
  #failure;
  /** @type {unknown} The message that is being read, as Node's `socket.parser` has it. */
  incoming = null;
  /**
   * After an upgrade: the first bytes of the new protocol.
   * @type {any}
   */
  rest;

  /** @param {boolean} isRequest @param {any} limits The server, or the client's request. @param {Listener} listener */
  constructor(isRequest, { insecureHTTPParser, maxHeaderSize, maxHeadersCount }, listener) {
    this.#isRequest = isRequest;
    this.#maxHeaderSize = maxHeaderSize || MAX_HEADER_SIZE;
    this.#isLenient = Boolean(insecureHTTPParser);
    this.#mostFields = maxHeadersCount || Infinity;
    this.#listener = listener;
  }

  get isMidMessage() {
    return this.#state === "head"
      ? this.#input.length > 0
      : this.#state !== "closed" && this.#state !== "stopped";
  }

  /** @param {any} data @returns {Error | undefined} */
  feed(data) {
    if (this.#failure) return this.#describe(this.#failure, data, 0);
    if (this.#state === "stopped") return;
    this.#input = this.#input.length === 0 ? data : Buffer.concat([this.#input, data]);
    try {
      while ((this.#input.length > 0 || this.#state === "bad-coding") && this.#step());
    } catch (thrown) {
      // Anything else was thrown by the program's own listeners.
      if (!(thrown instanceof ParseError)) throw thrown;
      this.#state = "stopped";
      this.#failure = thrown;
      return this.#describe(thrown, data, Math.max(data.length - this.#input.length + thrown.position, 0));
    }
  }

  /** @param {ParseError} failure @param {unknown} rawPacket @param {number} bytesParsed */
  #describe({ error }, rawPacket, bytesParsed) {
    return Object.assign(new Error(error.message), { bytesParsed }, error, { rawPacket });
  }

  /** The connection is gone, so what is left of the input is dropped. */
  free() {
    this.#state = "stopped";
  }

  /**
   * The peer has ended its side.
   * @returns {Error | undefined}
   */
  finish() {
    if (this.#state === "until-close") this.#complete();
    const wasCut = this.isMidMessage;
    this.#state = "stopped";
    if (wasCut)
      return Object.assign(new ParseError("INVALID_EOF_STATE", "Invalid EOF state").error, {
        message: "Parse Error",
      });
  }

  /** @returns {boolean} False when more bytes are needed. */
  #step() {
    switch (this.#state) {
      case "head":
        return this.#skipBlankLines() || this.#readHead();
      case "body":
      case "chunk":
      case "until-close":
        return this.#readBody();
      case "chunk-size":
      case "chunk-end":
      case "trailers":
        return this.#readLine();
      case "closed":
        if (this.#skipBlankLines()) return true;
        throw new ParseError("CLOSED_CONNECTION", "Data after `Connection: close`");
      case "bad-coding":
        throw new ParseError("INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`");
      case "stopped":
        return false;
    }
  }

  /** @param {number} count */
  #take(count) {
    const taken = this.#input.subarray(0, count);
    this.#input = this.#input.subarray(count);
    return taken;
  }

  #isStopped() {
    return this.#state === "stopped";
  }

  #skipBlankLines() {
    const isBlank = this.#input[0] === CARRIAGE_RETURN || this.#input[0] === LINE_FEED;
    if (isBlank) this.#take(1);
    return isBlank;
  }

  #readHead() {
    const head = readHead(this.#input, this.#isRequest, this.#isLenient);
    const { length } = head ?? this.#input;
    if (length > this.#maxHeaderSize) throw new ParseError("HEADER_OVERFLOW", "Header overflow", length);
    if (!head) return false;

    const fields = groupFields(head.headers);
    const { connection } = fields;
    const bodyState = this.#framing(head, fields);
    this.#take(head.length);
    head.headers.splice(2 * this.#mostFields);
    const isPersistent =
      head.majorVersion > 0 && head.minorVersion > 0
        ? !lists(connection, "close")
        : lists(connection, "keep-alive");
    const asksUpgrade = "upgrade" in fields && lists(connection, "upgrade");
    const upgrade = this.#isRequest
      ? asksUpgrade || head.method === "CONNECT"
      : asksUpgrade && head.status === 101;
    this.#keepAlive = isPersistent && bodyState !== "until-close";
    this.#state = bodyState ?? "body";

    const next = this.#listener.onHead({ ...head, keepAlive: this.#keepAlive, upgrade });
    if (!this.#isRequest && head.status < 200) this.#keepAlive = true;
    if (this.#isStopped()) return false;
    if (next !== "body" || !bodyState) this.#complete();
    if (next === "upgrade") {
      this.#state = "stopped";
      this.rest = this.#input;
    }
    return true;
  }

  /**
   * https://www.rfc-editor.org/rfc/rfc9112#name-message-body-length
   * @param {import("node/native").HttpHead} head
   * @param {Record<string, string[]>} fields
   * @returns {State | undefined} The state that reads the body, if there is one.
   */
  #framing({ length, status }, { "content-length": lengths, "transfer-encoding": codings }) {
    /** @type {(code: string, reason: string) => ParseError} */
    const fault = (code, reason) => new ParseError(code, reason, length - 2);
    if (lengths && codings && !this.#isLenient) {
      throw fault("INVALID_TRANSFER_ENCODING", "Transfer-Encoding can't be present with Content-Length");
    }
    if (lengths?.length > 1) throw fault("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length");
    if (lengths && !/^\d{1,15}$/.test(lengths[0])) {
      throw fault("INVALID_CONTENT_LENGTH", "Invalid character in Content-Length");
    }
    if (this.#isRequest && !this.#isLenient && /(^|,)\s*chunked\s*,/i.test(codings?.join() ?? "")) {
      throw fault("INVALID_TRANSFER_ENCODING", "Invalid `Transfer-Encoding` header value");
    }
    if (!this.#isRequest && (status < 200 || status === 204 || status === 304)) return undefined;
    if (codings && /(^|,)\s*chunked$/i.test(codings.join())) return "chunk-size";
    if (codings && this.#isRequest) return "bad-coding";
    if (!lengths && !this.#isRequest) {
      this.#missing = Infinity;
      return "until-close";
    }
    this.#missing = Number(lengths?.[0] ?? 0);
    return this.#missing > 0 ? "body" : undefined;
  }

  #readBody() {
    const chunk = this.#take(Math.min(this.#missing, this.#input.length));
    this.#missing -= chunk.length;
    if (this.#missing === 0 && this.#state === "chunk") this.#state = "chunk-end";
    this.#listener.onBody(chunk);
    if (this.#missing === 0 && this.#state === "body") this.#complete();
    return true;
  }

  #readLine() {
    const length = this.#input.indexOf(LINE_FEED) + 1;
    if (this.#state === "chunk-size") {
      const extensions =
        (length ? length - 2 : this.#input.length) - Math.max(this.#input.indexOf(";"), 0) - 1;
      if (extensions > MAX_CHUNK_EXTENSIONS)
        throw new ParseError("CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
    } else if ((length || this.#input.length) + this.#trailersSize > this.#maxHeaderSize) {
      throw new ParseError("HEADER_OVERFLOW", "Header overflow");
    }
    if (length === 0) return false;
    const line = this.#take(length).toString("latin1");
    if (this.#state === "chunk-size") {
      const digits = /^([\da-f]{1,13})(;[^\r]*)?\r\n$/i.exec(line)?.[1];
      if (!digits) throw new ParseError("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
      this.#missing = Number.parseInt(digits, 16);
      this.#state = this.#missing > 0 ? "chunk" : "trailers";
    } else if (this.#state === "chunk-end") {
      if (line !== "\r\n") throw new ParseError("STRICT", "Expected LF after chunk data");
      this.#state = "chunk-size";
    } else if (line === "\r\n") this.#complete();
    else {
      const field = /^([\w!#$%&'*+.^`|~-]+):([^\r]*)\r\n$/.exec(line);
      if (!field) throw new ParseError("INVALID_HEADER_TOKEN", "Invalid header token");
      this.#trailers.push(field[1], field[2].trim());
      this.#trailersSize += length;
    }
    return true;
  }

  #complete() {
    this.#state = this.#keepAlive ? "head" : "closed";
    this.#trailersSize = 0;
    this.#listener.onComplete(this.#trailers.splice(0));
  }
}

module.exports = { MAX_HEADER_SIZE, Parser };
