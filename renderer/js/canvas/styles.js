// Colours, gradients and patterns. https://html.spec.whatwg.org/multipage/canvas.html#fill-and-stroke-styles

const { create } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor, requireArguments, toDouble } = require("runtime/webidl");
const { IDENTITY, fromDictionary, multiply, rotation, translation } = require("renderer/canvas/affine");
const { bitmapOf, copyBitmap } = require("renderer/canvas/bitmap");
const { parseColor } = require("renderer/canvas/natives");
const { rectangle } = require("renderer/canvas/path");
const { failure } = require("renderer/dom/errors");

/** @import { Matrix, Paint, Rgba, Segments } from "renderer/canvas/drawing-natives" */

/**
 * @typedef {object} Style
 * @property {string | object} value What a script sees.
 * @property {Paint} paint
 * @property {Matrix} matrix From the paint's coordinates to the user's.
 * @property {Segments} [limits] Of a pattern that does not repeat both ways, in the paint's coordinates.
 * @property {boolean} [isTainted]
 */

/** Stands for no limit. */
const FAR = 1e6;

/** @type {Brand<Style>} */
const styles = new Brand("CanvasGradient or CanvasPattern");

/** @param {Rgba} color */
function serializeColor([red, green, blue, alpha]) {
  if (alpha >= 1) return `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}`;
  // The shortest number that gives the same byte.
  const byte = Math.round(alpha * 255);
  const short = +alpha.toFixed(2);
  return `rgba(${red}, ${green}, ${blue}, ${Math.round(short * 255) === byte ? short : +(byte / 255).toFixed(3)})`;
}

/** @type {(color: Rgba) => Style} */
const colorStyle = (color) => ({ value: serializeColor(color), paint: { color }, matrix: IDENTITY });

/** @type {(prototype: object, parts: Omit<Style, "value">) => object} */
function wrapStyle(prototype, parts) {
  const value = create(prototype);
  styles.attach(value, { ...parts, value });
  return value;
}

class CanvasGradient {
  constructor() {
    throw illegalConstructor();
  }

  /** @type {(offset: number, color: string) => void} */
  addColorStop(offset, color) {
    const where = "CanvasGradient.addColorStop";
    requireArguments(arguments.length, 2, where);
    const { paint } = styles.of(this);
    const [position, parsed] = [toDouble(offset, where), parseColor(`${color}`)];
    if (position < 0 || position > 1)
      throw failure(
        where,
        "IndexSizeError",
        `The provided value (${position}) is outside the range (0.0, 1.0).`,
      );
    if (!parsed)
      throw failure(where, "SyntaxError", `The value provided ('${color}') could not be parsed as a color.`);
    if ("stops" in paint)
      paint.stops.splice(paint.stops.findLastIndex(([own]) => own <= position) + 1, 0, [position, parsed]);
  }
}

class CanvasPattern {
  constructor() {
    throw illegalConstructor();
  }

  setTransform(transform = undefined) {
    const matrix = fromDictionary(transform, "CanvasPattern.setTransform");
    if (matrix.every(Number.isFinite)) styles.of(this).matrix = matrix;
  }
}

/** @type {(given: IArguments, count: number, where: string) => number[]} */
function numbersOf(given, count, where) {
  requireArguments(given.length, count, where);
  return Array.from({ length: count }, (_, index) => toDouble(given[index], where));
}

/** @type {(gradient: number[], matrix?: Matrix) => object} */
const createGradient = (gradient, matrix = IDENTITY) =>
  wrapStyle(CanvasGradient.prototype, { paint: { gradient, stops: [] }, matrix });

const styleMembers = {
  /** @type {(...coordinates: number[]) => object} */
  createLinearGradient(_x0, _y0, _x1, _y1) {
    return createGradient(numbersOf(arguments, 4, "CanvasRenderingContext2D.createLinearGradient"));
  },
  /** @type {(...circles: number[]) => object} */
  createRadialGradient(_x0, _y0, _r0, _x1, _y1, _r1) {
    const where = "CanvasRenderingContext2D.createRadialGradient";
    const circles = numbersOf(arguments, 6, where);
    if (circles[2] >= 0 && circles[5] >= 0) return createGradient(circles);
    throw failure(where, "IndexSizeError", `The ${circles[2] < 0 ? "r0" : "r1"} provided is less than 0.`);
  },
  /** @type {(...angleAndCentre: number[]) => object} */
  createConicGradient(_startAngle, _x, _y) {
    const [angle, x, y] = numbersOf(arguments, 3, "CanvasRenderingContext2D.createConicGradient");
    return createGradient([0, 0], multiply(translation(x, y), rotation(angle)));
  },
  /** @type {(image: unknown, repetition: string | null) => object | null} */
  createPattern(image, repetition) {
    const where = "CanvasRenderingContext2D.createPattern";
    requireArguments(arguments.length, 2, where);
    const [source, kind] = [bitmapOf(image, where), (repetition !== null && `${repetition}`) || "repeat"];
    if (!["repeat", "repeat-x", "repeat-y", "no-repeat"].includes(kind))
      throw failure(
        where,
        "SyntaxError",
        `The provided type ('${kind}') is not one of 'repeat', 'no-repeat', 'repeat-x', or 'repeat-y'.`,
      );
    const { surface, width = 0, height = 0, isTainted } = source ? copyBitmap(source) : {};
    if (!surface) return null;
    const [left, across] = kind === "repeat-x" ? [-FAR, 2 * FAR] : [0, width];
    const [top, down] = kind === "repeat-y" ? [-FAR, 2 * FAR] : [0, height];
    const limits = kind === "repeat" ? undefined : rectangle(left, top, across, down);
    const paint = { surface, repeats: true, isSmooth: true };
    return wrapStyle(CanvasPattern.prototype, { paint, matrix: IDENTITY, limits, isTainted });
  },
};

/**
 * The rasteriser would paint these black, or in one colour.
 * @param {Paint} paint
 */
function paintsNothing(paint) {
  if (!("gradient" in paint)) return false;
  const { gradient, stops } = paint;
  const half = gradient.length / 2;
  return (
    stops.length === 0 || (half > 1 && gradient.every((value, index) => value === gradient[index % half]))
  );
}

module.exports = {
  CanvasGradient: defineInterface(CanvasGradient),
  CanvasPattern: defineInterface(CanvasPattern),
  colorStyle,
  paintsNothing,
  serializeColor,
  styleMembers,
  styles,
};
