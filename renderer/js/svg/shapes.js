// The outline of an SVG element, in its own coordinates. https://svgwg.org/svg2-draft/shapes.html

const native = require("renderer/native");
const { measureText, parsePath } = require("renderer/canvas/natives");
const { Path, rectangle } = require("renderer/canvas/path");
const { parentElement } = require("renderer/dom/traversal");
const { parseFont } = require("renderer/fonts/font-shorthand");
const { computedValue } = require("renderer/rendering/forced-layout");
const { pixelsOf } = require("renderer/svg/length");
const { numbersIn } = require("renderer/svg/lists");

/** @import { Node } from "renderer/native" */
/** @import { Font, Segments } from "renderer/canvas/drawing-natives" */

/** @type {Record<string, string | undefined>} What Stylo computes where no rule sets them. */
const INITIAL = {
  fill: "rgb(0, 0, 0)",
  stroke: "none",
  "stroke-width": "1px",
  "fill-rule": "nonzero",
  "pointer-events": "auto",
  visibility: "visible",
  display: "inline",
};

/** @type {(element: Node, name: string) => string | null} */
function ownValue(element, name) {
  const style = native.getAttribute(element, "style") ?? "";
  const declared =
    style.includes(name) && new RegExp(`(?:^|;)\\s*${name}\\s*:([^;]*)`).exec(style)?.[1].trim();
  const ofShorthand = name.startsWith("font-") && native.getDeclaration(style, name);
  return declared || ofShorthand || native.getAttribute(element, name);
}

/**
 * An inherited property. Stylo sees no presentation attributes, so they count where no rule seems to apply.
 * @type {(element: Node, name: string) => string}
 */
function presentationValue(element, name) {
  const computed = computedValue(element, name);
  for (let node = element; native.closest(node, "svg");) {
    const parent = parentElement(node);
    if (!parent || computedValue(parent, name) !== computed) break;
    const own = ownValue(node, name);
    if (own && own !== "inherit") return own;
    node = parent;
  }
  return computed || (ownValue(element, name) ?? INITIAL[name] ?? "");
}

/** @type {(element: Node) => Font} */
function fontOf(element) {
  const [style, weight, size, families] = ["style", "weight", "size", "family"].map((part) =>
    presentationValue(element, `font-${part}`),
  );
  const parsed = parseFont(
    `${style} ${weight} ${/\d$/.test(size) ? `${size}px` : size} ${families}`,
    () => 16,
  );
  return {
    families: "serif",
    size: 16,
    weight: 400,
    isItalic: false,
    ...parsed,
    letterSpacing: 0,
    wordSpacing: 0,
  };
}

/** @type {(element: Node) => string} */
const textOf = (element) => element.textContent.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "");

/** @type {Record<string, (ascent: number, descent: number, size: number) => number>} How far down the text moves. */
const BASELINES = {
  central: (ascent, descent) => (ascent - descent) / 2,
  middle: (_, __, size) => size / 4,
  hanging: (ascent) => ascent * 0.8,
  "text-before-edge": (ascent) => ascent,
  "text-after-edge": (_, descent) => -descent,
};

/**
 * The cells of its glyphs. A `tspan` with an `x` begins a new line.
 * @type {(text: Node, only: Node) => Segments}
 */
function textOutline(text, only) {
  const spans = native.querySelectorAll(text, ":scope > tspan[x]");
  const lines = spans.length > 0 ? spans : [text];
  let y = spans.length > 0 ? pixelsOf(text, "y") + pixelsOf(text, "dy") : 0;
  return lines.flatMap((line) => {
    y = (native.getAttribute(line, "y") === null ? y : pixelsOf(line, "y")) + pixelsOf(line, "dy");
    const font = fontOf(line);
    const { width, ...metrics } = measureText(textOf(line), font);
    if (width === 0 || !(native.contains(line, only) || native.contains(only, line))) return [];
    const [ascent, descent] = [Math.round(metrics.ascent), Math.round(metrics.descent)];
    const before = { middle: width / 2, end: width }[presentationValue(line, "text-anchor")] ?? 0;
    const down = BASELINES[presentationValue(line, "dominant-baseline")]?.(ascent, descent, font.size) ?? 0;
    return rectangle(
      pixelsOf(line, "x") + pixelsOf(line, "dx") - before,
      y + down - ascent,
      width,
      ascent + descent,
    );
  });
}

/** @type {(path: Path, element: Node) => void} */
function addPoints(path, element) {
  const numbers = numbersIn(native.getAttribute(element, "points") ?? "");
  for (let i = 0; i + 1 < numbers.length; i += 2) path.lineTo(numbers[i], numbers[i + 1]);
}

/** @type {(element: Node, names: string) => number[]} */
const lengths = (element, names) => names.split(" ").map((name) => pixelsOf(element, name));

/** @type {(path: Path, element: Node) => void} */
function addRectangle(path, element) {
  const [x, y, width, height, radiusX, radiusY] = lengths(element, "x y width height rx ry");
  /** @type {[number, number]} */
  const radius = [Math.min(radiusX || radiusY, width / 2), Math.min(radiusY || radiusX, height / 2)];
  if (radius[0] > 0) path.roundRect(x, y, width, height, [radius, radius, radius, radius]);
  else path.rect(x, y, Math.max(width, 0), Math.max(height, 0));
}

/** @type {(path: Path, element: Node, names: string) => void} */
function addEllipse(path, element, names) {
  const [x, y, radiusX, radiusY] = lengths(element, names);
  path.ellipse(x, y, Math.max(radiusX, 0), Math.max(radiusY, 0), 0, 0, 2 * Math.PI);
}

/** @type {(path: Path, element: Node) => void} */
const addText = (path, element) =>
  path.append(textOutline(native.closest(element, "text") ?? element, element));

/** @type {Map<string, (path: Path, element: Node) => void>} */
const SHAPES = new Map([
  ["circle", (path, element) => addEllipse(path, element, "cx cy r r")],
  ["ellipse", (path, element) => addEllipse(path, element, "cx cy rx ry")],
  ["foreignObject", addRectangle],
  ["image", addRectangle],
  [
    "line",
    (path, element) => {
      path.moveTo(pixelsOf(element, "x1"), pixelsOf(element, "y1"));
      path.lineTo(pixelsOf(element, "x2"), pixelsOf(element, "y2"));
    },
  ],
  ["path", (path, element) => void (path.segments = parsePath(native.getAttribute(element, "d") ?? ""))],
  [
    "polygon",
    (path, element) => {
      addPoints(path, element);
      path.closePath();
    },
  ],
  ["polyline", addPoints],
  ["rect", addRectangle],
  ["text", addText],
  ["tspan", addText],
]);

/** @type {(element: Node) => Segments | undefined} Undefined for a container. */
function outlineOf(element) {
  const [add, path] = [SHAPES.get(native.localName(element)), new Path()];
  add?.(path, element);
  return add && path.segments;
}

module.exports = { fontOf, outlineOf, ownValue, presentationValue, textOf };
