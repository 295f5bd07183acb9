// Reads the pieces of XML text. https://www.w3.org/TR/xml/

const { create } = require("runtime/intrinsics");
const { exec, positionOf, replaceMatches, slice } = require("renderer/dom/infra");

const { fromCodePoint } = String;

const NAME_START =
  ":A-Z_a-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u200c-\\u200d\\u2070-\\u218f" +
  "\\u2c00-\\u2fef\\u3001-\\ud7ff\\uf900-\\ufdcf\\ufdf0-\\ufffd\\u{10000}-\\u{effff}";
const NAME = new RegExp(`[${NAME_START}][-.0-9\\xb7\\u0300-\\u036f\\u203f\\u2040${NAME_START}]*`, "uy");
const SPACE = /[ \t\n]+/y;
const QUOTED = /"([^"]*)"|'([^']*)'/y;
const LINE_BREAK = /\r\n?/g;
const REFERENCE = /&[^\s&;<]*;?/g;
const CHARACTER_REFERENCE = /^&#(x[\da-fA-F]+|\d+);$/;
// oxlint-disable-next-line no-control-regex -- these are the characters that XML forbids
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/;

/** Entities may refer to entities, and so a short text could otherwise fill the memory. */
const MOST_EXPANDED_CHARACTERS = 1_000_000;

/** @param {string} text */
function isXmlName(text) {
  NAME.lastIndex = 0;
  return exec(NAME, text)?.[0] === text;
}

class NotWellFormed {
  /** @param {string} message */
  constructor(message) {
    this.message = message;
  }
}

class Scanner {
  position = 0;
  #expanded = 0;
  /** @type {Record<string, string | undefined>} */
  entities = { __proto__: create(null), amp: "&", apos: "'", gt: ">", lt: "<", quot: '"' };

  /** @param {string} text */
  constructor(text) {
    this.text = replaceMatches(text[0] === "\ufeff" ? slice(text, 1) : text, LINE_BREAK, () => "\n");
  }

  get atEnd() {
    return this.position >= this.text.length;
  }

  /** @param {string} reason */
  error(reason) {
    let line = 1;
    let lineStart = 0;
    for (let i = 0; i < this.position; i++) {
      if (this.text[i] !== "\n") continue;
      line++;
      lineStart = i + 1;
    }
    return new NotWellFormed(`error on line ${line} at column ${this.position - lineStart + 1}: ${reason}`);
  }

  /** @param {string} literal Consumed if it comes next. */
  skip(literal) {
    if (slice(this.text, this.position, this.position + literal.length) !== literal) return false;
    this.position += literal.length;
    return true;
  }

  /** @param {string} literal */
  expect(literal) {
    if (!this.skip(literal)) throw this.error(`expected '${literal}'`);
  }

  /** @param {RegExp} stickyPattern */
  match(stickyPattern) {
    stickyPattern.lastIndex = this.position;
    const match = exec(stickyPattern, this.text);
    if (match) this.position += match[0].length;
    return match;
  }

  skipSpace() {
    return this.match(SPACE) !== null;
  }

  name() {
    const match = this.match(NAME);
    if (!match) throw this.error("expected a name");
    return match[0];
  }

  quoted() {
    this.skipSpace();
    const match = this.match(QUOTED);
    if (!match) throw this.error("expected a value in quotes");
    return match[1] ?? match[2];
  }

  /** @param {string} terminator Consumed, but not returned. */
  until(terminator) {
    const end = positionOf(this.text, terminator, this.position);
    if (end < 0) throw this.error(`expected '${terminator}' before the end`);
    const text = slice(this.text, this.position, end);
    this.position = end + terminator.length;
    return text;
  }

  /** @param {string} raw Text in which references stand for characters. */
  resolve(raw) {
    const text = replaceMatches(raw, REFERENCE, (reference) => this.#expand(reference));
    if (exec(FORBIDDEN, text)) throw this.error("a character that XML does not allow");
    return text;
  }

  /** @param {string} reference */
  #expand(reference) {
    if (reference[reference.length - 1] !== ";") throw this.error("EntityRef: expecting ';'");
    const digits = exec(CHARACTER_REFERENCE, reference)?.[1];
    if (digits !== undefined) {
      const code = +`0${digits}`;
      if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        throw this.error(`${reference} is no character`);
      return fromCodePoint(code);
    }
    const name = slice(reference, 1, -1);
    const text = this.entities[name];
    if (text === undefined) throw this.error(`Entity '${name}' not defined`);
    if (text.length > reference.length && (this.#expanded += text.length) > MOST_EXPANDED_CHARACTERS) {
      throw this.error(`entities expand to more than ${MOST_EXPANDED_CHARACTERS} characters`);
    }
    return text;
  }
}

module.exports = { NotWellFormed, Scanner, isXmlName };
