// From a command's selector to a point on the screen at which the element really is.

const native = require("renderer/native");
const { parentElement } = require("renderer/dom/traversal");
const { cancelTask, queueTaskAfter } = require("runtime/native");
const { isInert, isVisible } = require("renderer/html/focusable");
const { isBlockedByModal, topModal } = require("renderer/html/modal-stack");
const { isInPage } = require("renderer/input/mouse");
const { guarded, routeInput } = require("renderer/input/routing");
const { scrollIntoView } = require("renderer/rendering/scrolling");
const { state } = require("renderer/window/document-state");
const { whenTrue } = require("renderer/window/task-watch");
const { measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {(reason: string) => void} Fail */

const PATIENCE_MS = 3000;

/** Scrolling may bring an element out from under another, and the page may move while input is on its way. */
const ATTEMPTS = 3;

/** @param {string} selector */
const find = (selector) => native.querySelector(native.mainDocument(), selector);

/** @type {(selector: string, steps: () => void, fail: Fail) => void} */
function whenMatched(selector, steps, fail) {
  let found;
  try {
    found = find(selector);
  } catch {
    return fail(`"${selector}" is not a valid selector`);
  }
  if (found) return steps();
  const deadline = queueTaskAfter("command", `give up on ${selector}`, PATIENCE_MS, () => {
    stopWatching();
    fail(`no element matches "${selector}" (waited ${PATIENCE_MS / 1000} s)`);
  });
  const stopWatching = whenTrue(
    () => find(selector),
    () => {
      cancelTask(deadline);
      steps();
    },
  );
}

/**
 * The middle of the visible part of the element's first line or box. With no area of its own, as
 * under `display: contents`, its children stand in for it.
 * @type {(element: Node) => Point | undefined}
 */
function middleOf(element) {
  const box = measure(element);
  for (const [x, y, width, height] of box ? [...box.rects, [box.x, box.y, box.width, box.height]] : []) {
    const [left, right] = [Math.max(x, 0), Math.min(x + width, state.width)];
    const [top, bottom] = [Math.max(y, 0), Math.min(y + height, state.height)];
    if (left < right && top < bottom) return [(left + right) / 2, (top + bottom) / 2];
  }
  if (box && box.width > 0 && box.height > 0) return undefined;
  for (const child of native.children(element, true)) {
    const point = middleOf(child);
    if (point) return point;
  }
  return undefined;
}

/**
 * What `gui` found, corrected for what it does not know of: inertness, and the backdrop of a modal dialog.
 * @type {(hit: Node | null) => Node | null}
 */
function pointerTarget(hit) {
  let target = hit && isInPage(hit) ? hit : find(":root");
  if (target && isBlockedByModal(target)) return topModal();
  while (target && isInert(target)) target = parentElement(target);
  return target;
}

/** @param {Node} element */
function describe(element) {
  const id = native.getAttribute(element, "id");
  const className = native.getAttribute(element, "class");
  return `<${native.localName(element)}${id ? ` id="${id}"` : className ? ` class="${className}"` : ""}>`;
}

/**
 * Styled checkboxes often lie under their own label, which passes the click on.
 * @type {(element: Node, target: Node) => boolean}
 */
function reaches(element, target) {
  if (native.contains(element, target)) return true;
  const label = native.closest(target, "label");
  return label !== null && require("renderer/html/forms/label").labeledControl(label) === element;
}

/**
 * Runs `steps` in an input task, once `gui` has confirmed that nothing lies over the element.
 * @param {string} label
 * @param {string} selector
 * @param {(element: Node, target: Node, point: Point) => void} steps `target` is what lies under the point.
 * @param {Fail} fail
 */
function aimAt(label, selector, steps, fail) {
  /** @param {number} attempt */
  function tryAt(attempt) {
    const element = find(selector);
    if (!element) return fail(`"${selector}" was removed before the input reached it`);
    // A select has no pop-up here, so its options are reached through it.
    const shown = (native.localName(element) === "option" && native.closest(element, "select")) || element;
    if (!isVisible(shown)) return fail(`"${selector}" is hidden`);
    if (attempt > 0 || !middleOf(shown)) scrollIntoView(shown, { block: "center", inline: "center" });
    const point = middleOf(shown);
    if (!point) return fail(`"${selector}" is hidden: it has no size, or lies outside the page`);

    routeInput(label, point, fail, (hit) => {
      const target = pointerTarget(hit);
      if (target && reaches(shown, target)) steps(element, shown === element ? target : shown, point);
      else if (attempt + 1 < ATTEMPTS) tryAt(attempt + 1);
      else
        fail(
          target && !native.contains(target, shown)
            ? `"${selector}" is covered by ${describe(target)}`
            : `"${selector}" is clipped, inert or takes no pointer events`,
        );
    });
  }
  whenMatched(selector, () => guarded(() => tryAt(0), fail), fail);
}

module.exports = { aimAt, pointerTarget };
