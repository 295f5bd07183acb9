// How much of an element shows through the boxes that clip it.
// https://w3c.github.io/IntersectionObserver/#calculate-intersection-rect-algo

const { localName } = require("renderer/native");
const { Map } = require("runtime/intrinsics");
const { flatContains, flatParentElement } = require("renderer/dom/flat-tree");
const { computedValue, measure, rootElement } = require("renderer/rendering/forced-layout");
const { state } = require("renderer/window/document-state");

/** @import { Box, Node } from "renderer/native" */

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Rect */
/** @typedef {{ amount: number, unit: string }} Margin */

/** @type {(left: number, top: number, width: number, height: number) => Rect} */
const rect = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });

/** @type {(box: Box) => Rect} */
const borderRect = (box) => rect(box.x, box.y, box.width, box.height);

/**
 * Rectangles that only touch do intersect, with no area.
 * @type {(a: Rect, b: Rect) => Rect | null}
 */
function overlap(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const right = Math.min(a.right, b.right);
  const bottom = Math.min(a.bottom, b.bottom);
  return left <= right && top <= bottom ? { left, top, right, bottom } : null;
}

/** Serves one frame, and asks `gui` about an ancestor once however many targets share it. */
class Intersector {
  /** @type {Map<Node, { position: string, clip: Rect | null }>} */
  #ancestors = new Map();

  /** @param {Node} element */
  #describe(element) {
    let description = this.#ancestors.get(element);
    if (description) return description;
    // The overflow of the root and of the body applies to the viewport.
    const mayClip = element !== rootElement() && localName(element) !== "body";
    const box = mayClip && computedValue(element, "overflow-y") !== "visible" ? measure(element) : null;
    const clip =
      box && rect(box.x + box.clientLeft, box.y + box.clientTop, box.clientWidth, box.clientHeight);
    description = { position: computedValue(element, "position"), clip };
    this.#ancestors.set(element, description);
    return description;
  }

  /**
   * @param {Node | null} root Null for the viewport.
   * @param {Margin[]} margins
   * @returns {Rect | null}
   */
  rootBounds(root, margins) {
    const box = root && measure(root);
    if (root && !box) return null;
    const area = box ? (this.#describe(root).clip ?? borderRect(box)) : rect(0, 0, state.width, state.height);
    const [top, right, bottom, left] = margins.map(({ amount, unit }, side) => {
      const extent = side % 2 === 0 ? area.bottom - area.top : area.right - area.left;
      return unit === "%" ? (amount * extent) / 100 : amount;
    });
    return {
      left: area.left - left,
      top: area.top - top,
      right: area.right + right,
      bottom: area.bottom + bottom,
    };
  }

  /**
   * @param {Node} target
   * @param {Node | null} root
   * @param {Rect | null} rootBounds
   * @returns {{ bounds: Rect | null, intersection: Rect | null }}
   */
  intersect(target, root, rootBounds) {
    const box = root === null || (root !== target && flatContains(root, target)) ? measure(target) : null;
    if (!box || !rootBounds) return { bounds: null, intersection: null };
    const bounds = borderRect(box);
    let intersection = overlap(bounds, rootBounds);
    let position = intersection && computedValue(target, "position");
    let ancestor = flatParentElement(target);
    for (
      ;
      intersection && ancestor !== root && position !== "fixed";
      ancestor = flatParentElement(ancestor)
    ) {
      const container = this.#describe(ancestor);
      // Only a containing block clips.
      if (position === "absolute" && container.position === "static") continue;
      position = container.position;
      if (container.clip) intersection = overlap(intersection, container.clip);
    }
    return { bounds, intersection };
  }
}

module.exports = { Intersector };
