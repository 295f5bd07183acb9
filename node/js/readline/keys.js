// Turns a terminal's bytes into `keypress` events.
// https://nodejs.org/api/readline.html#readlineemitkeypresseventsstream-interface

const { StringDecoder } = require("node/string_decoder");

/** @typedef {{sequence: string, name?: string, ctrl: boolean, meta: boolean, shift: boolean, code?: string}} Key */

const ESCAPE = "\x1b";
/** How long a lone escape waits to see whether it begins a sequence, in milliseconds. */
const ESCAPE_CODE_TIMEOUT = 500;

/** @type {Record<string, string>} */
const CONTROL_KEYS = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  " ": "space",
};
/** By the letter that ends a sequence. @type {Record<string, string>} */
const LETTER_KEYS = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  Z: "tab",
};
/** By the number in a sequence. @type {Record<string, string>} */
const NUMBER_KEYS = {
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
  11: "f1",
  12: "f2",
  13: "f3",
  14: "f4",
  15: "f5",
  17: "f6",
  18: "f7",
  19: "f8",
  20: "f9",
  21: "f10",
  23: "f11",
  24: "f12",
  200: "paste-start",
  201: "paste-end",
};

/** What follows the escapes of a whole sequence, and of one that may still become whole. */
const SEQUENCE = /^(?:O\d?\D|\[\[?\d{0,3}(?:;\d?)?[^\d;[])/;
const UNFINISHED = /^(?:O\d?|\[\[?\d{0,3}(?:;\d?)?|)$/;

/** @param {string} body A sequence without its escapes, such as `[1;5C`. @returns {Partial<Key>} */
function describeSequence(body) {
  const [, opener, first, second, last] = /** @type {string[]} */ (/^(O|\[\[?)(\d*);?(\d*)(.)$/s.exec(body));
  const isNumbered = "~^$".includes(last);
  const modifier = isNumbered ? second : second || first;
  const modifiers = modifier.length === 1 ? Number(modifier) - 1 : 0;
  // rxvt tells of Shift and Control by the last character, or by a small letter.
  const isSmall = /[a-e]/.test(last);
  const ctrl = Boolean(modifiers & 4) || last === "^" || (isSmall && opener === "O");
  const shift = Boolean(modifiers & 1) || last === "$" || last === "Z" || (isSmall && opener === "[");
  const byLetter =
    opener === "[[" ? `f${last.charCodeAt(0) - 64}` : LETTER_KEYS[isSmall ? last.toUpperCase() : last];
  const name = (isNumbered ? NUMBER_KEYS[first] : byLetter) ?? "undefined";
  return {
    name,
    ctrl,
    meta: Boolean(modifiers & 10),
    shift,
    code: opener + (isNumbered || first.length > 1 ? first : "") + last,
  };
}

/** @param {string} character @param {boolean} meta @returns {Partial<Key>} */
function describeCharacter(character, meta) {
  if (character in CONTROL_KEYS) return { name: CONTROL_KEYS[character], meta };
  if (character === ESCAPE || character === "") return { name: "escape", meta };
  if (character <= "\x1a" && !meta)
    return { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  if (!/[\da-z]/i.test(character)) return { meta };
  return { name: character.toLowerCase(), shift: /[A-Z]/.test(character), meta };
}

/**
 * The first key of the text, unless more of it may follow.
 * @param {string} text
 * @param {boolean} isAll
 * @returns {Key | undefined}
 */
function readKey(text, isAll) {
  const escapes = text[0] !== ESCAPE ? "" : text.slice(0, text[1] === ESCAPE ? 2 : 1);
  const rest = text.slice(escapes.length);
  if (escapes && !isAll && UNFINISHED.test(rest)) return undefined;
  const body = escapes && SEQUENCE.exec(rest)?.[0];
  const [character = ""] = rest;
  const details = body ? describeSequence(body) : describeCharacter(character, escapes !== "");
  return {
    sequence: escapes + (body || character),
    name: undefined,
    ctrl: false,
    meta: false,
    shift: false,
    ...details,
  };
}

const decoded = new WeakSet();

/** @param {any} stream @param {{escapeCodeTimeout?: number}} [options] */
function emitKeypressEvents(stream, options) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder("utf8");
  let unread = "";
  /** @type {any} */
  let timer;

  /** @param {boolean} isAll */
  function emitKeys(isAll) {
    for (let key; unread !== "" && (key = readKey(unread, isAll));) {
      unread = unread.slice(key.sequence.length);
      stream.emit("keypress", key.sequence.startsWith(ESCAPE) ? undefined : key.sequence, key);
    }
  }
  /** @param {string | Uint8Array} chunk */
  function onData(chunk) {
    if (stream.listenerCount("keypress") === 0)
      return void stream.off("data", onData).on("newListener", onNewListener);
    const { clearTimeout, setTimeout } = require("node/timers");
    clearTimeout(timer);
    unread += decoder.write(chunk);
    emitKeys(false);
    if (unread.endsWith(ESCAPE))
      timer = setTimeout(emitKeys, options?.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT, true);
  }
  /** The stream must not start to flow before someone listens. @param {unknown} event */
  function onNewListener(event) {
    if (event === "keypress") stream.off("newListener", onNewListener).on("data", onData);
  }
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}

module.exports = { ESCAPE_CODE_TIMEOUT, emitKeypressEvents };
