// Where an SVG element is. Blitz sees an `svg` as one picture, and knows nothing of what is inside.
// https://svgwg.org/svg2-draft/coords.html

const native = require("renderer/native");
const { IDENTITY, applyTo, invert, multiply, translation } = require("renderer/canvas/affine");
const { isInFill, isInStroke, pathBounds } = require("renderer/canvas/natives");
const { rectangle, transformed } = require("renderer/canvas/path");
const { SVG_NS } = require("renderer/dom/names");
const { parentElement } = require("renderer/dom/traversal");
const { computedValue, measure } = require("renderer/rendering/forced-layout");
const { pixelsOf } = require("renderer/svg/length");
const { outlineOf, ownValue, presentationValue } = require("renderer/svg/shapes");
const { matrixOf } = require("renderer/svg/transform");
const { viewBoxOf } = require("renderer/svg/view-box");

/** @import { Box, Node } from "renderer/native" */
/** @import { LineStyle, Matrix, Segments } from "renderer/canvas/drawing-natives" */

const NEVER_RENDERED =
  "clipPath, defs, desc, filter, linearGradient, marker, mask, metadata, pattern, radialGradient, script, style, symbol, title";

/** @type {(element: Node | null) => boolean} */
const isSvg = (element) => element?.namespaceURI === SVG_NS;
/** @type {(element: Node) => boolean} */
const isOutermost = (element) => native.localName(element) === "svg" && !isSvg(parentElement(element));
/** @type {(element: Node) => boolean} */
const isShown = (element) =>
  !native.matches(element, NEVER_RENDERED) &&
  ownValue(element, "display") !== "none" &&
  computedValue(element, "display") !== "none";

/** @type {(element: Node, width: number, height: number) => Matrix} */
function viewBoxMatrix(element, width, height) {
  const [x, y, across, down] = viewBoxOf(element);
  if (!(across > 0 && down > 0)) return IDENTITY;
  const fit = native.getAttribute(element, "preserveAspectRatio") ?? "";
  const uniform = (fit.includes("slice") ? Math.max : Math.min)(width / across, height / down);
  const [scaleX, scaleY] = fit.includes("none") ? [width / across, height / down] : [uniform, uniform];
  /** @type {(axis: string) => number} */
  const share = (axis) => (fit.includes(`${axis}Min`) ? 0 : fit.includes(`${axis}Max`) ? 1 : 0.5);
  const [left, top] = [(width - across * scaleX) * share("x"), (height - down * scaleY) * share("Y")];
  return [scaleX, 0, 0, scaleY, left - x * scaleX, top - y * scaleY];
}

/** @type {(element: Node) => Matrix} From its own coordinates to its parent's, or to its content box. */
function toParent(element) {
  if (native.localName(element) !== "svg") return matrixOf(element);
  if (isOutermost(element)) {
    const box = measure(element);
    return box ? viewBoxMatrix(element, box.contentWidth, box.contentHeight) : IDENTITY;
  }
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => pixelsOf(element, name));
  return multiply(translation(x, y), viewBoxMatrix(element, width, height));
}

/** @type {(element: Node) => Matrix} To the viewport of the nearest `svg` around it. */
function toViewport(element) {
  const parent = parentElement(element);
  if (!isSvg(parent)) return toParent(element);
  return multiply(
    native.localName(parent) === "svg" ? toParent(parent) : toViewport(parent),
    toParent(element),
  );
}

/** @type {(element: Node) => Matrix} */
function toScreen(element) {
  const parent = parentElement(element);
  if (isSvg(parent)) return multiply(toScreen(parent), toParent(element));
  const box = isOutermost(element) && measure(element);
  if (!box) return toParent(element);
  // Of CSS transforms, this follows those that move and scale.
  const scaleX = box.width / (box.clientWidth + 2 * box.clientLeft) || 1;
  const scaleY = box.height / (box.clientHeight + 2 * box.clientTop) || 1;
  const content = translation(box.clientLeft + box.paddingLeft, box.clientTop + box.paddingTop);
  return multiply(multiply([scaleX, 0, 0, scaleY, box.x, box.y], content), toParent(element));
}

