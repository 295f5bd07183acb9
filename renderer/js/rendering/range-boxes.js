// Where a range is. https://drafts.csswg.org/cssom-view/#extensions-to-the-range-interface

const native = require("renderer/native");
const { childNodesOf } = require("renderer/dom/lists/children");
const { boundsOf } = require("renderer/dom/ranges/abstract-range");
const { following, followingOutside, isCharacterData, isText } = require("renderer/dom/traversal");
const { characterBoxes, measure } = require("renderer/rendering/forced-layout");
const { DOMRect, createRectList } = require("renderer/rendering/geometry");

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/** Chromium lays out in 64ths of a pixel. */
const snap = (/** @type {number} */ length) => Math.round(length * 64) / 64;

/** @type {(left: number, top: number, right: number, bottom: number) => Rect} */
const between = (left, top, right, bottom) => [
  snap(left),
  snap(top),
  snap(right) - snap(left),
  snap(bottom) - snap(top),
];

/** @type {(text: Node, offset: number) => Rect[]} Where a line wraps there, one for each line. */
function caretRects(text, offset) {
  const touching = characterBoxes(text, Math.max(offset - 1, 0), offset + 1).sort(
    (one, other) => one[0] - other[0],
  );
  const isAfterBreak =
    native.data(text)[offset - 1] === "\n" && touching.length > 1 && touching[0][3] !== touching[1][3];
  const rects = touching
    .slice(Number(isAfterBreak))
    .map(([start, , left, top, right, bottom, isRightToLeft]) => {
      const x = start < offset === !isRightToLeft ? right : left;
      return between(x, top, x, bottom);
    });
  return rects.filter((rect, index) => rect[1] !== rects[index - 1]?.[1]);
}

/** @type {(text: Node, start: number, end: number) => Rect[]} One for each line. */
function textRects(text, start, end) {
  if (start === end) return caretRects(text, start);
  /** @type {number[][]} */
  const lines = [];
  for (const [, , left, top, right, bottom] of characterBoxes(text, start, end)) {
    const last = lines.at(-1);
    if (!last || Math.abs(last[2] - left) > 0.5 || top >= last[3] || bottom <= last[1])
      lines.push([left, top, right, bottom]);
    else last[2] = right;
  }
  return lines.map(([left, top, right, bottom]) => between(left, top, right, bottom));
}

/** @type {(point: Point) => Node | null} The first node that begins after it. */
function nodeAfter({ node, offset }) {
  const child = isCharacterData(node) ? undefined : childNodesOf(node).item(offset);
  return child ?? followingOutside(node, null);
}

/** @type {(bounds: Bounds) => Rect[]} */
function rectsOf({ start, end }) {
  if (start.node === end.node && isText(start.node)) return textRects(start.node, start.offset, end.offset);
  const rects = isText(start.node) ? textRects(start.node, start.offset, native.data(start.node).length) : [];
  /** @type {Node | null} The last element that is wholly inside. */
  let selected = null;
  const stop = nodeAfter(end);
  for (let node = nodeAfter(start); node && node !== stop; node = following(node, null)) {
    if (isText(node)) {
      rects.push(...textRects(node, 0, node === end.node ? end.offset : native.data(node).length));
    } else if (
      !isCharacterData(node) &&
      !native.contains(node, end.node) &&
      !(selected && native.contains(selected, node))
    ) {
      selected = node;
      rects.push(...(measure(node)?.rects ?? []));
    }
  }
  return rects;
}

const rangeMembers = {
  getClientRects() {
    return createRectList(rectsOf(boundsOf(this)).map((rect) => new DOMRect(...rect)));
  },
  getBoundingClientRect() {
    const all = rectsOf(boundsOf(this));
    const [first = all[0] ?? [0, 0, 0, 0], ...others] = all.filter(
      ([, , width, height]) => width > 0 && height > 0,
    );
    let [left, top, right, bottom] = [first[0], first[1], first[0] + first[2], first[1] + first[3]];
    for (const [x, y, width, height] of others)
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + width),
        Math.max(bottom, y + height),
      ];
    return new DOMRect(left, top, right - left, bottom - top);
  },
};

module.exports = { rangeMembers, textRects };
