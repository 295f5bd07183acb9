// https://w3c.github.io/IntersectionObserver/

const { queueTask, runCallback } = require("runtime/native");
const { isNode, mainDocument } = require("renderer/native");
const { Map, RangeError, Set, TypeError, freeze } = require("runtime/intrinsics");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  isObject,
  toCallback,
  toDictionary,
  toDouble,
  toSequence,
} = require("runtime/webidl");
const { DOMRectReadOnly } = require("renderer/rendering/geometry");
const { Intersector } = require("renderer/rendering/intersections");
const { defineRecord, requireElement } = require("renderer/rendering/observer-support");
const { requestUpdate, steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Margin, Rect } from "renderer/rendering/intersections" */

const WHERE = "IntersectionObserver";

/**
 * @typedef {object} Registration
 * @property {IntersectionObserver} observer
 * @property {Function} callback
 * @property {number} order Observers are called in the order of their creation.
 * @property {Node | null} root
 * @property {Margin[]} margins Top, right, bottom, left.
 * @property {readonly number[]} thresholds
 * @property {Map<Node, number>} targets How many thresholds each had passed; -1 before its first entry.
 * @property {object[]} entries
 */

/** @type {Set<Registration>} Those that observe something. */
const observing = new Set();
let observerCount = 0;

class IntersectionObserverEntry {
  constructor() {
    throw illegalConstructor();
  }
}
const createEntry = defineRecord(IntersectionObserverEntry, [
  "time",
  "rootBounds",
  "boundingClientRect",
  "intersectionRect",
  "isIntersecting",
  "intersectionRatio",
  "target",
]);

/** @type {(text: string) => Margin[]} */
function parseMargins(text) {
  const words = (text.trim() || "0px").split(/\s+/);
  const margins = words.map((word) => {
    const match = /^([+-]?\d*\.?\d+(?:e[+-]?\d+)?)(px|%)$/i.exec(word);
    if (match && words.length <= 4) return { amount: Number(match[1]), unit: match[2].toLowerCase() };
    throw domException(
      "SyntaxError",
      `${failedTo(WHERE)}: rootMargin must be specified in pixels or percent.`,
    );
  });
  const [top, right = top, bottom = top, left = right] = margins;
  return [top, right, bottom, left];
}

/** @param {unknown} value */
function parseThresholds(value) {
  const thresholds = toSequence(isObject(value) ? value : [value], WHERE, (item) => toDouble(item, WHERE));
  if (thresholds.some((threshold) => threshold < 0 || threshold > 1)) {
    throw new RangeError(`${failedTo(WHERE)}: Threshold values must be numbers between 0 and 1`);
  }
  return freeze(thresholds.length === 0 ? [0] : thresholds.sort((a, b) => a - b));
}

class IntersectionObserver {
  /** @type {Registration} */
  #registration;

  /**
   * @param {unknown} callback
   * @param {unknown} options
   */
  constructor(callback, options = undefined) {
    const checked = toCallback(callback, WHERE);
    const { root = null, rootMargin = "", threshold = 0 } = toDictionary(options, WHERE);
    if (root !== null && !isNode(root)) {
      throw new TypeError(`${failedTo(WHERE)}: 'root' is not a Document or an Element.`);
    }
    this.#registration = {
      observer: this,
      callback: checked,
      order: observerCount++,
      root,
      margins: parseMargins(`${rootMargin}`),
      thresholds: parseThresholds(threshold),
      targets: new Map(),
      entries: [],
    };
  }

  get root() {
    return this.#registration.root;
  }

  get rootMargin() {
    return this.#registration.margins.map(({ amount, unit }) => amount + unit).join(" ");
  }

  get thresholds() {
    return this.#registration.thresholds;
  }

  /** @param {Node} target */
  observe(target) {
    requireElement(target, "IntersectionObserver.observe");
    if (this.#registration.targets.has(target)) return;
    this.#registration.targets.set(target, -1);
    observing.add(this.#registration);
    requestUpdate();
  }

  /** @param {Node} target */
  unobserve(target) {
    requireElement(target, "IntersectionObserver.unobserve");
    this.#registration.targets.delete(target);
    if (this.#registration.targets.size === 0) observing.delete(this.#registration);
  }

  disconnect() {
    this.#registration.targets.clear();
    this.#registration.entries = [];
    observing.delete(this.#registration);
  }

  takeRecords() {
    return this.#registration.entries.splice(0);
  }
}
defineInterface(IntersectionObserver);

/** @param {Rect | null} rect */
function toDomRect(rect) {
  if (!rect) return new DOMRectReadOnly();
  return new DOMRectReadOnly(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top);
}

/** @type {(rect: Rect) => number} */
const areaOf = ({ left, top, right, bottom }) => (right - left) * (bottom - top);

/** @type {(registration: Registration, intersector: Intersector, time: number) => void} */
function queueEntries({ root, margins, thresholds, targets, entries }, intersector, time) {
  const rootElement = root === mainDocument() ? null : root;
  const rootBounds = intersector.rootBounds(rootElement, margins);
  for (const [target, passedBefore] of targets) {
    const { bounds, intersection } = intersector.intersect(target, rootElement, rootBounds);
    const ratio =
      bounds && intersection ? (areaOf(bounds) > 0 ? areaOf(intersection) / areaOf(bounds) : 1) : 0;
    const passed = intersection ? thresholds.filter((threshold) => threshold <= ratio).length : 0;
    if (passed === passedBefore) continue;
    targets.set(target, passed);
    entries.push(
      createEntry({
        time,
        rootBounds: toDomRect(bounds && rootBounds),
        boundingClientRect: toDomRect(bounds),
        intersectionRect: toDomRect(intersection),
        // Chromium's reading: touching the root is not enough, the lowest threshold must be met.
        isIntersecting: passed > 0,
        intersectionRatio: ratio,
        target,
      }),
    );
  }
}

// Unlike ResizeObserver's, these callbacks run after the frame, in a task of their own.
steps.updateIntersectionObservations = (time) => {
  if (observing.size === 0) return;
  const intersector = new Intersector();
  const registrations = [...observing].sort((a, b) => a.order - b.order);
  for (const registration of registrations) queueEntries(registration, intersector, time);
  if (registrations.every(({ entries }) => entries.length === 0)) return;
  queueTask("rendering", "intersection-observer", () => {
    for (const { observer, callback, entries } of registrations) {
      if (entries.length > 0) runCallback(callback, observer, entries.splice(0), observer);
    }
  });
};

module.exports = { IntersectionObserver, IntersectionObserverEntry };
