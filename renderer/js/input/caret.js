// Where keys take the caret in a text. Lines are those that a line break ends, not those that wrap.

/** @typedef {(text: string, position: number) => number} Motion */

/** @type {(pattern: RegExp) => Motion} */
const backOver = (pattern) => (text, position) =>
  position - (pattern.exec(text.slice(0, position))?.[0].length ?? 0);
/** @type {(pattern: RegExp) => Motion} */
const forwardOver = (pattern) => (text, position) =>
  position + (pattern.exec(text.slice(position))?.[0].length ?? 0);

/** @type {Motion} */
const characterBack = (text, position) =>
  Math.max(0, position - ((text.codePointAt(position - 2) ?? 0) > 0xffff ? 2 : 1));
const characterForward = forwardOver(/^./su);
const wordBack = backOver(/([\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?\s*$/u);
const wordForward = forwardOver(/^\s*([\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)?/u);
/** @type {Motion} */
const lineStart = (text, position) => text.slice(0, position).lastIndexOf("\n") + 1;
const lineEnd = forwardOver(/^[^\n]*/);

/** @type {Motion} */
function lineUp(text, position) {
  const start = lineStart(text, position);
  return start === 0 ? 0 : Math.min(lineStart(text, start - 1) + position - start, start - 1);
}

/** @type {Motion} */
function lineDown(text, position) {
  const end = lineEnd(text, position);
  return end === text.length
    ? end
    : Math.min(end + 1 + position - lineStart(text, position), lineEnd(text, end + 1));
}

/** @type {Record<string, [plain: Motion, withControl: Motion] | undefined>} */
const MOTIONS = {
  ArrowLeft: [characterBack, wordBack],
  ArrowRight: [characterForward, wordForward],
  ArrowUp: [lineUp, lineStart],
  ArrowDown: [lineDown, lineEnd],
  Home: [lineStart, () => 0],
  End: [lineEnd, (text) => text.length],
  Backspace: [characterBack, wordBack],
  Delete: [characterForward, wordForward],
};

/** @type {(key: string, withControl: boolean) => Motion | undefined} */
const motionOf = (key, withControl) => MOTIONS[key]?.[Number(withControl)];

/** @type {(character: string) => string} */
const classOf = (character) =>
  /[\p{L}\p{N}_\ud800-\udfff]/u.test(character) ? "word" : /[^\S\n]/.test(character) ? "space" : character;

/** @type {(text: string, position: number) => [start: number, end: number]} What a double click selects. */
function wordAround(text, position) {
  const at =
    position > lineStart(text, position) && position === lineEnd(text, position) ? position - 1 : position;
  let [start, end] = [at, at];
  while (end < text.length && classOf(text[end]) === classOf(text[at])) end++;
  while (end > at && start > 0 && classOf(text[start - 1]) === classOf(text[at])) start--;
  return [start, end];
}

/** @type {(text: string, position: number) => [start: number, end: number]} What a triple click selects. */
const lineAround = (text, position) => [
  lineStart(text, position),
  Math.min(lineEnd(text, position) + 1, text.length),
];

module.exports = { lineAround, motionOf, wordAround };
