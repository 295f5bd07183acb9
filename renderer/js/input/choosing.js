// Controls that offer a choice: selects, radio groups, sliders and the steps of a number field.

const native = require("renderer/native");
const { fireEvent } = require("runtime/events/dispatch");
const { filter, find, indexOf } = require("renderer/dom/infra");
const { focusElement } = require("renderer/html/focus");
const { isFocusable } = require("renderer/html/focusable");
const { radioGroup } = require("renderer/html/forms/checkedness");
const { controlState, setValue, valueOf } = require("renderer/html/forms/control-value");
const { typeOf } = require("renderer/html/forms/input-types");
const { fireInputAndChange } = require("renderer/html/forms/user-edits");
const { click } = require("renderer/html/synthetic-click");
const { fireBeforeInput } = require("renderer/input/editing");
const { measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @import { Gesture } from "renderer/input/mouse-actions" */

const selectedness = () => require("renderer/html/forms/selectedness");

const FAR = 2 ** 31;
/** The width of a slider's thumb, in pixels. */
const THUMB = 16;

/** @type {Record<string, number | undefined>} How far each key moves along a list. */
const ALONG_LIST = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, End: FAR, Home: -FAR };
/** @type {Record<string, number | undefined>} */
const ALONG_SCALE = { ...ALONG_LIST, ArrowUp: 1, ArrowDown: -1 };

/** What has been typed at a select so far. */
let prefix = "";

function forgetTyping() {
  prefix = "";
}

/** @type {(select: Node, option: Node | undefined) => void} */
function chooseOption(select, option) {
  const selected = selectedness().selectedOptionsOf(select);
  if (!option || (selected.length === 1 && selected.item(0) === option)) return;
  selectedness().selectOnly(select, option);
  fireInputAndChange(select);
}

/** @type {(select: Node, distance: number) => void} */
function moveInSelect(select, distance) {
  const { enabledOptionsOf, optionsOf, selectedOptionsOf } = selectedness();
  const current = selectedOptionsOf(select).item(0);
  const enabled = new Set(enabledOptionsOf(select));
  const options = optionsOf(select).toArray();
  if (distance < 0) options.reverse();
  const ahead = filter(options.slice(indexOf(options, current) + 1), (option) => enabled.has(option));
  chooseOption(select, ahead.at(Math.abs(distance) === FAR ? -1 : 0));
}

/**
 * Goes to the option whose label starts with what was typed. One letter repeated goes round those that start with it.
 * @type {(select: Node, character: string) => void}
 */
function chooseByTyping(select, character) {
  const { enabledOptionsOf, optionLabel, selectedOptionsOf } = selectedness();
  const letter = character.toLowerCase();
  prefix += letter;
  const cycles = prefix.replaceAll(letter, "") === "";
  const options = enabledOptionsOf(select);
  const start = Math.max(0, indexOf(options, selectedOptionsOf(select).item(0)) + Number(cycles));
  const fits = (/** @type {Node} */ option) =>
    optionLabel(option)
      .toLowerCase()
      .startsWith(cycles ? letter : prefix);
  chooseOption(select, find([...options.slice(start), ...options], fits));
}

/** @type {(radio: Node, distance: number) => void} */
function moveInRadioGroup(radio, distance) {
  const group = filter(radioGroup(radio), isFocusable);
  const next = group.at((indexOf(group, radio) + distance) % group.length);
  if (!next || next === radio) return;
  focusElement(next);
  click(next, true);
}

/** @type {(input: Node, type: string, count: number) => void} */
function stepByKey(input, type, count) {
  const value = require("renderer/html/forms/input-numbers").steppedValue(input, type, valueOf(input), count);
  if (value === undefined || (type === "number" && !fireBeforeInput(input, "insertReplacementText", value)))
    return;
  setValue(input, value);
  controlState(input).valueBeforeEdits = undefined;
  fireInputAndChange(input);
}

/** @type {(input: Node, origin: Point) => Gesture} The mouse has gone down on a slider. */
function slide(input, origin) {
  const { least, most } = new (require("renderer/html/forms/input-numbers").Limits)(input, "range");
  const { x = 0, width = 0 } = measure(input) ?? {};
  const [start, length] = [x + THUMB / 2, Math.max(width - THUMB, 1)];
  const first = valueOf(input);
  /** @type {Gesture["move"]} */
  function move(_hit, point) {
    const before = valueOf(input);
    setValue(input, `${least + ((point[0] - start) / length) * (most - least)}`);
    if (valueOf(input) !== before) fireEvent(input, "input", { bubbles: true, composed: true });
  }
  const thumb = start + (length * (+first - least)) / (most - least);
  if (Math.abs(origin[0] - thumb) > THUMB / 2) move(input, origin);
  return {
    move,
    end: () => void (valueOf(input) !== first && fireEvent(input, "change", { bubbles: true })),
  };
}

/**
 * False if the key means nothing to this element.
 * @type {(target: Node, key: string) => boolean}
 */
function chooseByKey(target, key) {
  const distance = ALONG_LIST[key];
  if (distance === undefined) return false;
  const type = native.localName(target) === "input" ? typeOf(target) : native.localName(target);
  const steps =
    type === "number" &&
    (key === "ArrowUp" || key === "ArrowDown") &&
    native.getAttribute(target, "readonly") === null;
  if (type === "select") moveInSelect(target, distance);
  else if (type === "radio" && key.startsWith("Arrow")) moveInRadioGroup(target, distance);
  else if (type === "range" || steps) stepByKey(target, type, ALONG_SCALE[key] ?? 0);
  else return false;
  return true;
}

module.exports = { chooseByKey, chooseByTyping, chooseOption, forgetTyping, slide };
