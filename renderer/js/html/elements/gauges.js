// `<progress>` and `<meter>`. https://html.spec.whatwg.org/multipage/form-elements.html#the-progress-element

const { getAttribute } = require("renderer/native");
const { defineProperty } = require("runtime/intrinsics");
const { toDouble } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const { labelsOf } = require("renderer/html/forms/label");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, hasAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const { isFinite, parseFloat } = Number;

/** @type {(element: Node, name: string, fallback: number, least?: number, most?: number) => number} */
function numberAttribute(element, name, fallback, least = -Infinity, most = Infinity) {
  const parsed = parseFloat(getAttribute(element, name) ?? "");
  const value = isFinite(parsed) ? parsed : fallback;
  return value < least ? least : value > most ? most : value;
}

/** @param {Node} element */
function progressOf(element) {
  const max = numberAttribute(element, "max", 1, 0) || 1;
  return { max, value: numberAttribute(element, "value", 0, 0, max) };
}

/** @param {Node} element */
function meterOf(element) {
  const min = numberAttribute(element, "min", 0);
  const max = numberAttribute(element, "max", 1, min);
  const low = numberAttribute(element, "low", min, min, max);
  const high = numberAttribute(element, "high", max, low, max);
  const optimum = numberAttribute(element, "optimum", (min + max) / 2, min, max);
  return { min, max, low, high, optimum, value: numberAttribute(element, "value", 0, min, max) };
}

/** @type {(Interface: Function, names: string[], read: (element: Node) => Record<string, number>) => any} */
function defineGauge(Interface, names, read) {
  for (const name of names) {
    defineProperty(Interface.prototype, name, {
      get() {
        return read(this)[name];
      },
      set(value) {
        setAttributeValue(this, name, `${toDouble(value, `${Interface.name}.${name}`)}`);
      },
      configurable: true,
    });
  }
  return defineElement(Interface);
}

class HTMLProgressElement extends HTMLElement {
  get position() {
    const { value, max } = progressOf(this);
    return hasAttribute(this, "value") ? value / max : -1;
  }

  get labels() {
    return labelsOf(this);
  }
}

class HTMLMeterElement extends HTMLElement {
  get labels() {
    return labelsOf(this);
  }
}

module.exports = {
  HTMLMeterElement: defineGauge(HTMLMeterElement, ["value", "min", "max", "low", "high", "optimum"], meterOf),
  HTMLProgressElement: defineGauge(HTMLProgressElement, ["value", "max"], progressOf),
};
