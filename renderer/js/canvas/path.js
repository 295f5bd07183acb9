// Building a path. https://html.spec.whatwg.org/multipage/canvas.html#building-paths

const { IDENTITY, applyTo, invert, multiply, rotation, translation } = require("renderer/canvas/affine");

/** @import { Matrix, Segments } from "renderer/canvas/drawing-natives" */
/** @typedef {[x: number, y: number]} Radius */

const [MOVE, LINE, QUADRATIC, CUBIC, CLOSE] = [0, 1, 2, 3, 4];
const POINTS_OF_KIND = [1, 1, 2, 3, 0];
const { PI, abs, atan2, cos, sin, tan } = Math;
const TURN = 2 * PI;

/** @type {(segments: Segments, matrix: Matrix) => Segments} */
function transformed(segments, matrix) {
  if (matrix === IDENTITY) return segments;
  const result = [...segments];
  for (let i = 0; i < result.length;) {
    for (let points = POINTS_OF_KIND[result[i++]]; points > 0; points--, i += 2)
      [result[i], result[i + 1]] = applyTo(matrix, result[i], result[i + 1]);
  }
  return result;
}

/** @type {(x: number, y: number, width: number, height: number) => Segments} */
const rectangle = (x, y, width, height) => [
  MOVE,
  x,
  y,
  LINE,
  x + width,
  y,
  LINE,
  x + width,
  y + height,
  LINE,
  x,
  y + height,
  CLOSE,
];

/** @type {(start: number, end: number, isAnticlockwise: boolean) => number} */
function sweepOf(start, end, isAnticlockwise) {
  const [sign, distance] = isAnticlockwise ? [-1, start - end] : [1, end - start];
  return sign * (distance >= TURN ? TURN : distance >= 0 ? distance : TURN + (distance % TURN));
}

class Path {
  /** @type {Segments} */
  segments = [];
  /** What is applied to each point as it is added. */
  matrix = IDENTITY;
  /** @type {number[] | null} Where the last subpath begins. */
  #start = null;
  /** @type {number[]} */
  #current = [0, 0];
  #isClosed = false;

