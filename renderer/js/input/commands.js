// The commands `click`, `type`, `press`, `mouse` and `wheel`.
//
// Each movement of a button or key is a task of its own that comes by way of `gui` and
// `event-trigger`, so a timer set on the way down can run before the way up, as under a real finger.

const native = require("renderer/native");
const { map } = require("renderer/dom/infra");
const { focusElement, focusThisFrame, focusedElement, noteInputDevice } = require("renderer/html/focus");
const { delegatesFocus, editingHostOf, isFocusable } = require("renderer/html/focusable");
const { isDisabled } = require("renderer/html/forms/association");
const { isPasswordField, isTextField } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");
const { flatMap, push } = require("renderer/html/lists");
const { guarded, routeInput } = require("renderer/input/routing");
const { aimAt, elementAt, isCarriedOff, pointerTarget } = require("renderer/input/aiming");
const { isInPage, moveMouse, pressButton, releaseButton, turnWheel } = require("renderer/input/mouse");
const { state } = require("renderer/window/document-state");

/** @import { Command, Node } from "renderer/native" */
/** @import { Key } from "renderer/input/keys" */
/** @import { Point } from "renderer/input/mouse" */
/** @import { Refusal } from "renderer/input/routing" */
/** @import { Label } from "runtime/native" */
/** @typedef {(refusal?: Refusal) => void} Finish */
/** @typedef {[kind: "key-down" | "key-up" | "text-input", key: string, steps: () => void]} Stroke */

/** In a selector, what follows this is looked for inside the frame that precedes it. */
const INTO_FRAME = ">>>";

const frames = () => require("renderer/frames/input");

/** @type {(label: Label, target: Node, point: Point, done: () => void, fail: Finish) => void} */
function clickAt(label, target, point, done, fail) {
  if (state.hasFrames && frames().passAtPoint(queue[0].id, target, point, true)) return;
  if (state.isFrame) focusThisFrame();
  const version = native.treeVersion();
  moveMouse(target, point);
  const pressed = isInPage(target) ? target : (elementAt(point) ?? target);
  pressButton(pressed);
  // The element under the pointer is looked for again only if the press changed the tree.
  // A click on a selector follows its element, as a hand would.
  const stays = version === native.treeVersion() || (label[0] === "click" && isCarriedOff(pressed, point));
  const under = stays ? pressed : elementAt(point);
  routeInput(label, null, fail, () => {
    releaseButton(under && isInPage(under) ? under : (elementAt(point) ?? pressed));
    done();
  });
}

/** @type {(selector: string, finish: Finish) => void} */
function click(selector, finish) {
  /** @type {(element: Node, target: Node, point: Point) => void} */
  const steps = (element, target, point) => {
    const isOption = native.localName(element) === "option";
    const select = isOption ? native.closest(element, "select") : null;
    if (select && (isDisabled(element) || isDisabled(select)))
      return finish(["command.disabled", { selector }]);
    const done = () => {
      if (select === target) require("renderer/input/choosing").chooseOption(target, element);
      finish();
    };
    clickAt(["click", selector], target, point, done, finish);
  };
  aimAt(["mouse-down", selector], selector, steps, finish);
}

/**
 * Once a password field has had focus, the rest of the keys are secret too: a page may move focus between
 * a key's way down and its way up.
 * @type {(strokes: Stroke[], finish: Finish, index?: number, wasSecret?: boolean) => void}
 */
function strike(strokes, finish, index = 0, wasSecret = false) {
  if (index === strokes.length) return finish();
  const [kind, key, steps] = strokes[index];
  const isSecret = wasSecret || isPasswordField(focusedElement());
  routeInput(isSecret ? [kind, "", key] : [kind, key], null, finish, () => {
    noteInputDevice("keyboard");
    steps();
    strike(strokes, finish, index + 1, isSecret);
  });
}

/** @type {(keys: Key[]) => Stroke[]} */
function strokesOf(keys) {
  const { keyDown, keyUp } = require("renderer/input/keyboard");
  /** @type {(kind: Stroke[0], act: (key: Key) => void) => (key: Key) => Stroke} */
  const stroke = (kind, act) => (key) => [kind, key.key === " " ? "Space" : key.key, () => act(key)];
  return [...map(keys, stroke("key-down", keyDown)), ...map(keys, stroke("key-up", keyUp)).reverse()];
}

/**
 * A character that is on no key arrives as text alone, with no key events.
 * @type {(character: string) => Stroke[]}
 */
function strokesToType(character) {
  const key = require("renderer/input/keys").keyForCharacter(character);
  if (key) return strokesOf([key]);
  const enter = () => {
    const target = focusedElement();
    if (target) require("renderer/input/key-actions").enterText(target, character);
  };
  return [["text-input", character, enter]];
}

