// Where a node is, for the DOM domain. Each answer is in the viewport of the frame that it names, and the front end
// takes it through that frame's ancestors.

const native = require("renderer/native");
const { applyTo, translation } = require("renderer/canvas/affine");
const { flatParentElement } = require("renderer/dom/flat-tree");
const { find, map } = require("renderer/dom/infra");
const { ELEMENT } = require("renderer/dom/node-types");
const { isText } = require("renderer/dom/traversal");
const { flatMap } = require("renderer/html/lists");
const { IS_SVG, computedValue, isRenderable, measure } = require("renderer/rendering/forced-layout");
const { scrollAreaIntoView } = require("renderer/rendering/scrolling");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Area } from "renderer/rendering/scrolling" */
/** @typedef {number[]} Quad The x and y of four corners, clockwise from the top left. */

const { max, min } = Math;
const frameId = () => `${state.navigable}`;

/** @type {(sides: number[]) => Quad} */
const quadOf = ([x, y, width, height]) => [x, y, x + width, y, x + width, y + height, x, y + height];

/** @type {(matrix: number[], quad: Quad) => Quad} */
const transformed = (matrix, quad) => flatMap([0, 2, 4, 6], (at) => applyTo(matrix, quad[at], quad[at + 1]));

/** @type {(quad: Quad) => Area} */
function boundsOf([x1, y1, x2, y2, x3, y3, x4, y4]) {
  const [x, y] = [min(x1, x2, x3, x4), min(y1, y2, y3, y4)];
  return { x, y, width: max(x1, x2, x3, x4) - x, height: max(y1, y2, y3, y4) - y };
}

/** @param {Node} element */
const placementOf = (element) => (element[IS_SVG] ? undefined : native.placement(element));

/** @type {(node: Node) => Quad[]} With no box of its own, as under `display: contents`, its children stand in for it. */
function quadsOf(node) {
  if (isText(node))
    return map(
      require("renderer/rendering/range-boxes").textRects(node, 0, native.data(node).length),
      quadOf,
    );
  if (native.nodeType(node) !== ELEMENT) return [];
  const box = measure(node);
  if (!box)
    return computedValue(node, "display") === "contents" ? flatMap(native.flatChildren(node), quadsOf) : [];
  const matrix = placementOf(node);
  if (!matrix) return map(box.rects.length > 0 ? box.rects : [[box.x, box.y, box.width, box.height]], quadOf);
  const isUpright = matrix[1] === 0 && matrix[2] === 0;
  return [
    isUpright
      ? quadOf([box.x, box.y, box.width, box.height])
      : transformed(matrix, quadOf([0, 0, box.offsetWidth, box.offsetHeight])),
  ];
}

/** @type {(node: Node) => Area | null} */
function areaOf(node) {
  const box = native.nodeType(node) === ELEMENT && measure(node);
  if (box) return box;
  const areas = map(quadsOf(node), boundsOf);
  return find(areas, ({ width, height }) => width * height > 0) ?? areas[0] ?? null;
}

/** @param {Node} node */
const contentQuads = (node) => ({ frameId: frameId(), quads: isRenderable(node) ? quadsOf(node) : [] });

/** @type {(node: Node) => object | null} The quads are those of its content, padding, border and margin. */
function boxModel(node) {
  const area =
    isRenderable(node) && (isText(node) ? areaOf(node) : native.nodeType(node) === ELEMENT && measure(node));
  if (!area) return null;
  const matrix = !isText(node) && placementOf(node);
  const { offsetWidth, offsetHeight } = /** @type {native.Box} */ (area);
  const [width, height] = matrix ? [offsetWidth, offsetHeight] : [area.width, area.height];
  /** @type {(property: (side: string) => string) => number[]} */
  const sides = (property) =>
    map(
      ["left", "top", "right", "bottom"],
      (side) => (matrix && +computedValue(node, property(side)).slice(0, -2)) || 0,
    );
  const [border, padding] = [sides((side) => `border-${side}-width`), sides((side) => `padding-${side}`)];
  /** @param {number[]} insets */
  const inset = ([left, top, right, bottom]) =>
    transformed(
      matrix || translation(area.x, area.y),
      quadOf([left, top, width - left - right, height - top - bottom]),
    );
  const quads = [
    inset(map([0, 1, 2, 3], (side) => border[side] + padding[side])),
    inset(border),
    matrix ? quadsOf(node)[0] : quadOf([area.x, area.y, width, height]),
    inset(
      map(
        sides((side) => `margin-${side}`),
        (length) => -length,
      ),
    ),
  ];
  return { frameId: frameId(), quads, width: Math.round(width), height: Math.round(height) };
}

/** @type {(container: Node | null, locate: () => Area | null) => object | null} */
function reveal(container, locate) {
  scrollAreaIntoView(container, locate, "center if cut", "center if cut");
  const area = locate();
  return area && { frameId: frameId(), quads: [quadOf([area.x, area.y, area.width, area.height])] };
}

/** @type {(node: Node, part?: Area) => object | null} The part is measured from the node's own corner. */
const revealNode = (node, part) =>
  reveal(flatParentElement(node), () => {
    const area = areaOf(node);
    return area && part ? { ...part, x: area.x + part.x, y: area.y + part.y } : area;
  });

/** @type {(frame: import("renderer/frames/container").Frame, quads: Quad[], reveals: boolean) => object | null} */
function outOfFrame(frame, quads, reveals) {
  function outside() {
    const matrix = require("renderer/frames/layout").frameMatrix(frame);
    return matrix ? map(quads, (quad) => transformed(matrix, quad)) : [];
  }
  if (!reveals) return { frameId: frameId(), quads: outside() };
  return reveal(flatParentElement(frame.element), () => map(outside(), boundsOf)[0] ?? null);
}

module.exports = { boxModel, contentQuads, outOfFrame, revealNode };