  /** @type {(x: number, y: number) => void} */
  moveTo(x, y) {
    this.#start = this.#current = applyTo(this.matrix, x, y);
    this.#isClosed = false;
    this.segments.push(MOVE, this.#current[0], this.#current[1]);
  }

  /** @type {(kind: number, coordinates: number[]) => void} */
  #add(kind, coordinates) {
    if (!this.#start) this.moveTo(coordinates[0], coordinates[1]);
    if (this.#isClosed) this.segments.push(MOVE, this.#current[0], this.#current[1]);
    this.#isClosed = false;
    this.segments.push(kind);
    for (let i = 0; i < coordinates.length; i += 2) {
      this.#current = applyTo(this.matrix, coordinates[i], coordinates[i + 1]);
      this.segments.push(this.#current[0], this.#current[1]);
    }
  }

  /** @type {(x: number, y: number) => void} */
  lineTo(x, y) {
    if (this.#start) this.#add(LINE, [x, y]);
    else this.moveTo(x, y);
  }

  /** @param {number[]} coordinates */
  quadraticCurveTo(...coordinates) {
    this.#add(QUADRATIC, coordinates);
  }

  /** @param {number[]} coordinates */
  bezierCurveTo(...coordinates) {
    this.#add(CUBIC, coordinates);
  }

  closePath() {
    if (!this.#start || this.#isClosed) return;
    this.segments.push(CLOSE);
    [this.#current, this.#isClosed] = [this.#start, true];
  }

  /** @param {Segments} segments */
  append(segments) {
    for (let i = 0; i < segments.length;) {
      const kind = segments[i++];
      const coordinates = segments.slice(i, (i += 2 * POINTS_OF_KIND[kind]));
      if (kind === MOVE) this.moveTo(coordinates[0], coordinates[1]);
      else if (kind === CLOSE) this.closePath();
      else this.#add(kind, coordinates);
    }
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  rect(x, y, width, height) {
    this.append(rectangle(x, y, width, height));
  }

  /** @type {(x: number, y: number, radiusX: number, radiusY: number, turn: number, start: number, end: number, isAnticlockwise?: boolean) => void} */
  ellipse(x, y, radiusX, radiusY, turn, start, end, isAnticlockwise = false) {
    const place = multiply(multiply(translation(x, y), rotation(turn)), [radiusX, 0, 0, radiusY, 0, 0]);
    const sweep = sweepOf(start, end, isAnticlockwise);
    // A cubic curve is close to a quarter of a circle, or less.
    const count = Math.ceil(abs(sweep) / (PI / 2) - 1e-9);
    const handle = (4 / 3) * tan(sweep / count / 4);
    /** @type {(angle: number, along: number) => number[]} */
    const at = (angle, along) =>
      applyTo(place, cos(angle) - along * sin(angle), sin(angle) + along * cos(angle));
    const [firstX, firstY] = at(start, 0);
    this.lineTo(firstX, firstY);
    for (let i = 0; i < count; i++) {
      const [from, to] = [start + (sweep * i) / count, start + (sweep * (i + 1)) / count];
      this.#add(CUBIC, [...at(from, handle), ...at(to, -handle), ...at(to, 0)]);
    }
  }

  /** @type {(x1: number, y1: number, x2: number, y2: number, radius: number) => void} */
  arcTo(x1, y1, x2, y2, radius) {
    const inverse = invert(this.matrix);
    if (!this.#start || !inverse) return this.lineTo(x1, y1);
    const [x0, y0] = applyTo(inverse, this.#current[0], this.#current[1]);
    const cross = (x0 - x1) * (y2 - y1) - (y0 - y1) * (x2 - x1);
    if (radius === 0 || abs(cross) < 1e-9) return this.lineTo(x1, y1);
    const corner = atan2(cross, (x0 - x1) * (x2 - x1) + (y0 - y1) * (y2 - y1));
    const [back, quarter] = [atan2(y0 - y1, x0 - x1), (Math.sign(corner) * PI) / 2];
    const [bisector, distance] = [back + corner / 2, radius / abs(sin(corner / 2))];
    const [x, y] = [x1 + distance * cos(bisector), y1 + distance * sin(bisector)];
    this.ellipse(x, y, radius, radius, 0, back - quarter, back + corner + quarter, corner > 0);
  }

  /**
   * The radii go clockwise from the corner at `x`, `y`.
   * @type {(x: number, y: number, width: number, height: number, radii: Radius[]) => void}
   */
  roundRect(x, y, width, height, radii) {
    const [across, down, [first, second, third, fourth]] = [abs(width), abs(height), radii];
    const shares = [
      across / (first[0] + second[0]),
      down / (second[1] + third[1]),
      across / (third[0] + fourth[0]),
      down / (fourth[1] + first[1]),
    ];
    const scale = Math.min(1, ...shares.filter((share) => share >= 0));
    const outline = new Path();
    outline.matrix = [width < 0 ? -1 : 1, 0, 0, height < 0 ? -1 : 1, x, y];
    outline.moveTo(first[0] * scale, 0);
    for (const index of [1, 2, 3, 0]) {
      const [radiusX, radiusY] = radii[index].map((radius) => radius * scale);
      const [centreX, centreY] = [
        index === 1 || index === 2 ? across - radiusX : radiusX,
        index > 1 ? down - radiusY : radiusY,
      ];
      outline.ellipse(
        centreX,
        centreY,
        radiusX,
        radiusY,
        0,
        PI + (index * PI) / 2,
        PI + ((index + 1) * PI) / 2,
      );
    }
    outline.closePath();
    this.append(outline.segments);
  }
}

module.exports = { Path, rectangle, transformed };
