// The commands `click`, `type`, `press`, `mouse` and `wheel`.
//
// Each movement of a button or key is a task of its own that comes by way of `gui` and
// `event-trigger`, so a timer set on the way down can run before the way up, as under a real finger.

const native = require("renderer/native");
const { map } = require("renderer/dom/infra");
const { focusElement, focusedElement } = require("renderer/html/focus");
const { editingHostOf, isFocusable } = require("renderer/html/focusable");
const { isDisabled } = require("renderer/html/forms/association");
const { isTextField } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");
const { flatMap, push } = require("renderer/html/lists");
const { guarded, routeInput } = require("renderer/input/routing");
const { aimAt, elementAt, pointerTarget } = require("renderer/input/aiming");
const { isInPage, moveMouse, pressButton, releaseButton, turnWheel } = require("renderer/input/mouse");
const { state } = require("renderer/window/document-state");

/** @import { Command, Node } from "renderer/native" */
/** @import { Key } from "renderer/input/keys" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {(error?: string) => void} Finish */
/** @typedef {[label: string, steps: () => void]} Stroke */

/** @type {(label: string, target: Node, point: Point, done: () => void, fail: Finish) => void} */
function clickAt(label, target, point, done, fail) {
  const version = native.treeVersion();
  moveMouse(target, point);
  const pressed = isInPage(target) ? target : (elementAt(point) ?? target);
  pressButton(pressed);
  // Only what the press itself changed can draw the pointer off its target.
  const under = version === native.treeVersion() ? pressed : elementAt(point);
  routeInput(label, null, fail, () => {
    releaseButton(under && isInPage(under) ? under : (elementAt(point) ?? pressed));
    done();
  });
}

/** @type {(selector: string, finish: Finish) => void} */
function click(selector, finish) {
  /** @type {(element: Node, target: Node, point: Point) => void} */
  const steps = (element, target, point) => {
    const isOption = native.localName(element) === "option" && native.localName(target) === "select";
    if (isOption && (isDisabled(element) || isDisabled(target))) return finish(`"${selector}" is disabled`);
    const done = () => {
      if (isOption) require("renderer/input/choosing").chooseOption(target, element);
      finish();
    };
    clickAt(`click ${selector}`, target, point, done, finish);
  };
  aimAt(`mouse down on ${selector}`, selector, steps, finish);
}

/** @type {(strokes: Stroke[], finish: Finish, index?: number) => void} */
function strike(strokes, finish, index = 0) {
  if (index === strokes.length) return finish();
  const [label, steps] = strokes[index];
  routeInput(label, null, finish, () => {
    steps();
    strike(strokes, finish, index + 1);
  });
}

/** @type {(keys: Key[]) => Stroke[]} */
function strokesOf(keys) {
  const { keyDown, keyUp } = require("renderer/input/keyboard");
  /** @type {(type: string, act: (key: Key) => void) => (key: Key) => Stroke} */
  const stroke = (type, act) => (key) => [`${type} ${key.key === " " ? "Space" : key.key}`, () => act(key)];
  return [...map(keys, stroke("key down", keyDown)), ...map(keys, stroke("key up", keyUp)).reverse()];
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
  return [[`text ${character}`, enter]];
}

/** @type {(selector: string, text: string, finish: Finish) => void} */
function type(selector, text, finish) {
  /** @param {Node} matched */
  const steps = (matched) => {
    const element = isFocusable(matched) ? matched : (editingHostOf(matched) ?? matched);
    if (isDisabled(element)) return finish(`"${selector}" is disabled`);
    if (!isFocusable(element) && !native.matches(element, "html, body, label")) {
      return finish(`"${selector}" cannot take focus, so it cannot be typed into`);
    }
    if (focusedElement() !== element) {
      focusElement(element, false);
      if (isTextField(element)) setSelection(element, Infinity, Infinity);
    }
    strike(flatMap([...text.replace(/\r\n?/g, "\n")], strokesToType), finish);
  };
  require("renderer/input/choosing").forgetTyping();
  aimAt(`focus ${selector}`, selector, steps, finish);
}

/** @type {(chord: string, finish: Finish) => void} */
function press(chord, finish) {
  let keys;
  try {
    keys = require("renderer/input/keys").parseChord(chord);
  } catch (error) {
    return finish(/** @type {Error} */ (error).message);
  }
  require("renderer/input/choosing").forgetTyping();
  strike(strokesOf(keys), finish);
}

/** @type {(label: string, point: Point, steps: (target: Node) => void, finish: Finish) => void} */
function atPoint(label, point, steps, finish) {
  const { width, height } = state;
  const [x, y] = point;
  if (!(x >= 0 && x < width && y >= 0 && y < height))
    return finish(`${x},${y} is outside the ${width}x${height} viewport`);
  routeInput(label, point, finish, (hit) => {
    const target = pointerTarget(hit);
    if (target) steps(target);
    else finish(`there is nothing at ${x},${y}`);
  });
}

/** @type {(command: Command, finish: Finish) => void} */
function perform(command, finish) {
  if (command.kind === "click") click(command.selector, finish);
  else if (command.kind === "type") type(command.selector, command.text, finish);
  else if (command.kind === "press") press(command.key, finish);
  else if (command.kind === "mouse") {
    /** @type {Point} */
    const point = [command.x, command.y];
    atPoint(
      `mouse down at ${point}`,
      point,
      (target) => clickAt(`click at ${point}`, target, point, finish, finish),
      finish,
    );
  } else if (command.kind === "wheel") {
    /** @type {Point} */
    const point = [command.x, command.y];
    const steps = (/** @type {Node} */ target) => {
      moveMouse(target, point);
      turnWheel(target, command.deltaY);
      finish();
    };
    atPoint(`wheel at ${point}`, point, steps, finish);
  }
}

/** @type {{ id: number, command: Command }[]} There is one mouse and one keyboard, so commands take turns. */
const queue = [];

function performFirst() {
  const { id, command } = queue[0];
  /** @type {Finish} */
  const finish = (error) => {
    if (error === undefined) native.reply(id);
    else native.refuse(id, error);
    queue.shift();
    if (queue.length > 0) performFirst();
  };
  guarded(() => perform(command, finish), finish);
}

/** @type {(id: number, command: Command) => void} */
function runInputCommand(id, command) {
  if (push(queue, { id, command }) === 1) performFirst();
}

module.exports = { runInputCommand };
