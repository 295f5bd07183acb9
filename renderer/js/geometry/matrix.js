// https://drafts.fxtf.org/geometry/#DOMMatrix

const { privateSymbol } = require("runtime/native");
const { Math, Number, Object, TypeError, defineProperty, typedArrayTypes } = require("runtime/intrinsics");
const {
  defineInterface,
  defineMembers,
  domException,
  failedTo,
  isObject,
  toDictionary,
  toSequence,
} = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");
const math = require("renderer/geometry/matrix-math");

/** @import { Matrix } from "renderer/geometry/matrix-math" */

/** @typedef {{ values: Matrix, is2D: boolean }} State */

const { IDENTITY, about, affine, product, rotation, scaling, skewing, translation } = math;

const STATE = /** @type {any} */ (privateSymbol("matrix"));
const NAMES = IDENTITY.map((_, index) => `m${(index >> 2) + 1}${(index % 4) + 1}`);
/** Where `a` to `f` stand among the sixteen. */
const FLAT = [0, 1, 4, 5, 12, 13];
const LETTERS = [..."abcdef"];

/** @type {(matrix: any) => State} */
const stateOf = (matrix) => matrix[STATE];

/** @type {(values: Matrix) => boolean} */
const isFlat = (values) => values.every((value, index) => FLAT.includes(index) || value === IDENTITY[index]);

/** @type {(state: State) => number[]} */
const numbersOf = ({ values, is2D }) => (is2D ? FLAT.map((index) => values[index]) : [...values]);

/** @type {(init: unknown, where: string) => State} */
function stateFromInit(init, where) {
  if (!isObject(init)) {
    const state = require("renderer/geometry/css-transform").parseTransformList(`${init}`);
    if (!state) throw domException("SyntaxError", `${failedTo(where)}: Failed to parse '${init}'.`);
    return state;
  }
  const numbers = toSequence(init, where, Number);
  if (numbers.length === 6) return { values: affine(...numbers), is2D: true };
  if (numbers.length === 16) return { values: numbers, is2D: false };
  throw new TypeError(
    `${failedTo(where)}: The sequence must contain 6 elements for a 2D matrix or 16 elements for a 3D matrix.`,
  );
}

/** @type {(other: unknown) => State} */
function stateFromDictionary(other) {
  const init = toDictionary(other, "DOMMatrix.fromMatrix");
  const values = NAMES.map((name, i) => +(init[name] ?? init[LETTERS[FLAT.indexOf(i)]] ?? IDENTITY[i]));
  return { values, is2D: init.is2D !== false && isFlat(values) };
}

class DOMMatrixReadOnly {
  /** @param {unknown} init */
  constructor(init = undefined) {
    /** @type {any} */ (this)[STATE] =
      init === undefined ? { values: IDENTITY, is2D: true } : stateFromInit(init, new.target.name);
  }

  /** @type {(other?: unknown) => any} */
  static fromMatrix(other = undefined) {
    return new this(numbersOf(stateFromDictionary(other)));
  }

  /** @param {Float32Array} array */
  static fromFloat32Array(array) {
    return new this(array);
  }

  /** @param {Float64Array} array */
  static fromFloat64Array(array) {
    return new this(array);
  }

  get is2D() {
    return stateOf(this).is2D;
  }

  get isIdentity() {
    return stateOf(this).values.every((value, index) => value === IDENTITY[index]);
  }

  flipX() {
    return multiplySelf(copyOf(this), scaling(-1, 1));
  }

  flipY() {
    return multiplySelf(copyOf(this), scaling(1, -1));
  }

  inverse() {
    return copyOf(this).invertSelf();
  }

  /** @param {any} point */
  transformPoint(point = undefined) {
    const { DOMPoint } = require("renderer/geometry/point");
    const { x = 0, y = 0, z = 0, w = 1 } = point ?? {};
    return new DOMPoint(...math.applyTo(stateOf(this).values, [x, y, z, w]));
  }

  toFloat32Array() {
    return new typedArrayTypes.Float32Array(stateOf(this).values);
  }

  toFloat64Array() {
    return new typedArrayTypes.Float64Array(stateOf(this).values);
  }

  toJSON() {
    const names = [...LETTERS, ...NAMES, "is2D", "isIdentity"];
    return Object.fromEntries(names.map((name) => [name, /** @type {any} */ (this)[name]]));
  }

