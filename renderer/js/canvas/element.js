// https://html.spec.whatwg.org/multipage/canvas.html#the-canvas-element

const { privateSymbol, runCallback } = require("runtime/native");
const { btoa } = require("runtime/intrinsics");
const { requireArguments, toCallback } = require("runtime/webidl");
const { BITMAP } = require("renderer/canvas/bitmap");
const { Canvas } = require("renderer/canvas/canvas");
const { addElementSteps } = require("renderer/dom/steps");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, integerAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const CANVAS = /** @type {any} */ (privateSymbol("canvas"));

/** @type {(element: Node) => [width: number, height: number]} */
const sizeOf = (element) => [
  integerAttribute(element, "width", 0) ?? 300,
  integerAttribute(element, "height", 0) ?? 150,
];
/** @type {(element: Node) => Canvas} */
const canvasOf = (element) => (element[CANVAS] ??= new Canvas(element, ...sizeOf(element)));

class HTMLCanvasElement extends HTMLElement {
  /** @param {string} contextId */
  getContext(contextId, options = undefined) {
    requireArguments(arguments.length, 1, "HTMLCanvasElement.getContext");
    return canvasOf(this).getContext(`${contextId}`, options);
  }

  toDataURL(type = "image/png", quality = undefined) {
    const file = canvasOf(this).encode(type, quality, "HTMLCanvasElement.toDataURL");
    if (!file) return "data:,";
    return `data:${file.type};base64,${btoa(require("runtime/files/bytes").isomorphicDecode(file.bytes))}`;
  }

  /** @param {unknown} callback */
  toBlob(callback, type = "image/png", quality = undefined) {
    const where = "HTMLCanvasElement.toBlob";
    const receive = toCallback(callback, where);
    canvasOf(this).encodeLater(type, quality, where, (blob) => runCallback(receive, undefined, blob));
  }

  [BITMAP]() {
    return canvasOf(this).bitmap;
  }
}

addElementSteps("canvas", {
  attributeChanged(element, name) {
    if (name === "width" || name === "height") element[CANVAS]?.resize(...sizeOf(element));
  },
});

module.exports = {
  HTMLCanvasElement: defineElement(HTMLCanvasElement, "width:unsigned(300) height:unsigned(150)"),
};