/** @type {(use: Node, visited: Node[]) => Segments} */
function usedOutline(use, visited) {
  const reference = native.getAttribute(use, "href") ?? native.getAttribute(use, "xlink:href") ?? "";
  const used = native.elementById(native.root(use), reference.slice(reference.indexOf("#") + 1));
  if (!isSvg(used) || visited.includes(used)) return [];
  /** @type {(name: "width" | "height") => number} */
  const length = (name) =>
    pixelsOf(native.getAttribute(use, name) === null ? (native.closest(use, "svg") ?? use) : use, name);
  const own =
    native.localName(used) === "symbol"
      ? viewBoxMatrix(used, length("width"), length("height"))
      : toParent(used);
  const place = multiply(translation(pixelsOf(use, "x"), pixelsOf(use, "y")), own);
  return transformed(boundsPath(used, [...visited, used]), place);
}

/** @type {(element: Node, visited?: Node[]) => [x: number, y: number, width: number, height: number] | undefined} */
function boundsOf(element, visited = []) {
  if (native.localName(element) === "use") return boundsOfPath(usedOutline(element, visited));
  const children = () => native.children(element, true).filter((child) => isSvg(child) && isShown(child));
  return boundsOfPath(
    outlineOf(element) ??
      children().flatMap((child) => transformed(boundsPath(child, visited), toParent(child))),
  );
}

/** @param {Segments} path */
const boundsOfPath = (path) => (path.length > 0 ? pathBounds(path) : undefined);

/** @type {(element: Node, visited?: Node[]) => Segments} */
function boundsPath(element, visited) {
  const bounds = boundsOf(element, visited);
  return bounds ? rectangle(...bounds) : [];
}

/** @type {(element: Node, box: Box) => Box | null} Corrects what layout says of an element. */
function boxOf(element, box) {
  if (native.closest(element, NEVER_RENDERED) || !isShown(element)) return null;
  const [x, y, width, height] = pathBounds(
    transformed(rectangle(...(boundsOf(element) ?? [0, 0, 0, 0])), toScreen(element)),
  );
  return { ...box, x, y, width, height, rects: [[x, y, width, height]] };
}

/** @type {(element: Node) => LineStyle} */
function lineStyleOf(element) {
  const [width, cap, join] = ["width", "linecap", "linejoin"].map((part) =>
    presentationValue(element, `stroke-${part}`),
  );
  return { width: Number.parseFloat(width) || 0, cap, join, miterLimit: 4, dashes: [], dashOffset: 0 };
}

/** @type {(element: Node, outline: Segments, x: number, y: number) => boolean} */
const fillHolds = (element, outline, x, y) =>
  isInFill(outline, x, y, presentationValue(element, "fill-rule") === "evenodd");

/**
 * https://svgwg.org/svg2-draft/interact.html#PointerEventsProperty
 * @type {(element: Node, outline: Segments, x: number, y: number) => boolean}
 */
function takesHit(element, outline, x, y) {
  // Styles are dear, so they are read only for a shape near the point.
  const WIDEST_STROKE = 100;
  const [left, top, width, height] = pathBounds(outline);
  if (Math.max(left - x, x - left - width, top - y, y - top - height) > WIDEST_STROKE / 2) return false;
  const events = presentationValue(element, "pointer-events").toLowerCase().replace("auto", "visiblepainted");
  if (
    events === "none" ||
    (events.startsWith("visible") && presentationValue(element, "visibility") !== "visible")
  )
    return false;
  /** @type {(part: string, other: string) => boolean} */
  const counts = (part, other) =>
    events.endsWith("painted") ? presentationValue(element, part) !== "none" : !events.endsWith(other);
  return (
    (counts("fill", "stroke") && fillHolds(element, outline, x, y)) ||
    (counts("stroke", "fill") && isInStroke(outline, x, y, lineStyleOf(element)))
  );
}

/** @type {(container: Node, x: number, y: number) => Node[]} Topmost first. The point is in the container's coordinates. */
function shapesIn(container, x, y) {
  return native
    .children(container, true)
    .reverse()
    .flatMap((child) => {
      const inverse = isSvg(child) && !native.matches(child, NEVER_RENDERED) && invert(toParent(child));
      if (!inverse) return [];
      const point = applyTo(inverse, x, y);
      const outline = native.localName(child) === "use" ? boundsPath(child) : outlineOf(child);
      const hits = outline ? (takesHit(child, outline, ...point) ? [child] : []) : shapesIn(child, ...point);
      return hits.length > 0 && isShown(child) ? hits : [];
    });
}

/** @type {(svg: Node, x: number, y: number) => Node[]} */
function shapesAt(svg, x, y) {
  const inverse = invert(toScreen(svg));
  return inverse ? shapesIn(svg, ...applyTo(inverse, x, y)) : [];
}

module.exports = { boundsOf, boxOf, fillHolds, lineStyleOf, shapesAt, toScreen, toViewport };
