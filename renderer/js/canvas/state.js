// What `save` and `restore` keep, and the attributes that show it.
// https://html.spec.whatwg.org/multipage/canvas.html#the-canvas-state

const { noteAbsent } = require("runtime/native");
const native = require("renderer/native");
const { Brand } = require("runtime/brand");
const { defineProperty } = require("runtime/intrinsics");
const { IDENTITY } = require("renderer/canvas/affine");
const { isCompositeOperation, parseColor } = require("renderer/canvas/natives");
const { colorStyle, serializeColor, styles } = require("renderer/canvas/styles");
const { parseFont, toPixels } = require("renderer/fonts/font-shorthand");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Clip, Rgba } from "renderer/canvas/drawing-natives" */
/** @import { Style } from "renderer/canvas/styles" */
/** @import { ParsedFont } from "renderer/fonts/font-shorthand" */

const initialState = () => ({
  matrix: IDENTITY,
  clips: /** @type {Clip[]} */ ([]),
  dashes: /** @type {number[]} */ ([]),
  fillStyle: colorStyle([0, 0, 0, 1]),
  strokeStyle: colorStyle([0, 0, 0, 1]),
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  lineWidth: 1,
  lineCap: "butt",
  lineJoin: "miter",
  miterLimit: 10,
  lineDashOffset: 0,
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  shadowBlur: 0,
  shadowColor: /** @type {Rgba} */ ([0, 0, 0, 0]),
  filter: "none",
  font: /** @type {ParsedFont} */ (parseFont("10px sans-serif", () => 10)),
  textAlign: "start",
  textBaseline: "alphabetic",
  direction: "ltr",
  letterSpacing: "0px",
  wordSpacing: "0px",
});

/**
 * @typedef {ReturnType<typeof initialState>} State
 *
 * @typedef {object} Context
 * @property {any} canvas
 * @property {import("renderer/canvas/bitmap").Bitmap} bitmap
 * @property {State} state
 * @property {State[]} saved
 * @property {import("renderer/canvas/path").Path} path In the bitmap's coordinates.
 * @property {{ alpha: boolean, willReadFrequently: boolean }} settings
 */

/** @type {Brand<Context>} */
const contexts = new Brand("CanvasRenderingContext2D");

/** @typedef {(value: any, context: Context) => unknown} Parser Gives undefined for a value that is ignored. */

/** @type {(accepts: (value: number) => boolean) => Parser} */
const number = (accepts) => (value) => [+value].find((own) => Number.isFinite(own) && accepts(own));
/** @type {(...keywords: string[]) => Parser} */
const keyword =
  (...keywords) =>
  (value) =>
    keywords.find((own) => own === `${value}`);

/** @type {(context: Context, property: string) => string} "" unless the canvas is in the page. */
const styleOfCanvas = ({ canvas }, property) =>
  native.isNode(canvas) ? computedValue(canvas, property) : "";

/** @type {(value: unknown, context: Context) => Rgba | undefined} */
function color(value, context) {
  const text = `${value}`;
  return parseColor(/^currentcolor$/i.test(text) ? styleOfCanvas(context, "color") || "black" : text);
}

/** @type {Parser} */
function style(value, context) {
  const object = styles.find(value);
  if (object?.isTainted) context.bitmap.isTainted = true;
  const parsed = object ? undefined : color(value, context);
  return parsed ? colorStyle(parsed) : object;
}

/** @type {Parser} */
const spacing = (value) => (Number.isNaN(toPixels(`${value}`, () => 1)) ? undefined : `${value}`);

/** @type {Record<string, [parse: Parser, show?: (value: any) => unknown]>} */
const ATTRIBUTES = {
  fillStyle: [style, (/** @type {Style} */ own) => own.value],
  strokeStyle: [style, (/** @type {Style} */ own) => own.value],
  globalAlpha: [number((alpha) => alpha >= 0 && alpha <= 1)],
  globalCompositeOperation: [(value) => [`${value}`].find((name) => isCompositeOperation(name))],
  imageSmoothingEnabled: [(value) => !!value],
  imageSmoothingQuality: [keyword("low", "medium", "high")],
  lineWidth: [number((width) => width > 0)],
  lineCap: [keyword("butt", "round", "square")],
  lineJoin: [keyword("round", "bevel", "miter")],
  miterLimit: [number((limit) => limit > 0)],
  lineDashOffset: [number(() => true)],
  shadowOffsetX: [number(() => true)],
  shadowOffsetY: [number(() => true)],
  shadowBlur: [number((blur) => blur >= 0)],
  shadowColor: [color, serializeColor],
  filter: [(value) => (`${value}` === "none" ? "none" : noteAbsent("CanvasRenderingContext2D.filter"))],
  font: [
    (value, context) =>
      parseFont(`${value}`, () => Number.parseFloat(styleOfCanvas(context, "font-size")) || 10),
    (/** @type {ParsedFont} */ font) => font.text,
  ],
  textAlign: [keyword("start", "end", "left", "right", "center")],
  textBaseline: [keyword("top", "hanging", "middle", "alphabetic", "ideographic", "bottom")],
  direction: [
    (value, context) =>
      keyword("ltr", "rtl")(
        value === "inherit" ? styleOfCanvas(context, "direction") || "ltr" : value,
        context,
      ),
  ],
  letterSpacing: [spacing],
  wordSpacing: [spacing],
};

/** @param {object} prototype */
function addStateAttributes(prototype) {
  for (const [name, [parse, show]] of Object.entries(ATTRIBUTES)) {
    defineProperty(prototype, name, {
      get() {
        const value = /** @type {any} */ (contexts.of(this).state)[name];
        return show ? show(value) : value;
      },
      set(value) {
        const context = contexts.of(this);
        const parsed = parse(value, context);
        if (parsed !== undefined) /** @type {any} */ (context.state)[name] = parsed;
      },
      configurable: true,
    });
  }
}

module.exports = { addStateAttributes, contexts, initialState };
