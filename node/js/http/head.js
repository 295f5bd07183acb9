// Reads the head of an HTTP/1 message. httparse does that, and here its rules are brought to those of Node's parser.

const { Buffer } = require("node/buffer");
const { METHODS } = require("node/http/vocabulary");
const native = require("node/native");

class ParseError {
  /** @param {string} code @param {string} reason @param {number} position In the input that has yet to be parsed. */
  constructor(code, reason, position = 0) {
    this.error = Object.assign(new Error(`Parse Error: ${reason}`), { code: `HPE_${code}`, reason });
    this.position = position;
  }
}

/** Node's codes and reasons, by httparse's words. @type {Record<string, [string, string]>} */
const FAULTS = {
  "invalid HTTP version": ["INVALID_VERSION", "Invalid HTTP version"],
  "invalid header name": ["INVALID_HEADER_TOKEN", "Invalid header token"],
  "invalid header value": ["INVALID_HEADER_TOKEN", "Invalid header value char"],
  "invalid new line": ["LF_EXPECTED", "Missing expected LF after header value"],
  "invalid response status": ["INVALID_STATUS", "Invalid status code"],
  "invalid token": ["INVALID_URL", "Invalid characters in url"],
  "too many headers": ["HEADER_OVERFLOW", "Header overflow"],
};

/** Refuses a protocol other than HTTP at its first bytes. @param {string} text @param {boolean} isRequest */
function checkFirstWord(text, isRequest) {
  const words = isRequest ? METHODS.map((method) => `${method} `) : ["HTTP/"];
  for (let length = 1; length <= text.length && !words.some((word) => text.startsWith(word)); length++) {
    if (words.some((word) => word.startsWith(text.slice(0, length)))) continue;
    if (isRequest) throw new ParseError("INVALID_METHOD", "Invalid method encountered", length - 1);
    throw new ParseError("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/", length - 1);
  }
}

/** Two programs that disagree on where a line ends can be made to see different requests. @param {string} text */
function checkLineEnds(text) {
  const stray = /\r[^\n]|(?<!\r)\n/.exec(text);
  if (stray?.[0] === "\n")
    throw new ParseError("CR_EXPECTED", "Missing expected CR after header value", stray.index);
  if (stray) throw new ParseError(...FAULTS["invalid new line"], stray.index + 1);
}

/** For `insecureHTTPParser`: folded lines, bare line feeds and any byte in a value. @param {string} text @param {boolean} isRequest */
function parseLeniently(text, isRequest) {
  const whole = /^[^]*?\n\r?\n/.exec(text)?.[0];
  if (!whole) return undefined;
  const [first, ...lines] = whole
    .replace(/\r?\n(?=[ \t])/g, "")
    .split(/\r?\n/)
    .slice(0, -2);
  const head = native.parseHttpHead(Buffer.from(`${first}\r\n\r\n`, "latin1"), isRequest);
  const fields = lines.map((line) => /^([^:]+):[ \t]*(.*?)[ \t]*$/s.exec(line)?.slice(1));
  if (typeof head !== "object" || fields.includes(undefined)) return "invalid header name";
  return { ...head, length: whole.length, headers: /** @type {string[]} */ (fields.flat()) };
}

/**
 * Undefined while the head is incomplete.
 * @param {any} input
 * @param {boolean} isRequest
 * @param {boolean} [isLenient]
 * @returns {import("node/native").HttpHead & {majorVersion: number} | undefined}
 */
function readHead(input, isRequest, isLenient) {
  let head = native.parseHttpHead(input, isRequest);
  let text = input.toString("latin1", 0, typeof head === "object" ? head.length : undefined);
  if (typeof head !== "object" || (isRequest && !METHODS.includes(head.method)))
    checkFirstWord(text, isRequest);
  // Node takes these two as if they were HTTP/1.
  const version = typeof head === "string" ? /^(.*?HTTP\/)(0\.9|2\.0)/.exec(text) : null;
  if (version) {
    text = `${version[1]}1.0${text.slice(version[0].length)}`;
    head = native.parseHttpHead(Buffer.from(text, "latin1"), isRequest);
  }
  if (isLenient && typeof head === "string") head = parseLeniently(text, isRequest);
  if (!isLenient && head !== undefined) checkLineEnds(/^[^]*?(\r\n\r\n|$)/.exec(text)?.[0] ?? "");
  if (typeof head === "string") throw new ParseError(...FAULTS[head]);
  if (!head) return undefined;
  // httparse drops a reason that is not ASCII.
  if (!isRequest) head.reason ||= /^\S+ \d+ ?([^\r\n]*)/.exec(text)?.[1] ?? "";
  const [majorVersion, minorVersion] = version?.[2].split(".").map(Number) ?? [1, head.minorVersion];
  return Object.assign(head, { majorVersion, minorVersion });
}

module.exports = { ParseError, readHead };
