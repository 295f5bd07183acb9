// https://html.spec.whatwg.org/multipage/canvas.html#2dcontext

const { defineProperty } = require("runtime/intrinsics");
const {
  defineInterface,
  defineMembers,
  illegalConstructor,
  requireArguments,
  toDictionary,
  toEnum,
  toSequence,
} = require("runtime/webidl");
const {
  IDENTITY,
  applyTo,
  fromDictionary,
  invert,
  multiply,
  rotation,
  translation,
} = require("renderer/canvas/affine");
const { isInFill, isInStroke } = require("renderer/canvas/natives");
const {
  clearRect,
  fillPath,
  fillRect,
  lineStyleOf,
  pathForUser,
  strokePath,
} = require("renderer/canvas/painting");
const { Path, rectangle, transformed } = require("renderer/canvas/path");
const { addPathMembers, defineNumericMethod, paths } = require("renderer/canvas/path-members");
const { pixelMembers } = require("renderer/canvas/pixels");
const { addStateAttributes, contexts, initialState } = require("renderer/canvas/state");
const { styleMembers } = require("renderer/canvas/styles");
const { textMembers } = require("renderer/canvas/text");

/** @import { Bitmap } from "renderer/canvas/bitmap" */
/** @import { Matrix, Segments } from "renderer/canvas/drawing-natives" */
/** @import { Context } from "renderer/canvas/state" */

/** @type {(context: Context, bitmap: Bitmap) => void} */
function resetContext(context, bitmap) {
  Object.assign(context, { bitmap, state: initialState(), saved: [], path: new Path() });
  clearRect(context, [0, 0, bitmap.width, bitmap.height]);
}

/**
 * Takes a leading `Path2D` off the arguments. Gives it, or else the current path, in the bitmap's coordinates.
 * @type {(context: Context, given: unknown[]) => Segments}
 */
function takePath(context, given) {
  const own = paths.find(given[0]);
  if (own) given.shift();
  return own ? transformed(own.segments, context.state.matrix) : context.path.segments;
}

/** @type {(rule: unknown, method: string) => boolean} */
const isEvenOdd = (rule = "nonzero", method) =>
  toEnum(rule, ["nonzero", "evenodd"], `CanvasRenderingContext2D.${method}`) === "evenodd";

const members = {
  get canvas() {
    return contexts.of(this).canvas;
  },
  getContextAttributes() {
    const { alpha, willReadFrequently } = contexts.of(this).settings;
    return { alpha, colorSpace: "srgb", desynchronized: false, willReadFrequently };
  },
  isContextLost() {
    return contexts.of(this).bitmap.surface === undefined;
  },
  save() {
    const { saved, state } = contexts.of(this);
    saved.push({ ...state });
  },
  restore() {
    const context = contexts.of(this);
    context.state = context.saved.pop() ?? context.state;
  },
  reset() {
    resetContext(contexts.of(this), contexts.of(this).bitmap);
  },
  getTransform() {
    return new (require("renderer/geometry/matrix").DOMMatrix)(contexts.of(this).state.matrix);
  },
  /** @param {unknown[]} given Six numbers, or a dictionary. */
  setTransform(...given) {
    const where = "CanvasRenderingContext2D.setTransform";
    if (given.length > 1) requireArguments(given.length, 6, where);
    const matrix = given.length > 1 ? given.slice(0, 6).map(Number) : fromDictionary(given[0], where);
    if (matrix.every(Number.isFinite)) contexts.of(this).state.matrix = matrix;
  },
  resetTransform() {
    contexts.of(this).state.matrix = IDENTITY;
  },
  getLineDash() {
    return [...contexts.of(this).state.dashes];
  },
  /** @param {unknown} segments */
  setLineDash(segments) {
    const dashes = toSequence(segments, "CanvasRenderingContext2D.setLineDash", Number);
    if (!dashes.every((length) => length >= 0 && length < Infinity)) return;
    contexts.of(this).state.dashes = dashes.length % 2 === 0 ? dashes : [...dashes, ...dashes];
  },
  beginPath() {
    contexts.of(this).path = new Path();
  },
  /** @param {unknown[]} given */
  fill(...given) {
    const context = contexts.of(this);
    fillPath(context, takePath(context, given), IDENTITY, isEvenOdd(given[0], "fill"));
  },
  stroke(path = undefined) {
    const context = contexts.of(this);
    strokePath(context, paths.find(path)?.segments ?? pathForUser(context));
  },
  /** @param {unknown[]} given */
  clip(...given) {
    const context = contexts.of(this);
    context.state.clips = [
      ...context.state.clips,
      [[...takePath(context, given)], isEvenOdd(given[0], "clip")],
    ];
  },
  /** @param {any[]} given */
  isPointInPath(...given) {
    const path = takePath(contexts.of(this), given);
    requireArguments(given.length, 2, "CanvasRenderingContext2D.isPointInPath");
    return isInFill(path, +given[0], +given[1], isEvenOdd(given[2], "isPointInPath"));
  },
  /** @param {any[]} given */
  isPointInStroke(...given) {
    const context = contexts.of(this);
    const [path, toUser] = [takePath(context, given), invert(context.state.matrix)];
    requireArguments(given.length, 2, "CanvasRenderingContext2D.isPointInStroke");
    if (!toUser) return false;
    return isInStroke(
      transformed(path, toUser),
      ...applyTo(toUser, +given[0], +given[1]),
      lineStyleOf(context.state),
    );
  },
};

