// Hands a shape to the surface, with the state that it is drawn in.
// https://html.spec.whatwg.org/multipage/canvas.html#drawing-model

const { IDENTITY, applyTo, invert, multiply } = require("renderer/canvas/affine");
const { clearSurface, draw } = require("renderer/canvas/natives");
const { rectangle, transformed } = require("renderer/canvas/path");
const { colorStyle, paintsNothing } = require("renderer/canvas/styles");

/** @import { Drawing, LineStyle, Matrix, Segments } from "renderer/canvas/drawing-natives" */
/** @import { Context, State } from "renderer/canvas/state" */
/** @import { Style } from "renderer/canvas/styles" */
/** @typedef {Partial<Drawing> & { transform: Matrix }} Shape Its transform leads to the bitmap's coordinates. */

const BLACK = colorStyle([0, 0, 0, 1]);

/** @type {(state: State) => LineStyle} */
const lineStyleOf = (state) => ({
  width: state.lineWidth,
  cap: state.lineCap,
  join: state.lineJoin,
  miterLimit: state.miterLimit,
  dashes: state.dashes.some((length) => length > 0) ? state.dashes : [],
  dashOffset: state.lineDashOffset,
});

/** @type {(state: State) => Drawing["shadow"]} */
function shadowOf({ shadowBlur, shadowColor, shadowOffsetX, shadowOffsetY }) {
  const isDrawn = shadowColor[3] > 0 && (shadowBlur > 0 || shadowOffsetX !== 0 || shadowOffsetY !== 0);
  return isDrawn ? [shadowColor, shadowBlur, shadowOffsetX, shadowOffsetY] : undefined;
}

/** @type {(context: Context, style: Omit<Style, "value">, shape: Shape) => void} */
function paint({ bitmap: { surface }, state }, style, shape) {
  const toShape = invert(shape.transform);
  if (!surface || !toShape || !invert(state.matrix) || paintsNothing(style.paint)) return;
  const toBitmap = multiply(state.matrix, style.matrix);
  draw(surface, {
    isEvenOdd: false,
    paint: "surface" in style.paint ? { ...style.paint, isSmooth: state.imageSmoothingEnabled } : style.paint,
    paintTransform: multiply(toShape, toBitmap),
    alpha: state.globalAlpha,
    operation: state.globalCompositeOperation,
    clips: style.limits ? [[transformed(style.limits, toBitmap), false], ...state.clips] : state.clips,
    shadow: shadowOf(state),
    ...shape,
  });
}

/** @type {(context: Context, path: Segments, transform: Matrix, isEvenOdd?: boolean) => void} */
const fillPath = (context, path, transform, isEvenOdd = false) =>
  paint(context, context.state.fillStyle, { path, transform, isEvenOdd });

/** @type {(context: Context, path: Segments) => void} The path is in the user's coordinates. */
function strokePath(context, path) {
  const { state } = context;
  paint(context, state.strokeStyle, { path, transform: state.matrix, line: lineStyleOf(state) });
}

/** @type {(context: Context, area: number[]) => boolean} */
function coversEverything({ bitmap, state }, [x, y, width, height]) {
  if (state.clips.length > 0 || state.matrix[1] !== 0 || state.matrix[2] !== 0) return false;
  const [[x0, y0], [x1, y1]] = [applyTo(state.matrix, x, y), applyTo(state.matrix, x + width, y + height)];
  return (
    Math.min(x0, x1) <= 0 &&
    Math.min(y0, y1) <= 0 &&
    Math.max(x0, x1) >= bitmap.width &&
    Math.max(y0, y1) >= bitmap.height
  );
}

/** @type {(context: Context, area: number[]) => void} */
function clearRect(context, area) {
  const { bitmap, settings, state } = context;
  const isAll = coversEverything(context, area);
  if (isAll && bitmap.surface) clearSurface(bitmap.surface);
  if (isAll && settings.alpha) return;
  const [path, operation] = [
    rectangle(area[0], area[1], area[2], area[3]),
    settings.alpha ? "destination-out" : "source-over",
  ];
  paint(context, BLACK, { path, transform: state.matrix, operation, alpha: 1, shadow: undefined });
}

/** @type {(context: Context, area: number[]) => void} */
function fillRect(context, area) {
  const { bitmap, state } = context;
  const { paint: own } = state.fillStyle;
  const isOpaque =
    "color" in own &&
    own.color[3] * state.globalAlpha === 1 &&
    state.globalCompositeOperation === "source-over";
  // What it hides need never become pixels.
  if (isOpaque && bitmap.surface && coversEverything(context, area)) clearSurface(bitmap.surface);
  fillPath(context, rectangle(area[0], area[1], area[2], area[3]), state.matrix);
}

/** @type {(context: Context) => Segments} The current path in the user's coordinates. */
const pathForUser = ({ path, state }) =>
  transformed(path.segments, state.matrix === IDENTITY ? IDENTITY : (invert(state.matrix) ?? IDENTITY));

module.exports = { clearRect, fillPath, fillRect, lineStyleOf, paint, pathForUser, strokePath };
