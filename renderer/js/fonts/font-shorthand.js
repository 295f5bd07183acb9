// The `font` shorthand, as a canvas and `document.fonts` take it.

const { getDeclaration, setDeclaration } = require("renderer/native");
const { PIXELS_IN } = require("renderer/css/units");

/** @typedef {{ text: string, families: string, size: number, weight: number, isItalic: boolean }} ParsedFont */

/** @type {Record<string, number | undefined>} */
const SIZES = {
  "xx-small": 9,
  "x-small": 10,
  small: 13,
  medium: 16,
  large: 18,
  "x-large": 24,
  "xx-large": 32,
  "xxx-large": 48,
};
/** @type {Record<string, number | undefined>} In ems. */
const RELATIVE = { em: 1, "%": 0.01, ex: 0.5, ch: 0.5 };
/** @type {Record<string, number | undefined>} */
const WEIGHTS = { lighter: 100, normal: 400, bold: 700, bolder: 700 };
const REMEMBERED = 64;

/** @type {Map<string, ParsedFont>} A chart sets the same fonts in every frame. */
const known = new Map();

/** @type {(length: string, emSize: () => number) => number} NaN if it is no length. */
function toPixels(length, emSize) {
  const [, number, unit = ""] = /^(-?[\d.]+(?:e-?\d+)?)([a-z]+|%)$/.exec(length) ?? [];
  const ems = RELATIVE[unit];
  return +number * (ems ? ems * emSize() : unit === "rem" ? 16 : PIXELS_IN[unit]);
}

/** @type {(weight: string) => number} Of a range, the least. */
const toWeight = (weight) => WEIGHTS[weight] ?? (Number.parseFloat(weight) || 400);

/** @type {(source: string, parentSize: () => number) => ParsedFont | undefined} */
function parseFont(source, parentSize) {
  if (known.has(source)) return known.get(source);
  const block = setDeclaration("", "font", source, false) ?? "";
  const [style, caps, boldness, length, families] = ["style", "variant-caps", "weight", "size", "family"].map(
    (part) => getDeclaration(block, `font-${part}`),
  );
  const ems = { larger: "1.2em", smaller: `${1 / 1.2}em` }[length] ?? length;
  const [size, weight] = [SIZES[length] ?? toPixels(ems, parentSize), toWeight(boldness)];
  if (!(size >= 0)) return undefined;
  const parts = [
    style,
    weight === 700 ? "bold" : weight === 400 ? "normal" : weight,
    caps,
    `${+size.toFixed(4)}px`,
  ];
  const text = [...parts.filter((part) => part !== "normal"), families].join(" ");
  const font = { text, families, size, weight, isItalic: style !== "normal" };
  if (known.size > REMEMBERED) known.clear();
  if (length.endsWith("px")) known.set(source, font);
  return font;
}

/** @type {(name: string) => string} */
const unquoted = (name) => name.trim().replace(/^(["'])(.*)\1$/, "$2");

/** @type {(families: string, family: string) => boolean} */
const listsFamily = (families, family) =>
  families.split(",").some((own) => unquoted(own).toLowerCase() === unquoted(family).toLowerCase());

module.exports = { listsFamily, parseFont, toPixels, toWeight, unquoted };
