// https://drafts.csswg.org/resize-observer/

const { runCallback } = require("runtime/native");
const { parent } = require("renderer/native");
const { Map, Set, freeze } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, toCallback, toDictionary, toEnum } = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { print } = require("runtime/console/browser-messages");
const { measure } = require("renderer/rendering/forced-layout");
const { DOMRectReadOnly } = require("renderer/rendering/geometry");
const { defineRecord, requireElement } = require("renderer/rendering/observer-support");
const { requestUpdate, steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

/** @import { Box, Node } from "renderer/native" */

const BOXES = /** @type {const} */ (["content-box", "border-box", "device-pixel-content-box"]);
const LOOP_ERROR = "ResizeObserver loop completed with undelivered notifications.";

/** @typedef {{ inlineSize: number, blockSize: number }} Size */
/** @typedef {{ box: (typeof BOXES)[number], reported: Size | undefined }} Observation */

/**
 * @typedef {object} Registration
 * @property {ResizeObserver} observer
 * @property {Function} callback
 * @property {number} order Observers are called in the order of their creation.
 * @property {Map<Node, Observation>} observations
 */

/** @type {Set<Registration>} Those that observe something. */
const observing = new Set();
let observerCount = 0;

class ResizeObserverSize {
  constructor() {
    throw illegalConstructor();
  }
}
const createSize = defineRecord(ResizeObserverSize, ["inlineSize", "blockSize"]);

class ResizeObserverEntry {
  constructor() {
    throw illegalConstructor();
  }
}
const createEntry = defineRecord(ResizeObserverEntry, [
  "target",
  "contentRect",
  "contentBoxSize",
  "borderBoxSize",
  "devicePixelContentBoxSize",
]);

class ResizeObserver {
  /** @type {Registration} */
  #registration;

  /** @param {unknown} callback */
  constructor(callback) {
    const checked = toCallback(callback, "ResizeObserver");
    this.#registration = {
      observer: this,
      callback: checked,
      order: observerCount++,
      observations: new Map(),
    };
  }

  /**
   * @param {Node} target
   * @param {unknown} options
   */
  observe(target, options = undefined) {
    const where = "ResizeObserver.observe";
    requireElement(target, where);
    const box = toEnum(toDictionary(options, where).box ?? "content-box", BOXES, where);
    const { observations } = this.#registration;
    if (observations.get(target)?.box === box) return;
    observations.delete(target);
    observations.set(target, { box, reported: undefined });
    observing.add(this.#registration);
    requestUpdate();
  }

  /** @param {Node} target */
  unobserve(target) {
    requireElement(target, "ResizeObserver.unobserve");
    this.#registration.observations.delete(target);
    if (this.#registration.observations.size === 0) observing.delete(this.#registration);
  }

  disconnect() {
    this.#registration.observations.clear();
    observing.delete(this.#registration);
  }
}
defineInterface(ResizeObserver);

/**
 * An inline element has no size to observe, and no client area either.
 * @type {(target: Node) => Box | null}
 */
function observableBox(target) {
  const box = measure(target);
  return box && box.clientWidth + box.clientHeight + box.clientLeft + box.clientTop > 0 ? box : null;
}

/** @type {(box: Box | null, kind: Observation["box"]) => Size} */
function sizeOf(box, kind) {
  if (!box) return { inlineSize: 0, blockSize: 0 };
  if (kind === "border-box") return { inlineSize: box.offsetWidth, blockSize: box.offsetHeight };
  if (kind === "content-box") return { inlineSize: box.contentWidth, blockSize: box.contentHeight };
  return { inlineSize: Math.round(box.contentWidth), blockSize: Math.round(box.contentHeight) };
}

/** @type {(target: Node, observation: Observation) => boolean} */
function isActive(target, { box, reported }) {
  const { inlineSize, blockSize } = sizeOf(observableBox(target), box);
  return inlineSize !== reported?.inlineSize || blockSize !== reported.blockSize;
}

/** @param {Node} node */
function depthOf(node) {
  let depth = 0;
  for (let ancestor = node; ancestor; ancestor = parent(ancestor)) depth++;
  return depth;
}

/** @type {(target: Node, observation: Observation) => object} */
function takeEntry(target, observation) {
  const box = observableBox(target);
  const sizes = (/** @type {Observation["box"]} */ kind) => freeze([createSize(sizeOf(box, kind))]);
  observation.reported = sizeOf(box, observation.box);
  return createEntry({
    target,
    contentRect: new DOMRectReadOnly(
      box?.paddingLeft,
      box?.paddingTop,
      box?.contentWidth,
      box?.contentHeight,
    ),
    contentBoxSize: sizes("content-box"),
    borderBoxSize: sizes("border-box"),
    devicePixelContentBoxSize: sizes("device-pixel-content-box"),
  });
}

/** @param {number} depth Targets this deep or shallower are skipped. */
function gatherObservations(depth) {
  /** @type {[Registration, Node][]} */
  const active = [];
  let skipped = false;
  for (const registration of [...observing].sort((a, b) => a.order - b.order)) {
    for (const [target, observation] of registration.observations) {
      if (!isActive(target, observation)) continue;
      if (depthOf(target) > depth) active.push([registration, target]);
      else skipped = true;
    }
  }
  return { active: Map.groupBy(active, (pair) => pair[0]), skipped };
}

function reportLoopError() {
  const { ErrorEvent } = require("runtime/events/error-event");
  const event = new ErrorEvent("error", {
    message: LOOP_ERROR,
    filename: state.url,
    error: null,
    cancelable: true,
  });
  if (dispatchTrusted(globalThis, event)) print("error", LOOP_ERROR);
  requestUpdate();
}

// A callback may resize again. Each round reaches only deeper elements, so the frame always ends.
steps.broadcastResizeObservations = () => {
  for (let depth = 0; observing.size > 0;) {
    const { active, skipped } = gatherObservations(depth);
    if (active.size === 0) return skipped ? reportLoopError() : undefined;
    depth = Infinity;
    for (const [{ observer, callback, observations }, pairs] of active) {
      const entries = [];
      for (const [, target] of pairs) {
        const observation = observations.get(target);
        if (observation) entries.push(takeEntry(target, observation));
        depth = Math.min(depth, depthOf(target));
      }
      if (entries.length > 0) runCallback(callback, observer, entries, observer);
    }
  }
};

module.exports = { ResizeObserver, ResizeObserverEntry, ResizeObserverSize };
