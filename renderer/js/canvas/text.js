// https://html.spec.whatwg.org/multipage/canvas.html#drawing-text-to-the-bitmap

const { illegalConstructor, requireArguments } = require("runtime/webidl");
const { multiply } = require("renderer/canvas/affine");
const natives = require("renderer/canvas/natives");
const { lineStyleOf, paint } = require("renderer/canvas/painting");
const { contexts } = require("renderer/canvas/state");
const { toPixels } = require("renderer/fonts/font-shorthand");
const { defineRecord } = require("renderer/rendering/observer-support");

/** @import { Font } from "renderer/canvas/drawing-natives" */
/** @import { Context, State } from "renderer/canvas/state" */

/** Of the ascent, where a font names none. */
const HANGING_BASELINE = 0.8;

class TextMetrics {
  constructor() {
    throw illegalConstructor();
  }
}
const createMetrics = defineRecord(TextMetrics, [
  "width",
  "actualBoundingBoxLeft",
  "actualBoundingBoxRight",
  "fontBoundingBoxAscent",
  "fontBoundingBoxDescent",
  "actualBoundingBoxAscent",
  "actualBoundingBoxDescent",
  "hangingBaseline",
  "alphabeticBaseline",
  "ideographicBaseline",
]);

/**
 * `x` and `y` lead from the anchor to the start of the alphabetic baseline.
 * @param {State} state
 * @param {unknown} value
 */
function prepare(state, value) {
  const text = `${value}`.replace(/[\t\n\f\r]/g, " ");
  const { size } = state.font;
  /** @type {Font} */
  const font = {
    ...state.font,
    letterSpacing: toPixels(state.letterSpacing, () => size),
    wordSpacing: toPixels(state.wordSpacing, () => size),
  };
  require("renderer/fonts/style-sheet-faces").prepareForCanvas();
  const [line, space] = [natives.measureText(text, font), natives.measureText(" ", font)];
  const [ascent, descent] = [Math.round(space.ascent), Math.round(space.descent)];
  const emAscent = (size * space.ascent) / (space.ascent + space.descent) || 0;
  /** @type {Record<string, number>} */
  const down = {
    top: emAscent,
    hanging: ascent * HANGING_BASELINE,
    middle: emAscent - size / 2,
    alphabetic: 0,
    ideographic: -descent,
    bottom: emAscent - size,
  };
  const endsAtAnchor =
    state.textAlign === "right" || state.textAlign === (state.direction === "rtl" ? "start" : "end");
  const x = -line.width * (state.textAlign === "center" ? 0.5 : Number(endsAtAnchor));
  return { text, font, line, ascent, descent, x, y: down[state.textBaseline] };
}

/** @type {(context: Context, given: IArguments, isStroked: boolean) => void} */
function drawText(context, given, isStroked) {
  requireArguments(given.length, 3, `CanvasRenderingContext2D.${isStroked ? "stroke" : "fill"}Text`);
  const { state } = context;
  const { text, font, line, x, y } = prepare(state, given[0]);
  const [anchorX, anchorY, widest] = [+given[1], +given[2], given[3] === undefined ? Infinity : +given[3]];
  if (!Number.isFinite(anchorX + anchorY) || !(widest > 0)) return;
  const squeeze = Math.min(widest / line.width, 1);
  const transform = multiply(state.matrix, [squeeze, 0, 0, 1, anchorX + x * squeeze, anchorY + y]);
  if (isStroked) paint(context, state.strokeStyle, { text, font, transform, line: lineStyleOf(state) });
  else paint(context, state.fillStyle, { text, font, transform });
}

const textMembers = {
  /** @type {(text: string, x: number, y: number) => void} */
  fillText(_text, _x, _y) {
    drawText(contexts.of(this), arguments, false);
  },
  /** @type {(text: string, x: number, y: number) => void} */
  strokeText(_text, _x, _y) {
    drawText(contexts.of(this), arguments, true);
  },
  /** @param {string} text */
  measureText(text) {
    requireArguments(arguments.length, 1, "CanvasRenderingContext2D.measureText");
    const { line, ascent, descent, x, y } = prepare(contexts.of(this).state, text);
    return createMetrics({
      width: line.width,
      actualBoundingBoxLeft: 0 - x - line.left,
      actualBoundingBoxRight: x + line.right,
      fontBoundingBoxAscent: ascent - y,
      fontBoundingBoxDescent: descent + y,
      actualBoundingBoxAscent: 0 - y - line.top,
      actualBoundingBoxDescent: y + line.bottom,
      hangingBaseline: ascent * HANGING_BASELINE - y,
      alphabeticBaseline: 0 - y,
      ideographicBaseline: -descent - y,
    });
  },
};

module.exports = { TextMetrics, textMembers };
