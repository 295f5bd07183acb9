// Scrolling the viewport and elements. Every scroll is instant, even one that asks to be smooth.
// https://drafts.csswg.org/cssom-view/#scrolling

const native = require("renderer/native");
const { Set, filter } = require("runtime/intrinsics");
const { isObject, toDictionary, toEnum } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { flatParentElement } = require("renderer/dom/flat-tree");
const { some } = require("renderer/html/lists");
const {
  computedValue,
  isRenderable,
  measure,
  rootElement,
  viewportElement,
} = require("renderer/rendering/forced-layout");
const { requestUpdate, steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

/** @import { Box, Node } from "renderer/native" */

/** @typedef {Node | null} Scroller An element, or null for the viewport. */
/** @typedef {"start" | "center" | "end" | "nearest" | "center if hidden" | "center if cut"} Alignment */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area */

const ALIGNMENTS = /** @type {const} */ (["start", "center", "end", "nearest"]);

/** @type {Set<Scroller>} Those that have moved since the last frame. */
let moved = new Set();
/** Until then its position is known without a layout. */
let viewportHasMoved = false;

steps.fireScrollEvents = () => {
  if (moved.size === 0) return;
  const scrollers = moved;
  moved = new Set();
  for (const type of ["scroll", "scrollend"]) {
    for (const scroller of scrollers)
      fireEvent(scroller ?? native.mainDocument(), type, { bubbles: !scroller });
  }
};

/** @type {(scroller: Scroller) => Box | null} */
function boxOf(scroller) {
  const element = scroller ?? rootElement();
  return element && measure(element);
}

/** @param {Scroller} scroller */
function positionOf(scroller) {
  const box = scroller || viewportHasMoved ? boxOf(scroller) : null;
  return { x: box?.scrollLeft ?? 0, y: box?.scrollTop ?? 0 };
}

/** @type {(scroller: Scroller, x: number, y: number) => boolean} True if it moved. */
function scrollToPosition(scroller, x, y) {
  steps.flushSheetEdits?.();
  if ((scroller && !isRenderable(scroller)) || !native.scrollTo(scroller, x, y)) return false;
  if (!scroller) viewportHasMoved = true;
  moved.add(scroller);
  requestUpdate();
  return true;
}

/** @type {(element: Node) => Node[]} Innermost first, without the root. */
function selfAndAncestors(element) {
  const ancestors = [];
  const root = rootElement();
  for (let node = element; node && node !== root; node = flatParentElement(node)) ancestors.push(node);
  return ancestors;
}

/**
 * Scrolls the innermost box around `element` that the user could scroll that way.
 * @type {(element: Node | null, deltaX: number, deltaY: number) => boolean}
 */
function scrollByWheel(element, deltaX, deltaY) {
  const overflow = deltaY === 0 ? "overflow-x" : "overflow-y";
  const candidates = filter(selfAndAncestors(element), (node) =>
    /auto|scroll/.test(computedValue(node, overflow)),
  );
  return some([...candidates, null], (scroller) => {
    const { x, y } = positionOf(scroller);
    return scrollToPosition(scroller, x + deltaX, y + deltaY);
  });
}

/**
 * How far to scroll along one axis to align a box with the area that shows it.
 * @type {(alignment: Alignment, start: number, size: number, areaStart: number, areaSize: number) => number}
 */
function distanceToAlign(alignment, start, size, areaStart, areaSize) {
  const toStart = start - areaStart;
  const toEnd = toStart + size - areaSize;
  if (alignment === "start") return toStart;
  if (alignment === "end") return toEnd;
  const isHidden = toStart >= areaSize || toStart + size <= 0;
  if (alignment === "center" || (alignment === "center if hidden" && isHidden)) return (toStart + toEnd) / 2;
  // It is already all in view, or it fills the view.
  if (toStart * toEnd <= 0) return 0;
  if (alignment === "center if cut") return (toStart + toEnd) / 2;
  return Math.abs(toStart) < Math.abs(toEnd) ? toStart : toEnd;
}

/**
 * https://drafts.csswg.org/cssom-view/#scroll-a-target-into-view
 * @param {Node} element
 * @param {{ block?: Alignment, inline?: Alignment }} [options]
 */
function scrollIntoView(element, { block = "start", inline = "nearest" } = {}) {
  scrollAreaIntoView(flatParentElement(element), () => measure(element), block, inline);
}

/**
 * Scrolls `container` and all around it. `locate` tells where the area is in the viewport, after each move.
 * @type {(container: Node | null, locate: () => Area | null, block: Alignment, inline: Alignment) => void}
 */
function scrollAreaIntoView(container, locate, block, inline) {
  let target = locate();
  for (const scroller of [...selfAndAncestors(container), null]) {
    const box = boxOf(scroller);
    if (!target || !box) continue;
    const [left, top, width, height] = scroller
      ? [box.x + box.clientLeft, box.y + box.clientTop, box.clientWidth, box.clientHeight]
      : [0, 0, state.width, state.height];
    const x = box.scrollLeft + distanceToAlign(inline, target.x, target.width, left, width);
    const y = box.scrollTop + distanceToAlign(block, target.y, target.height, top, height);
    if (scrollToPosition(scroller, Math.round(x), Math.round(y))) target = locate();
  }
}

/** @type {(value: any) => number} */
const toFinite = (value) => (+value - +value === 0 ? +value : 0);

/**
 * The arguments of `scrollTo` and `scrollBy`: two numbers, or `{ left, top }`.
 * @type {(scroller: Scroller, args: unknown[], mode: "to" | "by") => void}
 */
function scrollWithArguments(scroller, args, mode) {
  const { left, top } =
    args.length > 1 ? { left: args[0] ?? 0, top: args[1] ?? 0 } : toDictionary(args[0], "Element.scroll");
  const { x, y } = positionOf(scroller);
  if (mode === "by") scrollToPosition(scroller, x + toFinite(left), y + toFinite(top));
  else
    scrollToPosition(
      scroller,
      toFinite(left === undefined ? x : left),
      toFinite(top === undefined ? y : top),
    );
}

/** @type {(element: Node) => Scroller} */
const scrollerOf = (element) => (element === viewportElement() ? null : element);

/** In quirks mode the body scrolls the viewport, and the root does not. */
const isQuirkyRoot = (/** @type {Node} */ element) =>
  element === rootElement() && element !== viewportElement();

/** @type {(element: Node, args: unknown[], mode: "to" | "by") => void} */
function scrollElement(element, args, mode) {
  if (!isQuirkyRoot(element)) scrollWithArguments(scrollerOf(element), args, mode);
}

const elementMembers = {
  get scrollLeft() {
    return isQuirkyRoot(this) ? 0 : positionOf(scrollerOf(this)).x;
  },
  set scrollLeft(value) {
    scrollElement(this, [{ left: +value }], "to");
  },
  get scrollTop() {
    return isQuirkyRoot(this) ? 0 : positionOf(scrollerOf(this)).y;
  },
  set scrollTop(value) {
    scrollElement(this, [{ top: +value }], "to");
  },
  get scrollWidth() {
    return Math.round(boxOf(scrollerOf(this))?.scrollWidth ?? 0);
  },
  get scrollHeight() {
    return Math.round(boxOf(scrollerOf(this))?.scrollHeight ?? 0);
  },
  /** @param {unknown[]} args */
  scroll(...args) {
    scrollElement(this, args, "to");
  },
  /** @param {unknown[]} args */
  scrollTo(...args) {
    scrollElement(this, args, "to");
  },
  /** @param {unknown[]} args */
  scrollBy(...args) {
    scrollElement(this, args, "by");
  },
  /** @param {unknown} options Or whether to align with the top. */
  scrollIntoView(options = true) {
    if (!isObject(options))
      return scrollIntoView(this, { block: options || options === null ? "start" : "end" });
    const { block = "start", inline = "nearest" } = options;
    const where = "Element.scrollIntoView";
    scrollIntoView(this, {
      block: toEnum(block, ALIGNMENTS, where),
      inline: toEnum(inline, ALIGNMENTS, where),
    });
  },
  scrollIntoViewIfNeeded(centers = true) {
    const alignment = centers ? "center if cut" : "nearest";
    scrollIntoView(this, { block: alignment, inline: alignment });
  },
};

module.exports = {
  elementMembers,
  scroll: (/** @type {unknown[]} */ ...args) => scrollWithArguments(null, args, "to"),
  scrollBy: (/** @type {unknown[]} */ ...args) => scrollWithArguments(null, args, "by"),
  scrollAreaIntoView,
  scrollByWheel,
  scrollIntoView,
  scrollTo: (/** @type {unknown[]} */ ...args) => scrollWithArguments(null, args, "to"),
  scrollToPosition,
  viewportScroll: () => positionOf(null),
};
