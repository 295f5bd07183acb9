// The keys of a US keyboard. https://w3c.github.io/uievents-key/ and https://w3c.github.io/uievents-code/

const { Map } = require("runtime/intrinsics");
const { find, includes } = require("renderer/dom/infra");
const { push } = require("renderer/html/lists");

/**
 * @typedef {object} Key
 * @property {string} key
 * @property {string} code
 * @property {number} keyCode
 * @property {number} [location]
 * @property {boolean} [repeat]
 * @property {"altKey" | "ctrlKey" | "metaKey" | "shiftKey"} [modifier]
 */

/** @type {Map<string, Key>} By `key`. */
const KEYS = new Map();

/** @type {(key: string, code: string, keyCode: number, more?: Partial<Key>) => unknown} */
const add = (key, code, keyCode, more) => KEYS.set(key, { key, code, keyCode, ...more });

const NAMED = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
};
for (const [name, keyCode] of Object.entries(NAMED)) add(name, name, keyCode);
for (let i = 1; i <= 12; i++) add(`F${i}`, `F${i}`, 111 + i);

add("Shift", "ShiftLeft", 16, { location: 1, modifier: "shiftKey" });
add("Control", "ControlLeft", 17, { location: 1, modifier: "ctrlKey" });
add("Alt", "AltLeft", 18, { location: 1, modifier: "altKey" });
add("Meta", "MetaLeft", 91, { location: 1, modifier: "metaKey" });

/** @type {[characters: string, code: string, keyCode: number][]} */
const PRINTING = [
  [" ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
for (let digit = 0; digit <= 9; digit++)
  push(PRINTING, [digit + ")!@#$%^&*("[digit], `Digit${digit}`, 48 + digit]);
for (let keyCode = 65; keyCode <= 90; keyCode++) {
  const letter = String.fromCharCode(keyCode);
  push(PRINTING, [letter.toLowerCase() + letter, `Key${letter}`, keyCode]);
}
for (const [characters, code, keyCode] of PRINTING)
  for (const character of characters) add(character, code, keyCode);

/** @type {Record<string, string>} */
const NICKNAMES = { ctrl: "Control", cmd: "Meta", esc: "Escape", return: "Enter", del: "Delete" };

/** @param {string} text */
const isCharacter = (text) => /^.$/su.test(text);

/**
 * Undefined for a character that is on no key, such as a Chinese one.
 * @param {string} character
 */
const keyForCharacter = (character) =>
  KEYS.get(character === "\n" ? "Enter" : character === "\t" ? "Tab" : character);

/**
 * By its `key`, its `code` or a nickname, in any case.
 * @type {(name: string) => Key | undefined}
 */
function keyNamed(name) {
  if (isCharacter(name)) return keyForCharacter(name) ?? { key: name, code: "", keyCode: 0 };
  const wanted = name.toLowerCase();
  for (const key of KEYS.values()) {
    if (
      key.key === NICKNAMES[wanted] ||
      includes([wanted, `arrow${wanted}`], key.code.toLowerCase()) ||
      key.key.toLowerCase() === wanted
    )
      return key;
  }
  return undefined;
}

/**
 * The keys of a chord such as "Control+Shift+z", or what is wrong with it.
 * @type {(chord: string) => { keys: Key[], refusal?: import("renderer/input/routing").Refusal }}
 */
function parseChord(chord) {
  /** @type {Key[]} */
  const keys = [];
  for (const name of chord.split(/(?<=[^+])\+(?=.)/su)) {
    const key = keyNamed(name);
    if (!key) return { keys, refusal: ["command.unknown-key", { key: name }] };
    push(keys, key);
  }
  const stray = find(keys.slice(0, -1), (key) => !key.modifier);
  return { keys, refusal: stray && ["command.not-a-modifier", { key: stray.key }] };
}

module.exports = { isCharacter, keyForCharacter, parseChord };
