// https://drafts.fxtf.org/geometry/#DOMMatrix

const { Brand } = require("runtime/brand");
const { Math, Number, Object, Symbol, defineProperty, typedArrayTypes } = require("runtime/intrinsics");
const {
  defineInterface,
  defineMembers,
  isObject,
  requireArguments,
  toDictionary,
  toSequence,
} = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");
const { failure, typeFailure, wrongType } = require("renderer/dom/errors");
const math = require("renderer/geometry/matrix-math");

/** @import { Matrix } from "renderer/geometry/matrix-math" */

/** @typedef {{ values: Matrix, is2D: boolean }} State */

const { FLAT, IDENTITY, about, affine, flatten, product, rotation, scaling, skewing, translation } = math;

/** @type {Brand<State>} */
const matrices = new Brand("DOMMatrixReadOnly");
const NAMES = IDENTITY.map((_, index) => `m${(index >> 2) + 1}${(index % 4) + 1}`);
const LETTERS = [..."abcdef"];

/** @type {(matrix: unknown) => State} */
const stateOf = (matrix) => matrices.of(matrix);

/** @type {(value: number, index: number) => boolean} Whether a 2D matrix can have that value there. */
const fits2D = (value, index) => FLAT.includes(index) || value === IDENTITY[index];

/** @type {(state: State) => number[]} */
const numbersOf = ({ values, is2D }) => (is2D ? flatten(values) : [...values]);

/** @type {(init: any, where: string) => State} */
function stateFromInit(init, where) {
  if (!isObject(init) || !(Symbol.iterator in init)) {
    const text = `${init}`;
    const state = require("renderer/geometry/css-transform").parseTransformList(text);
    if (!state) throw failure(where, "SyntaxError", `Failed to parse '${text}'.`);
    return state;
  }
  const numbers = toSequence(init, where, (item) => +item);
  if (numbers.length === 6) return { values: affine(...numbers), is2D: true };
  if (numbers.length === 16) return { values: numbers, is2D: false };
  throw typeFailure(
    where,
    "The sequence must contain 6 elements for a 2D matrix or 16 elements for a 3D matrix.",
  );
}

/** @type {(other: unknown, where: string) => State} */
function stateFromDictionary(other, where) {
  const init = toDictionary(other, where);
  const values = NAMES.map((name, index) => {
    const aliases = FLAT.includes(index) ? [LETTERS[FLAT.indexOf(index)], name] : [name];
    const given = aliases.map((alias) => init[alias]).flatMap((value) => (value === undefined ? [] : +value));
    const [first = IDENTITY[index], last = first] = given;
    if (first === last || Object.is(first, last)) return last;
    throw typeFailure(where, "Property mismatch on matrix initialization.");
  });
  const isFlat = values.every(fits2D);
  const { is2D = isFlat } = init;
  if (isFlat || !is2D) return { values, is2D: !!is2D };
  throw typeFailure(where, "The is2D member is set to true but the input matrix is a 3d matrix.");
}

class DOMMatrixReadOnly {
  /** @param {unknown} init */
  constructor(init = undefined) {
    const where = this instanceof DOMMatrix ? "DOMMatrix" : "DOMMatrixReadOnly";
    matrices.attach(this, init === undefined ? { values: IDENTITY, is2D: true } : stateFromInit(init, where));
  }

  get is2D() {
    return stateOf(this).is2D;
  }

  get isIdentity() {
    return stateOf(this).values.every((value, index) => value === IDENTITY[index]);
  }

  flipX() {
    return multiplySelf(copyOf(this), flat(scaling(-1, 1)));
  }

  flipY() {
    return multiplySelf(copyOf(this), flat(scaling(1, -1)));
  }

  inverse() {
    return copyOf(this).invertSelf();
  }

  /** @param {unknown} point */
  transformPoint(point = undefined) {
    const { DOMPoint, coordinatesFromDictionary } = require("renderer/geometry/point");
    const coordinates = coordinatesFromDictionary(point, "DOMMatrixReadOnly.transformPoint");
    return new DOMPoint(...math.applyTo(stateOf(this).values, coordinates));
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
    throw failure(
      "DOMMatrixReadOnly.toString",
      "InvalidStateError",
      "DOMMatrix cannot be serialized with NaN or Infinity values.",
    );
  }
}

