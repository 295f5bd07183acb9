// The terminal colours of `inspect`, which `util.styleText` shares.

const { replaceAll } = require("runtime/intrinsics");

/** @type {Record<string, any>} The SGR codes that turn each on and off. */
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  framed: [51, 54],
  overlined: [53, 55],
};

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
for (let i = 0; i < HUES.length; i++) {
  const hue = HUES[i];
  colors[hue.toLowerCase()] = [30 + i, 39];
  colors[`bg${hue}`] = [40 + i, 49];
  colors[i === 0 ? "gray" : `${hue.toLowerCase()}Bright`] = [90 + i, 39];
  colors[i === 0 ? "bgGray" : `bg${hue}Bright`] = [100 + i, 49];
}
colors.grey = colors.blackBright = colors.gray;
colors.bgGrey = colors.bgBlackBright = colors.bgGray;

/** @type {Record<string, any>} */
const styles = {
  __proto__: null,
  special: "cyan",
  number: "yellow",
  bigint: "yellow",
  boolean: "yellow",
  undefined: "grey",
  null: "bold",
  string: "green",
  symbol: "green",
  date: "magenta",
  regexp: "red",
  module: "underline",
};

/** @type {(text: string, style: string) => string} */
function withColor(text, style) {
  const codes = colors[styles[style]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

/** @type {(text: string, style: string) => string} */
const withoutColor = (text) => text;

/** @type {(text: string) => string} */
// oxlint-disable-next-line no-control-regex
const stripColors = (text) => replaceAll(text, /\x1b\[\d+m/g, "");

module.exports = { colors, stripColors, styles, withColor, withoutColor };
