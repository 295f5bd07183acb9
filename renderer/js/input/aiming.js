// From a command's selector to a point on the screen at which the element really is.

const native = require("renderer/native");
const { flatChildElements, flatClosest, flatContains, flatParentElement } = require("renderer/dom/flat-tree");
const { cancelTask, queueTaskAfter } = require("runtime/native");
const { isArray } = require("runtime/intrinsics");
const { isInert, isVisible } = require("renderer/html/focusable");
const { isBlockedByModal, topModal } = require("renderer/html/modal-stack");
const { isInPage } = require("renderer/input/mouse");
const { guarded, routeInput } = require("renderer/input/routing");
const { scrollIntoView } = require("renderer/rendering/scrolling");
const { state } = require("renderer/window/document-state");
const { whenTrue } = require("renderer/window/task-watch");
const { computedValue, elementsAt, measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @import { Fail, Refusal } from "renderer/input/routing" */
/** @import { Label } from "runtime/native" */

/** How long a command waits for its element to exist, be visible and lie uncovered. */
const TIMEOUT_MS = 3000;

/** The page may move while input is on its way. If the element has moved this often, it probably always will. */
const MOST_MISSES = 20;

/**
 * What the document's own tree lacks is looked for in open shadow trees, with each host as the parent of its contents.
 * @param {string} selector
 */
function find(selector) {
  const document = native.mainDocument();
  const found = native.querySelector(document, selector);
  return found ?? ((native.hasShadowRoots() && native.queryThroughOpenRoots(document, selector)[0]) || null);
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
  for (const child of flatChildElements(element)) {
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
  while (target && isInert(target)) target = flatParentElement(target);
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
  if (flatContains(element, target)) return true;
  const label = flatClosest(target, "label");
  return label !== null && require("renderer/html/forms/label").labeledControl(label) === element;
}

/**
 * Only a task can change the page, and each frame of an animation is one.
 * @type {(look: () => void) => () => void} Gives the function that stops it.
 */
const afterEachTask = (look) =>
  whenTrue(
    () => void look(),
    () => {},
  );

/** @param {Point} point */
const elementAt = ([x, y]) => pointerTarget(elementsAt(x, y)[0] ?? null);

/**
 * Whether a transform has taken the element from under the point, as when a menu's opening animation starts.
 * @type {(element: Node, point: Point) => boolean}
 */
function isCarriedOff(element, [x, y]) {
  const box = isInPage(element) ? measure(element) : null;
  if (!box || (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)) return false;
  for (let node = /** @type {Node | null} */ (element); node; node = flatParentElement(node))
    if (computedValue(node, "transform") !== "none") return true;
  return false;
}

/**
 * @typedef {object} Aim
 * @property {Node} element
 * @property {Node} shown What is on the screen for it.
 * @property {Point} point
 */

/**
 * Where the input is to go, or why there is no such place.
 * @type {(selector: string, center: boolean) => Aim | Refusal}
 */
function locate(selector, center) {
  const element = find(selector);
  if (!element) return ["command.no-match", { selector }];
  // A drop-down has no pop-up here, so its options are reached through it.
  const isFoldedAway = native.localName(element) === "option" && measure(element) === null;
  const shown = (isFoldedAway && native.closest(element, "select")) || element;
  if (!isVisible(shown)) return ["command.hidden", { selector }];
  if (center || !middleOf(shown)) scrollIntoView(shown, { block: "center", inline: "center" });
  const point = middleOf(shown);
  return point ? { element, shown, point } : ["command.no-size", { selector }];
}

/**
 * What is wrong when `target` lies under the point; null if the input gets through.
 * @type {(selector: string, shown: Node, target: Node | null) => Refusal | null}
 */
function obstacle(selector, shown, target) {
  if (target && reaches(shown, target)) return null;
  return target && !flatContains(target, shown)
    ? ["command.covered", { selector, cover: describe(target) }]
    : ["command.unreachable", { selector }];
}

/**
 * As `locate`, but only for a point that input would reach now. Scrolling may bring an element out
 * from under another.
 * @type {(selector: string, center?: boolean) => Aim | Refusal}
 */
function locateUncovered(selector, center = false) {
  const aim = locate(selector, center);
  if (isArray(aim)) return aim;
  const problem = obstacle(selector, aim.shown, elementAt(aim.point));
  if (problem === null) return aim;
  return center ? problem : locateUncovered(selector, true);
}

/**
 * Runs `steps` in an input task, once `gui` has confirmed that nothing lies over the element.
 * @param {Label} label
 * @param {string} selector
 * @param {(element: Node, target: Node, point: Point) => void} steps `target` is what lies under the point.
 * @param {Fail} refuse
 */
function aimAt(label, selector, steps, refuse) {
  /** @type {number | undefined} */
  let timeout;
  /** @type {(() => void) | undefined} Set while the page is being watched. */
  let stopWatching;
  let isLate = false;
  let misses = 0;
  /** @type {Refusal} */
  let problem;

  function stopWaiting() {
    if (timeout !== undefined && !isLate) cancelTask(timeout);
    timeout = undefined;
    stopWatching?.();
  }

  /** @type {Fail} */
  function fail(reason) {
    stopWaiting();
    refuse(reason);
  }

  const giveUp = () => fail([problem[0], { ...problem[1], seconds: `${TIMEOUT_MS / 1000}` }]);

  function lookAgain() {
    const aim = locateUncovered(selector);
    if (isArray(aim)) problem = aim;
    else send(aim);
  }

  /** @param {Refusal} reason */
  function wait(reason) {
    problem = reason;
    if (isLate) return giveUp();
    timeout ??= queueTaskAfter("command", ["give-up", selector], TIMEOUT_MS, () => {
      isLate = true;
      // Input that is on its way may still arrive.
      if (stopWatching) giveUp();
    });
    stopWatching = afterEachTask(() => guarded(lookAgain, fail));
  }

  /** @param {Aim} aim */
  function send({ element, shown, point }) {
    stopWatching?.();
    stopWatching = undefined;
    routeInput(label, point, fail, (hit) => {
      const target = pointerTarget(hit);
      const missed = obstacle(selector, shown, target);
      if (missed === null) {
        stopWaiting();
        steps(element, shown === element ? target : shown, point);
      } else if (++misses < MOST_MISSES) wait(missed);
      else fail(["command.keeps-moving", { selector }]);
    });
  }

  try {
    find(selector);
  } catch {
    return refuse(["command.bad-selector", { selector }]);
  }
  const aim = locate(selector, false);
  if (isArray(aim)) wait(aim);
  else send(aim);
}

module.exports = { aimAt, elementAt, isCarriedOff, pointerTarget };
