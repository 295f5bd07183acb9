// What an exploration compares at the end of each run: the markup, and the state of form controls that
// the markup does not show. No page code runs while it is taken.

const native = require("renderer/native");
const {
  charCodeAt,
  join,
  map,
  parseJson,
  push,
  stringifyJson,
  toWellFormed,
  uncurry,
} = require("runtime/intrinsics");
const { flatMap } = require("renderer/html/lists");
const { state: page } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

const { imul } = Math;
const numberToString = uncurry(Number.prototype.toString);

/** @param {string} text */
const quoted = (text) => stringifyJson(toWellFormed(text));

/** @type {(element: Node, name: string) => boolean} */
const has = (element, name) => native.getAttribute(element, name) !== null;

/**
 * Sixteen bits of FNV-1a: enough to tell two passwords apart, and too few to stand for one.
 * @param {string} text
 */
function shortHash(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = imul(hash ^ charCodeAt(text, i), 0x01000193);
  return numberToString((hash ^ (hash >>> 16)) & 0xffff, 16);
}

/** @type {(select: Node) => string | undefined} */
function stateOfSelect(select) {
  const {
    optionValue,
    optionsSelectedInMarkup,
    selectedOptionsOf,
  } = require("renderer/html/forms/selectedness");
  const [selected, usual] = [selectedOptionsOf(select).toArray(), optionsSelectedInMarkup(select)];
  let isUsual = selected.length === usual.length;
  for (let i = 0; i < selected.length; i++) isUsual &&= selected[i] === usual[i];
  if (isUsual) return undefined;
  if (selected.length === 0) return "has nothing selected";
  return `= ${join(
    map(selected, (option) => quoted(optionValue(option))),
    ", ",
  )}`;
}

/** @type {(input: Node) => string | undefined} */
function stateOfCheckable(input) {
  const isChecked = native.hasState(input, "checked");
  const checkedness = isChecked ? "checked" : "not checked";
  if (native.hasState(input, "indeterminate")) return `is indeterminate and ${checkedness}`;
  return isChecked === has(input, "checked") ? undefined : `is ${checkedness}`;
}

/** @type {(control: Node) => string | undefined} */
function hiddenStateOf(control) {
  if (native.localName(control) === "select") return stateOfSelect(control);
  if (native.matches(control, "input[type=checkbox i], input[type=radio i]"))
    return stateOfCheckable(control);
  const { isPasswordField, valueInMarkup, valueOf } = require("renderer/html/forms/control-value");
  const value = valueOf(control);
  if (value === valueInMarkup(control)) return undefined;
  return isPasswordField(control) ? `= a password (hash ${shortHash(value)})` : `= ${quoted(value)}`;
}

/** @type {(control: Node) => string} */
function selectorFor(control) {
  const [id, name] = [native.getAttribute(control, "id"), native.getAttribute(control, "name")];
  return `${native.localName(control)}${id ? `#${id}` : name ? `[name=${quoted(name)}]` : ""}`;
}

/**
 * Closed ones too.
 * @type {(tree: Node) => Node[]}
 */
const shadowRootsIn = (tree) =>
  flatMap(native.querySelectorAll(tree, "*"), (element) => {
    const root = native.shadowRoot(element);
    return root === null ? [] : [root, ...shadowRootsIn(root)];
  });

/** @type {(trees: Node[]) => string[]} */
function describeControls(trees) {
  const controls = flatMap(trees, (tree) => native.querySelectorAll(tree, "input, select, textarea"));
  /** @type {Record<string, any>} How many controls each selector has stood for. */
  const counts = { __proto__: null };
  /** @type {string[]} */
  const lines = [];
  for (let i = 0; i < controls.length; i++) {
    if (native.namespace(controls[i]) !== "http://www.w3.org/1999/xhtml") continue;
    const [selector, state] = [selectorFor(controls[i]), hiddenStateOf(controls[i])];
    const place = (counts[selector] = (counts[selector] ?? 0) + 1);
    if (state !== undefined) push(lines, `${selector}${place > 1 ? ` (${place})` : ""} ${state}`);
  }
  return lines;
}

/**
 * The frames that are in this process, each with its markup and its controls.
 * @returns {string[]}
 */
function describeFrames() {
  return flatMap(native.childNavigables(page.navigable), (id, index) => {
    const json = native.callIn(
      native.describeNavigable(id)?.document,
      "renderer/window/snapshot",
      "takeSnapshot",
    );
    if (json === undefined) return [];
    const { dom, controls } = parseJson(json);
    return map([`holds ${dom}`, ...controls], (line) => `frames[${index}] ${line}`);
  });
}

/** As JSON: `{ "dom": string | null, "controls": string[] }`. */
function takeSnapshot() {
  const document = native.mainDocument();
  const root = native.children(document, true)[0];
  const shadowRoots = native.hasShadowRoots() ? shadowRootsIn(document) : [];
  const markup = () =>
    shadowRoots.length > 0
      ? native.serializeWithShadowRoots(document, false, shadowRoots)
      : native.serialize(root, true);
  const dom = root ? quoted(markup()) : "null";
  const lines = [...describeControls([document, ...shadowRoots]), ...describeFrames()];
  return `{"dom":${dom},"controls":[${join(map(lines, quoted), ",")}]}`;
}

module.exports = { takeSnapshot };
