// The text/event-stream format. https://html.spec.whatwg.org/#event-stream-interpretation

const { createDecoder } = require("runtime/native");
const { exec, indexOf, replaceAll, slice, split } = require("runtime/intrinsics");

/**
 * @typedef {object} Listener
 * @property {(type: string, data: string) => void} message
 * @property {(id: string) => void} lastEventId
 * @property {(ms: number) => void} retry
 */

class EventStreamParser {
  #decode = createDecoder("UTF-8", false, false);
  #unfinishedLine = "";
  #endedInCarriageReturn = false;
  #type = "";
  #data = "";
  #id;
  #listener;

  /**
   * @param {string} lastEventId
   * @param {Listener} listener
   */
  constructor(lastEventId, listener) {
    this.#id = lastEventId;
    this.#listener = listener;
  }

  /** @param {Uint8Array} bytes */
  feed(bytes) {
    const decoded = this.#decode(bytes, false);
    if (!decoded) return;
    // A CRLF may be split between two chunks.
    const text = this.#endedInCarriageReturn && decoded[0] === "\n" ? slice(decoded, 1) : decoded;
    this.#endedInCarriageReturn = decoded[decoded.length - 1] === "\r";
    const lines = split(replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n");
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines[lines.length - 1];
    for (let i = 0; i < lines.length - 1; i++) this.#processLine(lines[i]);
  }

  /** @param {string} line */
  #processLine(line) {
    if (line === "") return this.#finishEvent();
    const colon = indexOf(line, ":");
    const field = colon < 0 ? line : slice(line, 0, colon);
    const value = colon < 0 ? "" : slice(line, line[colon + 1] === " " ? colon + 2 : colon + 1);
    if (field === "event") this.#type = value;
    else if (field === "data") this.#data += `${value}\n`;
    else if (field === "id" && indexOf(value, "\0") < 0) this.#id = value;
    else if (field === "retry" && exec(/^\d+$/, value)) this.#listener.retry(+value);
  }

  #finishEvent() {
    const type = this.#type || "message";
    const data = this.#data;
    this.#type = this.#data = "";
    this.#listener.lastEventId(this.#id);
    if (data !== "") this.#listener.message(type, slice(data, 0, -1));
  }
}

module.exports = { EventStreamParser };