  toString() {
    const numbers = numbersOf(stateOf(this));
    if (numbers.every(Number.isFinite)) return `matrix${this.is2D ? "" : "3d"}(${numbers.join(", ")})`;
    throw domException("InvalidStateError", "Cannot be serialized with NaN or Infinity values.");
  }
}

class DOMMatrix extends DOMMatrixReadOnly {
  preMultiplySelf(other = undefined) {
    const own = stateOf(this);
    /** @type {any} */ (this)[STATE] = stateFromDictionary(other);
    return multiplySelf(this, own.values, own.is2D);
  }

  invertSelf() {
    const state = stateOf(this);
    const inverse = math.inverseOf(state.values);
    state.values = inverse ?? IDENTITY.map(() => NaN);
    state.is2D &&= inverse !== undefined;
    return this;
  }

  /** @param {string} transformList */
  setMatrixValue(transformList) {
    /** @type {any} */ (this)[STATE] = stateFromInit(`${transformList}`, "DOMMatrix.setMatrixValue");
    return this;
  }
}

/** @type {(matrix: DOMMatrixReadOnly) => DOMMatrix} */
const copyOf = (matrix) => new DOMMatrix(numbersOf(stateOf(matrix)));

/** @type {(matrix: DOMMatrix, factor: Matrix, is2D?: boolean) => DOMMatrix} */
function multiplySelf(matrix, factor, is2D = isFlat(factor)) {
  const state = stateOf(matrix);
  state.values = product(state.values, factor);
  state.is2D &&= is2D;
  return matrix;
}

/** @type {Record<string, (...args: any[]) => Matrix>} Each gives two methods, such as `scale` and `scaleSelf`. */
const FACTORS = {
  multiply: (other) => stateFromDictionary(other).values,
  translate: translation,
  scale: (x = 1, y = x, z = 1, originX = 0, originY = 0, originZ = 0) =>
    about(scaling(x, y, z), originX, originY, originZ),
  scale3d: (scale = 1, x = 0, y = 0, z = 0) => about(scaling(scale, scale, scale), x, y, z),
  rotate: (x, y, z) =>
    y === undefined && z === undefined
      ? rotation(x)
      : product(rotation(z), rotation(y, 0, 1, 0), rotation(x, 1, 0, 0)),
  rotateFromVector: (x = 0, y = 0) => rotation((Math.atan2(y, x) * 180) / Math.PI),
  rotateAxisAngle: (x = 0, y = 0, z = 0, angle = 0) => rotation(angle, x, y, z),
  skewX: (angle) => skewing(angle),
  skewY: (angle) => skewing(0, angle),
};

for (const [name, factorFor] of Object.entries(FACTORS)) {
  defineMembers(DOMMatrixReadOnly.prototype, {
    [name](/** @type {unknown[]} */ ...args) {
      return multiplySelf(copyOf(/** @type {any} */ (this)), factorFor(...args));
    },
  });
  defineMembers(DOMMatrix.prototype, {
    [`${name}Self`](/** @type {unknown[]} */ ...args) {
      return multiplySelf(/** @type {any} */ (this), factorFor(...args));
    },
  });
}

[...LETTERS, ...NAMES].forEach((name, position) => {
  const index = FLAT[position] ?? position - LETTERS.length;
  /** @type {PropertyDescriptor} */
  const { get, set } = {
    get() {
      return stateOf(this).values[index];
    },
    set(value) {
      const state = stateOf(this);
      state.values = state.values.with(index, +value);
      state.is2D &&= isFlat(state.values);
    },
  };
  defineProperty(DOMMatrixReadOnly.prototype, name, { get, configurable: true });
  defineProperty(DOMMatrix.prototype, name, { get, set, configurable: true });
});

/** @type {any} */ (DOMMatrixReadOnly.prototype)[SERIALIZE] = function () {
  return ["renderer/geometry/matrix", [this instanceof DOMMatrix, ...numbersOf(stateOf(this))]];
};

module.exports = {
  DOMMatrix: defineInterface(DOMMatrix),
  DOMMatrixReadOnly: defineInterface(DOMMatrixReadOnly),
  WebKitCSSMatrix: DOMMatrix,
  /** @param {[boolean, ...number[]]} head */
  deserialize: ([writable, ...numbers]) => new (writable ? DOMMatrix : DOMMatrixReadOnly)(numbers),
  /** @type {(values: Matrix) => DOMMatrix} */
  flatMatrix: (values) => new DOMMatrix(numbersOf({ values, is2D: true })),
};