class DOMMatrix extends DOMMatrixReadOnly {
  preMultiplySelf(other = undefined) {
    const own = { ...stateOf(this) };
    matrices.attach(this, stateFromDictionary(other, "DOMMatrix.preMultiplySelf"));
    return multiplySelf(this, own);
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
    const where = "DOMMatrix.setMatrixValue";
    requireArguments(arguments.length, 1, where);
    Object.assign(stateOf(this), stateFromInit(`${transformList}`, where));
    return this;
  }
}

/** @type {(matrix: DOMMatrixReadOnly) => DOMMatrix} */
const copyOf = (matrix) => new DOMMatrix(numbersOf(stateOf(matrix)));

/** @type {(matrix: DOMMatrix, factor: State) => DOMMatrix} */
function multiplySelf(matrix, { values, is2D }) {
  const state = stateOf(matrix);
  state.values = product(state.values, values);
  state.is2D &&= is2D;
  return matrix;
}

/** @type {(values: Matrix) => State} */
const flat = (values) => ({ values, is2D: true });

/** @type {Record<string, (...args: any[]) => State>} Each gives two methods, such as `scale` and `scaleSelf`. */
const FACTORS = {
  multiply: (other) => stateFromDictionary(other, "DOMMatrixReadOnly.multiply"),
  translate: (x, y, z = 0) => ({ values: translation(x, y, z), is2D: z === 0 }),
  scale: (x = 1, y = x, z = 1, originX = 0, originY = 0, originZ = 0) => ({
    values: about(scaling(x, y, z), originX, originY, originZ),
    is2D: z === 1 && originZ === 0,
  }),
  scale3d: (scale = 1, x, y, z) => FACTORS.scale(scale, scale, scale, x, y, z),
  rotate: (x, y, z) =>
    y === undefined && z === undefined
      ? flat(rotation(x))
      : { values: product(rotation(z), rotation(y, 0, 1, 0), rotation(x, 1, 0, 0)), is2D: !x && !y },
  rotateFromVector: (x = 0, y = 0) => flat(rotation((Math.atan2(y, x) * 180) / Math.PI)),
  rotateAxisAngle: (x = 0, y = 0, z = 0, angle = 0) => ({ values: rotation(angle, x, y, z), is2D: !x && !y }),
  skewX: (angle) => flat(skewing(angle)),
  skewY: (angle) => flat(skewing(0, angle)),
};

for (const [name, factorOf] of Object.entries(FACTORS)) {
  /** @type {(args: any[]) => State} All but `multiply` take optional numbers. */
  const factorFor = (args) =>
    factorOf(...args.map((value) => (name === "multiply" || value === undefined ? value : +value)));
  defineMembers(DOMMatrixReadOnly.prototype, {
    [name](/** @type {unknown[]} */ ...args) {
      return multiplySelf(copyOf(/** @type {any} */ (this)), factorFor(args));
    },
  });
  defineMembers(DOMMatrix.prototype, {
    [`${name}Self`](/** @type {unknown[]} */ ...args) {
      return multiplySelf(/** @type {any} */ (this), factorFor(args));
    },
  });
}

// Static operations ignore `this`, so a page may pass them around as functions.
for (const Interface of [DOMMatrixReadOnly, DOMMatrix]) {
  /** @type {(array: unknown, type: "Float32Array" | "Float64Array") => DOMMatrixReadOnly} */
  const fromArray = (array, type) => {
    if (array instanceof typedArrayTypes[type]) return new Interface(array);
    throw wrongType(`${Interface.name}.from${type}`, 1, type);
  };
  defineMembers(Interface, {
    fromMatrix: (other = undefined) =>
      new Interface(numbersOf(stateFromDictionary(other, `${Interface.name}.fromMatrix`))),
    fromFloat32Array: (/** @type {unknown} */ array) => fromArray(array, "Float32Array"),
    fromFloat64Array: (/** @type {unknown} */ array) => fromArray(array, "Float64Array"),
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
      state.is2D &&= fits2D(state.values[index], index);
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
  stateFromDictionary,
  /** @param {[boolean, ...number[]]} head */
  deserialize: ([writable, ...numbers]) => new (writable ? DOMMatrix : DOMMatrixReadOnly)(numbers),
};
