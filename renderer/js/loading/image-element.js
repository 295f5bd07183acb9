// https://html.spec.whatwg.org/multipage/embedded-content.html#the-img-element

const { queueTask } = require("runtime/native");
const { createElement, mainDocument } = require("renderer/native");
const { Promise, TypeError, defineProperty } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const { HTML_NS } = require("renderer/dom/names");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, integerAttribute } = require("renderer/html/reflect");
const { noticeImage } = require("renderer/loading/images");
const { measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */

/** @type {(image: Node, axis: 0 | 1) => number} */
function naturalSize(image, axis) {
  const request = noticeImage(image);
  return request?.size ? (request.size[axis] / request.density) | 0 : 0;
}

/**
 * As rendered, or else as the attribute asks, or else as the file is.
 * @type {(image: Node, dimension: "width" | "height") => number}
 */
function dimensionOf(image, dimension) {
  const box = measure(image);
  if (box) return Math.round(dimension === "width" ? box.contentWidth : box.contentHeight);
  return integerAttribute(image, dimension, 0) ?? naturalSize(image, dimension === "width" ? 0 : 1);
}

class HTMLImageElement extends HTMLElement {
  get width() {
    return dimensionOf(this, "width");
  }

  set width(value) {
    setAttributeValue(this, "width", `${value >>> 0}`);
  }

  get height() {
    return dimensionOf(this, "height");
  }

  set height(value) {
    setAttributeValue(this, "height", `${value >>> 0}`);
  }

  get naturalWidth() {
    return naturalSize(this, 0);
  }

  get naturalHeight() {
    return naturalSize(this, 1);
  }

  get complete() {
    return noticeImage(this)?.state !== "loading";
  }

  get currentSrc() {
    const request = noticeImage(this);
    return request && request.state !== "loading" ? request.url : "";
  }

  /** @returns {Promise<void>} */
  decode() {
    const request = noticeImage(this);
    return new Promise((resolve, reject) => {
      const settle = () => {
        if (request?.state === "available") resolve();
        else reject(domException("EncodingError", "The source image cannot be decoded."));
      };
      const settleLater = () => queueTask("dom-manipulation", "image-decoded", settle);
      if (request?.state === "loading") request.onSettled.push(settleLater);
      else settleLater();
    });
  }
}
defineElement(
  HTMLImageElement,
  "alt src:url srcset sizes name crossOrigin:cors useMap isMap:boolean referrerPolicy " +
    "decoding:enum(auto|sync|async) loading:enum(auto|eager|lazy) fetchPriority:enum(auto|high|low)",
);

/** @type {(width?: any, height?: any) => Node} */
function Image(width = undefined, height = undefined) {
  if (!new.target) throw new TypeError("Failed to construct 'Image': Please use the 'new' operator.");
  const image = createElement(mainDocument(), HTML_NS, null, "img");
  if (width !== undefined) setAttributeValue(image, "width", `${width >>> 0}`);
  if (height !== undefined) setAttributeValue(image, "height", `${height >>> 0}`);
  return image;
}
defineProperty(Image, "prototype", { value: HTMLImageElement.prototype, writable: false });

module.exports = { HTMLImageElement, Image };
