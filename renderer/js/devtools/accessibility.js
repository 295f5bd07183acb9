// https://chromedevtools.github.io/devtools-protocol/tot/Accessibility/: finding elements by role and name, for
// Puppeteer's `::-p-aria()`. There is no tree to take a snapshot of.

const native = require("renderer/native");
const { idOf, nodeFor } = require("renderer/devtools/nodes");
const { findLabels } = require("renderer/html/forms/label");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */

const { getAttribute, matches } = native;
const ELEMENT = 1;
const TEXT = 3;

const SECTIONING = ":is(article, aside, main, nav, section)";
/** @param {string} types */
const inputs = (types) => types.replace(/\w+/g, "input[type=$& i]");
const BUTTON_INPUTS = inputs("button, submit, reset");

/** https://w3c.github.io/html-aam/#html-element-role-mappings, in Chromium's spelling. The first match counts. */
const ROLES = Object.entries({
  none: 'img[alt=""]',
  link: ":is(a, area)[href]",
  button: `button, ${BUTTON_INPUTS}, ${inputs("image, file")}`,
  checkbox: inputs("checkbox"),
  radio: inputs("radio"),
  slider: inputs("range"),
  spinbutton: inputs("number"),
  listbox: 'select[multiple], select[size]:not([size="1"])',
  combobox: "select, input[list]",
  searchbox: inputs("search"),
  textbox: "input, textarea",
  option: "option",
  heading: "h1, h2, h3, h4, h5, h6",
  image: "img, svg",
  list: "ul, ol, menu",
  listitem: "li",
  table: "table",
  row: "tr",
  rowheader: "th[scope=row i]",
  columnheader: "th",
  cell: "td",
  group: "fieldset, details, optgroup",
  progressbar: "progress",
  status: "output",
  separator: "hr",
  paragraph: "p",
  navigation: "nav",
  complementary: "aside",
  banner: `header:not(${SECTIONING} *)`,
  contentinfo: `footer:not(${SECTIONING} *)`,
  region: "section:is([aria-label], [aria-labelledby])",
  article: "article",
  dialog: "dialog",
  figure: "figure",
  form: "form",
  main: "main",
});

const NAMED_BY_CONTENT =
  /^(button|cell|checkbox|(column|row)header|gridcell|heading|link|menuitem\w*|option|radio|switch|tab|tooltip|treeitem)$/;

/** @param {Node} element */
function roleOf(element) {
  const given = getAttribute(element, "role")?.trim().split(/\s+/)[0].toLowerCase();
  if (given) return given === "img" ? "image" : given === "presentation" ? "none" : given;
  return ROLES.find((entry) => matches(element, entry[1]))?.[0] ?? "generic";
}

/** @param {Node} element */
const hidesSubtree = (element) =>
  matches(element, "[aria-hidden=true i], [inert]") ||
  (!matches(element, "option, optgroup") && computedValue(element, "display") === "none");

/** @type {(node: Node, named: Node) => string} */
function textOfChild(node, named) {
  if (native.nodeType(node) === TEXT) return native.data(node);
  if (native.nodeType(node) !== ELEMENT || node === named || hidesSubtree(node)) return "";
  const text = ownName(node) || contentOf(node, named);
  return computedValue(node, "display") === "inline" && !matches(node, "br") ? text : ` ${text} `;
}

/** @type {(element: Node, named: Node) => string} */
const contentOf = (element, named) =>
  native
    .flatChildren(element)
    .map((child) => textOfChild(child, named))
    .join("");

/** @param {Node} element */
function ownName(element) {
  const label = getAttribute(element, "aria-label")?.trim();
  if (label || !matches(element, "img, area, input")) return label;
  if (!matches(element, BUTTON_INPUTS)) return getAttribute(element, "alt");
  const usual = matches(element, inputs("submit"))
    ? "Submit"
    : matches(element, inputs("reset"))
      ? "Reset"
      : "";
  return getAttribute(element, "value") ?? usual;
}

/** @param {Node} element */
function labelsOf(element) {
  const ids = getAttribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
  const referred = ids.flatMap((id) => native.elementById(native.root(element), id) ?? []);
  if (referred.length > 0 || getAttribute(element, "aria-label")) return referred;
  const captions = "fieldset > legend, table > caption, svg > title";
  return [
    ...findLabels(element),
    ...native.children(element, true).filter((child) => matches(child, captions)),
  ];
}

/**
 * https://w3c.github.io/accname/#computation-steps, without generated content or the values of embedded controls.
 * @type {(element: Node, role: string) => string}
 */
function nameOf(element, role) {
  const candidates = [
    labelsOf(element)
      .map((label) => ownName(label) || contentOf(label, element))
      .join(" "),
    ownName(element),
    NAMED_BY_CONTENT.test(role) ? contentOf(element, element) : "",
    getAttribute(element, "title"),
    getAttribute(element, "placeholder"),
  ];
  return candidates.map((text) => text?.replace(/[ \t\n\r]+/g, " ").trim()).find(Boolean) ?? "";
}

/** @param {{ objectId?: string, backendNodeId?: number, accessibleName?: string, role?: string }} params */
function queryAXTree(params) {
  const nodes = [];
  for (const waiting = [nodeFor(params)]; waiting.length > 0;) {
    const node = waiting.pop();
    const isElement = native.nodeType(node) === ELEMENT;
    if (isElement && hidesSubtree(node)) continue;
    for (const child of native.flatChildren(node).reverse()) waiting.push(child);
    if (!isElement) continue;
    const role = roleOf(node);
    if (role === "none" || role !== (params.role ?? role)) continue;
    const name = nameOf(node, role);
    if (name !== (params.accessibleName ?? name) || computedValue(node, "visibility") === "hidden") continue;
    nodes.push({
      nodeId: `${idOf(node)}`,
      backendDOMNodeId: idOf(node),
      ignored: false,
      role: { type: "role", value: role },
      name: { type: "computedString", value: name },
    });
  }
  return { nodes };
}

module.exports = { queryAXTree };
