// https://drafts.fxtf.org/geometry/#DOMPoint

const { privateSymbol } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { defineInterface } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");

const COORDINATES = /** @type {any} */ (privateSymbol("coordinates"));

/** @type {(point: any) => number[]} */
const coordinatesOf = (point) => point[COORDINATES];

class DOMPointReadOnly {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    /** @type {any} */ (this)[COORDINATES] = [+x, +y, +z, +w];
  }

  /** @param {any} other */
  static fromPoint(other = undefined) {
    return new this(other?.x, other?.y, other?.z, other?.w);
  }

  /** @type {(matrix?: unknown) => DOMPoint} */
  matrixTransform(matrix = undefined) {
    return require("renderer/geometry/matrix").DOMMatrix.fromMatrix(matrix).transformPoint(this);
  }

  toJSON() {
    const [x, y, z, w] = coordinatesOf(this);
    return { x, y, z, w };
  }
}

class DOMPoint extends DOMPointReadOnly {}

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
  /** @param {[boolean, ...number[]]} head */
  deserialize: ([writable, ...coordinates]) => new (writable ? DOMPoint : DOMPointReadOnly)(...coordinates),
};
