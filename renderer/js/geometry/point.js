// https://drafts.fxtf.org/geometry/#DOMPoint

const { Brand } = require("runtime/brand");
const { defineProperty } = require("runtime/intrinsics");
const { defineInterface, toDictionary } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");
const { applyTo } = require("renderer/geometry/matrix-math");

/** @type {Brand<number[]>} */
const points = new Brand("DOMPointReadOnly");

/** @type {(point: unknown) => number[]} */
const coordinatesOf = (point) => points.of(point);

/** @type {(other: unknown, where: string) => number[]} */
function coordinatesFromDictionary(other, where) {
  const { w = 1, x = 0, y = 0, z = 0 } = toDictionary(other, where);
  return [+x, +y, +z, +w];
}

class DOMPointReadOnly {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    points.attach(this, [+x, +y, +z, +w]);
  }

  /** @param {unknown} other */
  static fromPoint(other = undefined) {
    return new DOMPointReadOnly(...coordinatesFromDictionary(other, "DOMPointReadOnly.fromPoint"));
  }

  /** @type {(matrix?: unknown) => DOMPoint} */
  matrixTransform(matrix = undefined) {
    const { stateFromDictionary } = require("renderer/geometry/matrix");
    const { values } = stateFromDictionary(matrix, "DOMPointReadOnly.matrixTransform");
    return new DOMPoint(...applyTo(values, coordinatesOf(this)));
  }

  toJSON() {
    const [x, y, z, w] = coordinatesOf(this);
    return { x, y, z, w };
  }
}

class DOMPoint extends DOMPointReadOnly {
  /** @param {unknown} other */
  static fromPoint(other = undefined) {
    return new DOMPoint(...coordinatesFromDictionary(other, "DOMPoint.fromPoint"));
  }
}

["x", "y", "z", "w"].forEach((name, index) => {
  /** @type {PropertyDescriptor} */
  const { get, set } = {
    get() {
      return coordinatesOf(this)[index];
    },
    set(value) {
      coordinatesOf(this)[index] = +value;
    },
  };
  defineProperty(DOMPointReadOnly.prototype, name, { get, configurable: true });
  defineProperty(DOMPoint.prototype, name, { get, set, configurable: true });
});

/** @type {any} */ (DOMPointReadOnly.prototype)[SERIALIZE] = function () {
  return ["renderer/geometry/point", [this instanceof DOMPoint, ...coordinatesOf(this)]];
};

module.exports = {
  DOMPoint: defineInterface(DOMPoint),
  DOMPointReadOnly: defineInterface(DOMPointReadOnly),
  coordinatesFromDictionary,
  /** @param {[boolean, ...number[]]} head */
  deserialize: ([writable, ...coordinates]) => new (writable ? DOMPoint : DOMPointReadOnly)(...coordinates),
};
