// `Path2D`, and the methods that it shares with a context. https://html.spec.whatwg.org/multipage/canvas.html#canvaspath

const { Brand } = require("runtime/brand");
const { defineProperty } = require("runtime/intrinsics");
const {
  defineInterface,
  defineMembers,
  failedTo,
  isObject,
  requireArguments,
  toSequence,
} = require("runtime/webidl");
const { fromDictionary } = require("renderer/canvas/affine");
const { parsePath } = require("renderer/canvas/natives");
const { Path, transformed } = require("renderer/canvas/path");
const { failure, wrongType } = require("renderer/dom/errors");

/** @import { Radius } from "renderer/canvas/path" */

/** @type {Brand<Path>} */
const paths = new Brand("Path2D");

/**
 * Defines a method whose first `count` arguments are numbers, and which does nothing unless all are finite.
 * `steps` gets those, the next argument, and the method's name for errors.
 * @type {(Interface: Function, name: string, count: number, steps: (receiver: any, numbers: number[], next: any, where: string) => void) => void}
 */
function defineNumericMethod(Interface, name, count, steps) {
  const where = `${Interface.name}.${name}`;
  const members = {
    [name](/** @type {any[]} */ ...given) {
      requireArguments(given.length, count, where);
      const next = given[count];
      let isFinite = true;
      for (let i = 0; i < count; i++) if ((given[i] = +given[i]) - given[i] !== 0) isFinite = false;
      given.length = count;
      if (isFinite) steps(this, given, next, where);
    },
  };
  defineProperty(members[name], "length", { value: count });
  defineMembers(Interface.prototype, members);
}

/** @type {(radius: number, where: string) => number} */
function toRadius(radius, where) {
  if (radius >= 0) return radius;
  throw failure(where, "IndexSizeError", `The radius provided (${radius}) is negative.`);
}

/** @type {(value: any, where: string) => Radius[]} */
function toCornerRadii(value = 0, where) {
  const given = isObject(value) && Symbol.iterator in value ? toSequence(value, where) : [value];
  if (given.length < 1 || given.length > 4)
    throw new RangeError(
      `${failedTo(where)}: ${given.length} radii provided. Between one and four radii are necessary.`,
    );
  /** @type {Radius[]} */
  const radii = given.map((radius) =>
    isObject(radius) ? [+(radius.x ?? 0), +(radius.y ?? 0)] : [+radius, +radius],
  );
  const negative = radii.flat().find((radius) => radius < 0);
  if (negative) throw new RangeError(`${failedTo(where)}: Radius value ${negative} is negative.`);
  const [first, second = first, third = first, fourth = second] = radii;
  return [first, second, third, fourth];
}

/** @type {Record<string, [count: number, steps: (path: Path, numbers: number[], next: any, where: string) => void]>} */
const METHODS = {
  closePath: [0, (path) => path.closePath()],
  moveTo: [2, (path, [x, y]) => path.moveTo(x, y)],
  lineTo: [2, (path, [x, y]) => path.lineTo(x, y)],
  quadraticCurveTo: [4, (path, numbers) => path.quadraticCurveTo(...numbers)],
  bezierCurveTo: [6, (path, numbers) => path.bezierCurveTo(...numbers)],
  rect: [4, (path, [x, y, width, height]) => path.rect(x, y, width, height)],
  arcTo: [
    5,
    (path, [x1, y1, x2, y2, radius], _, where) => path.arcTo(x1, y1, x2, y2, toRadius(radius, where)),
  ],
  arc: [
    5,
    (path, [x, y, radius, start, end], isAnticlockwise, where) =>
      path.ellipse(x, y, toRadius(radius, where), radius, 0, start, end, !!isAnticlockwise),
  ],
  ellipse: [
    7,
    (path, [x, y, radiusX, radiusY, turn, start, end], isAnticlockwise, where) =>
      path.ellipse(
        x,
        y,
        toRadius(radiusX, where),
        toRadius(radiusY, where),
        turn,
        start,
        end,
        !!isAnticlockwise,
      ),
  ],
  roundRect: [
    4,
    (path, [x, y, width, height], given, where) => {
      const radii = toCornerRadii(given, where);
      if (radii.flat().every(Number.isFinite)) path.roundRect(x, y, width, height, radii);
    },
  ],
};

/** @type {(Interface: Function, pathOf: (receiver: unknown) => Path) => void} */
function addPathMembers(Interface, pathOf) {
  for (const [name, [count, steps]] of Object.entries(METHODS))
    defineNumericMethod(Interface, name, count, (receiver, numbers, next, where) =>
      steps(pathOf(receiver), numbers, next, where),
    );
}

class Path2D {
  /** @param {unknown} source Another path, or SVG's path data. */
  constructor(source = undefined) {
    const path = new Path();
    if (source !== undefined) path.append(paths.find(source)?.segments ?? parsePath(`${source}`));
    paths.attach(this, path);
  }

  /** @param {unknown} path */
  addPath(path, transform = undefined) {
    const other = paths.find(path);
    if (!other) throw wrongType("Path2D.addPath", 1, "Path2D");
    const matrix = fromDictionary(transform, "Path2D.addPath");
    if (matrix.every(Number.isFinite)) paths.of(this).append(transformed(other.segments, matrix));
  }
}
addPathMembers(Path2D, (receiver) => paths.of(receiver));

module.exports = { Path2D: defineInterface(Path2D), addPathMembers, defineNumericMethod, paths };