/** @type {(context: Context, matrix: Matrix) => void} */
function transform({ state }, matrix) {
  state.matrix = multiply(state.matrix, matrix);
}

/** @type {Record<string, [count: number, steps: (context: Context, numbers: number[]) => void]>} */
const NUMERIC_METHODS = {
  scale: [2, (context, [x, y]) => transform(context, [x, 0, 0, y, 0, 0])],
  rotate: [1, (context, [angle]) => transform(context, rotation(angle))],
  translate: [2, (context, [x, y]) => transform(context, translation(x, y))],
  transform: [6, transform],
  clearRect: [4, clearRect],
  fillRect: [4, fillRect],
  strokeRect: [4, (context, [x, y, width, height]) => strokePath(context, rectangle(x, y, width, height))],
};

/** @param {string} name */
function defineContext(name) {
  class Interface {
    constructor() {
      throw illegalConstructor();
    }
  }
  defineProperty(Interface, "name", { value: name });
  for (const part of [members, styleMembers, textMembers, pixelMembers])
    defineMembers(Interface.prototype, part);
  for (const [method, [count, steps]] of Object.entries(NUMERIC_METHODS))
    defineNumericMethod(Interface, method, count, (receiver, numbers) =>
      steps(contexts.of(receiver), numbers),
    );
  addPathMembers(Interface, (receiver) => {
    const { path, state } = contexts.of(receiver);
    path.matrix = state.matrix;
    return path;
  });
  addStateAttributes(Interface.prototype);
  return defineInterface(Interface);
}

/** @type {(Interface: Function, canvas: object, bitmap: Bitmap, options: unknown) => object} */
function createContext(Interface, canvas, bitmap, options) {
  const given = toDictionary(typeof options === "object" ? options : null, "HTMLCanvasElement.getContext");
  const settings = {
    alpha: given.alpha === undefined || !!given.alpha,
    willReadFrequently: !!given.willReadFrequently,
  };
  const context = /** @type {Context} */ ({ canvas, settings });
  resetContext(context, bitmap);
  return contexts.wrap(Interface.prototype, context);
}

module.exports = {
  CanvasRenderingContext2D: defineContext("CanvasRenderingContext2D"),
  OffscreenCanvasRenderingContext2D: defineContext("OffscreenCanvasRenderingContext2D"),
  createContext,
  /** @type {(wrapper: object, bitmap: Bitmap) => void} */
  resetContext: (wrapper, bitmap) => resetContext(contexts.of(wrapper), bitmap),
};
