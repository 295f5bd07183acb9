// https://drafts.fxtf.org/geometry/#DOMRect

const { privateSymbol } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");

const { max, min } = Math;

/** `{ x, y, width, height }`, which DOMRect's setters change. */
const SIDES = /** @type {any} */ (privateSymbol("rectangle"));

/** @type {(rect: any) => { x: number, y: number, width: number, height: number }} */
const sidesOf = (rect) => rect[SIDES];

class DOMRectReadOnly {
  constructor(x = 0, y = 0, width = 0, height = 0) {
    /** @type {any} */ (this)[SIDES] = { x: +x, y: +y, width: +width, height: +height };
  }

  /** @param {any} other */
  static fromRect(other = undefined) {
    return new DOMRectReadOnly(other?.x, other?.y, other?.width, other?.height);
  }

  get x() {
    return sidesOf(this).x;
  }

  get y() {
    return sidesOf(this).y;
  }

  get width() {
    return sidesOf(this).width;
  }

  get height() {
    return sidesOf(this).height;
  }

  get top() {
    const { y, height } = sidesOf(this);
    return min(y, y + height);
  }

  get right() {
    const { x, width } = sidesOf(this);
    return max(x, x + width);
  }

  get bottom() {
    const { y, height } = sidesOf(this);
    return max(y, y + height);
  }

  get left() {
    const { x, width } = sidesOf(this);
    return min(x, x + width);
  }

  toJSON() {
    const { x, y, width, height, top, right, bottom, left } = this;
    return { x, y, width, height, top, right, bottom, left };
  }
}

class DOMRect extends DOMRectReadOnly {
  /** @param {any} other */
  static fromRect(other = undefined) {
    return new DOMRect(other?.x, other?.y, other?.width, other?.height);
  }
}
for (const side of /** @type {const} */ (["x", "y", "width", "height"])) {
  defineProperty(DOMRect.prototype, side, {
    get() {
      return sidesOf(this)[side];
    },
    set(value) {
      sidesOf(this)[side] = +value;
    },
    configurable: true,
  });
}

/** @type {any} */ (DOMRectReadOnly.prototype)[SERIALIZE] = function () {
  const { x, y, width, height } = sidesOf(this);
  return ["renderer/rendering/geometry", [this instanceof DOMRect, x, y, width, height]];
};

/** @param {[boolean, number, number, number, number]} head */
const deserialize = ([writable, ...sides]) => new (writable ? DOMRect : DOMRectReadOnly)(...sides);

class DOMRectList {
  #rects;

  /**
   * @param {unknown} key
   * @param {DOMRect[]} rects
   */
  constructor(key = undefined, rects = []) {
    requireInternal(key);
    this.#rects = rects;
    for (let i = 0; i < rects.length; i++) defineProperty(this, i, { value: rects[i], enumerable: true });
  }

  get length() {
    return this.#rects.length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "DOMRectList.item");
    return this.#rects[index >>> 0] ?? null;
  }
}
defineProperty(DOMRectList.prototype, Symbol.iterator, {
  value: Array.prototype.values,
  writable: true,
  configurable: true,
});

module.exports = {
  DOMRect: defineInterface(DOMRect),
  DOMRectList: defineInterface(DOMRectList),
  DOMRectReadOnly: defineInterface(DOMRectReadOnly),
  createRectList: (/** @type {DOMRect[]} */ rects) => new DOMRectList(INTERNAL, rects),
  deserialize,
};