/** @type {(matched: Node) => Node} */
function typingTarget(matched) {
  if (delegatesFocus(matched))
    return require("renderer/shadow/focus-scopes").delegatedTarget(matched, focusedElement()) ?? matched;
  return isFocusable(matched) ? matched : (editingHostOf(matched) ?? matched);
}

/** @type {(selector: string, text: string, finish: Finish) => void} */
function type(selector, text, finish) {
  /** @param {Node} matched */
  const steps = (matched) => {
    const element = typingTarget(matched);
    if (isDisabled(element)) return finish(["command.disabled", { selector }]);
    if (!isFocusable(element) && !native.matches(element, "html, body, label")) {
      return finish(["command.unfocusable", { selector }]);
    }
    if (focusedElement() !== element) {
      focusElement(element, false);
      if (isTextField(element)) setSelection(element, Infinity, Infinity);
      else if (editingHostOf(matched) === element)
        require("renderer/editing/editing-host").placeCaretAtEnd(matched);
    }
    strike(flatMap([...text.replace(/\r\n?/g, "\n")], strokesToType), finish);
  };
  require("renderer/input/choosing").forgetTyping();
  aimAt(["focus", selector], selector, steps, finish);
}

/** @type {(chord: string, finish: Finish) => void} */
function press(chord, finish) {
  const { keys, refusal } = require("renderer/input/keys").parseChord(chord);
  if (refusal) return finish(refusal);
  if (state.hasFrames && frames().passInto(queue[0].id, focusedElement())) return;
  require("renderer/input/choosing").forgetTyping();
  strike(strokesOf(keys), finish);
}

/** @type {(label: Label, point: Point, steps: (target: Node) => void, finish: Finish) => void} */
function atPoint(label, point, steps, finish) {
  const { width, height } = state;
  const [x, y] = point;
  if (!(x >= 0 && x < width && y >= 0 && y < height))
    return finish(["command.outside-viewport", { point: `${x},${y}`, size: `${width}x${height}` }]);
  routeInput(label, point, finish, (hit) => {
    const target = pointerTarget(hit);
    if (target) steps(target);
    else finish(["command.nothing-there", { point: `${x},${y}` }]);
  });
}

/** @type {(selector: string, finish: Finish) => void} */
function reachIntoFrame(selector, finish) {
  const end = selector.indexOf(INTO_FRAME);
  const [outer, inner] = [selector.slice(0, end).trim(), selector.slice(end + INTO_FRAME.length).trim()];
  /** @param {Node} element */
  const steps = (element) => {
    if (!frames().passInto(queue[0].id, element, inner)) finish(["frames.not-a-frame", { selector: outer }]);
  };
  aimAt(["focus", outer], outer, steps, finish);
}

/** @type {(command: Command, finish: Finish) => void} */
function perform(command, finish) {
  if ("selector" in command && command.selector.includes(INTO_FRAME))
    reachIntoFrame(command.selector, finish);
  else if (command.kind === "click") click(command.selector, finish);
  else if (command.kind === "type") type(command.selector, command.text, finish);
  else if (command.kind === "press") press(command.key, finish);
  else if (command.kind === "mouse") {
    /** @type {Point} */
    const point = [command.x, command.y];
    atPoint(
      ["mouse-down-at", `${point}`],
      point,
      (target) => clickAt(["click-at", `${point}`], target, point, finish, finish),
      finish,
    );
  } else if (command.kind === "wheel") {
    /** @type {Point} */
    const point = [command.x, command.y];
    const steps = (/** @type {Node} */ target) => {
      if (state.hasFrames && frames().passAtPoint(queue[0].id, target, point, false)) return;
      moveMouse(target, point);
      turnWheel(target, 0, command.deltaY);
      finish();
    };
    atPoint(["wheel-at", `${point}`], point, steps, finish);
  }
}

/** @type {{ id: number, command: Command }[]} There is one mouse and one keyboard, so commands take turns. */
const queue = [];

function performNext() {
  queue.shift();
  if (queue.length > 0) performFirst();
}

function performFirst() {
  const { id, command } = queue[0];
  /** @type {Finish} */
  const finish = (refusal) => {
    if (refusal === undefined) native.reply(id);
    else native.refuse(id, refusal[0], refusal[1]);
    performNext();
  };
  guarded(() => perform(command, finish), finish);
}

/** @type {(id: number, command: Command) => void} */
function runInputCommand(id, command) {
  if (push(queue, { id, command }) === 1) performFirst();
}

/** @type {native.PageHooks["compositorScrolled"]} */
function catchUpWithWheel(x, y, deltaY) {
  const target = elementAt([x, y]);
  if (!target) return;
  moveMouse(target, [x, y]);
  turnWheel(target, 0, deltaY, false);
}

module.exports = { catchUpWithWheel, performNext, runInputCommand };
