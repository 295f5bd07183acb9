// https://html.spec.whatwg.org/multipage/tables.html

const native = require("renderer/native");
const { domException, requireArguments } = require("runtime/webidl");
const { filter, find, includes, indexOf } = require("renderer/dom/infra");
const { append, preInsert, remove } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { nextSibling } = require("renderer/dom/traversal");
const { collectionOf } = require("renderer/html/cached-collections");
const { HTMLElement } = require("renderer/html/html-element");
const { flatMap } = require("renderer/html/lists");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node, ...names: string[]) => boolean} */
const isOneOf = (node, ...names) => isHtmlElement(node) && includes(names, native.localName(node));

/** @type {(parent: Node, ...names: string[]) => Node[]} */
const childrenNamed = (parent, ...names) =>
  filter(native.children(parent, true), (child) => isOneOf(child, ...names));

/** @type {(relative: Node, name: string) => Node} */
const createBeside = (relative, name) =>
  native.createElement(native.documentOf(relative), HTML_NS, null, name);

/** @param {Node} section */
const rowsOfSection = (section) => childrenNamed(section, "tr");
/** @param {Node} row */
const cellsOf = (row) => childrenNamed(row, "td", "th");
/** @param {Node} table */
const bodiesOf = (table) => childrenNamed(table, "tbody");

/** @param {Node} table */
const rowsOfTable = (table) =>
  flatMap(
    [
      ...childrenNamed(table, "thead"),
      ...childrenNamed(table, "tbody", "tr"),
      ...childrenNamed(table, "tfoot"),
    ],
    (child) => (isOneOf(child, "tr") ? [child] : rowsOfSection(child)),
  );

/** @type {(index: number, largest: number) => void} */
function checkIndex(index, largest) {
  if (index >= -1 && index <= largest) return;
  throw domException(
    "IndexSizeError",
    `The index provided (${index}) is outside the range [-1, ${largest}].`,
  );
}

/**
 * Inserts a new row or cell before `items[index]`, or else at the end of `lastParent()`.
 * @type {(items: Node[], index: number, element: Node, lastParent: () => Node) => Node}
 */
function insertAt(items, index, element, lastParent) {
  checkIndex(index, items.length);
  const next = items[index];
  if (next) preInsert(native.parent(next), element, next);
  else append(lastParent(), element);
  return element;
}

/** @type {(items: Node[], index: number) => void} */
function deleteAt(items, index) {
  checkIndex(index, items.length - 1);
  if (items.length > 0) remove(items.at(index));
}

/** @typedef {"caption" | "thead" | "tfoot"} Part */

/** @type {(table: Node, name: Part) => Node | null} */
const partOf = (table, name) => childrenNamed(table, name)[0] ?? null;

/** @type {(table: Node, name: Part, part: Node | null) => Node | null} */
function setPart(table, name, part) {
  if (part !== null && !isOneOf(part, name))
    throw domException("HierarchyRequestError", `Not a <${name}> element.`);
  const old = partOf(table, name);
  if (old) remove(old);
  if (part === null) return null;
  let next = null;
  if (name === "caption") next = native.children(table, false)[0];
  if (name === "thead")
    next = find(native.children(table, true), (child) => !isOneOf(child, "caption", "colgroup"));
  preInsert(table, part, next ?? null);
  return part;
}

/** @type {(table: Node, name: Part) => Node} */
const createPart = (table, name) => partOf(table, name) ?? setPart(table, name, createBeside(table, name));

/** @param {Node} table */
function createBody(table) {
  const last = bodiesOf(table).at(-1);
  const body = createBeside(table, "tbody");
  preInsert(table, body, last ? nextSibling(last) : null);
  return body;
}

class HTMLTableElement extends HTMLElement {
  get caption() {
    return partOf(this, "caption");
  }
  set caption(value) {
    setPart(this, "caption", value ?? null);
  }
  createCaption() {
    return createPart(this, "caption");
  }
  deleteCaption() {
    setPart(this, "caption", null);
  }

  get tHead() {
    return partOf(this, "thead");
  }
  set tHead(value) {
    setPart(this, "thead", value ?? null);
  }
  createTHead() {
    return createPart(this, "thead");
  }
  deleteTHead() {
    setPart(this, "thead", null);
  }

  get tFoot() {
    return partOf(this, "tfoot");
  }
  set tFoot(value) {
    setPart(this, "tfoot", value ?? null);
  }
  createTFoot() {
    return createPart(this, "tfoot");
  }
  deleteTFoot() {
    setPart(this, "tfoot", null);
  }

  get tBodies() {
    return collectionOf(this, "tBodies", bodiesOf);
  }
  createTBody() {
    return createBody(this);
  }

  get rows() {
    return collectionOf(this, "rows", rowsOfTable);
  }

  insertRow(index = -1) {
    const rows = rowsOfTable(this);
    const lastParent = () =>
      rows.length ? native.parent(rows.at(-1)) : (bodiesOf(this).at(-1) ?? createBody(this));
    return insertAt(rows, index | 0, createBeside(this, "tr"), lastParent);
  }

  /** @param {number} index */
  deleteRow(index) {
    requireArguments(arguments.length, 1, "HTMLTableElement.deleteRow");
    deleteAt(rowsOfTable(this), index | 0);
  }
}

class HTMLTableSectionElement extends HTMLElement {
  get rows() {
    return collectionOf(this, "rows", rowsOfSection);
  }

  insertRow(index = -1) {
    return insertAt(index === -1 ? [] : rowsOfSection(this), index | 0, createBeside(this, "tr"), () => this);
  }

  /** @param {number} index */
  deleteRow(index) {
    requireArguments(arguments.length, 1, "HTMLTableSectionElement.deleteRow");
    deleteAt(rowsOfSection(this), index | 0);
  }
}

class HTMLTableRowElement extends HTMLElement {
  get rowIndex() {
    let table = native.parent(this);
    if (isOneOf(table, "thead", "tbody", "tfoot")) table = native.parent(table);
    return isOneOf(table, "table") ? indexOf(rowsOfTable(table), this) : -1;
  }

  get sectionRowIndex() {
    const section = native.parent(this);
    if (isOneOf(section, "table")) return indexOf(rowsOfTable(section), this);
    return isOneOf(section, "thead", "tbody", "tfoot") ? indexOf(rowsOfSection(section), this) : -1;
  }

  get cells() {
    return collectionOf(this, "cells", cellsOf);
  }

  insertCell(index = -1) {
    return insertAt(cellsOf(this), index | 0, createBeside(this, "td"), () => this);
  }

  /** @param {number} index */
  deleteCell(index) {
    requireArguments(arguments.length, 1, "HTMLTableRowElement.deleteCell");
    deleteAt(cellsOf(this), index | 0);
  }
}

class HTMLTableCellElement extends HTMLElement {
  get cellIndex() {
    const row = native.parent(this);
    return isOneOf(row, "tr") ? indexOf(cellsOf(row), this) : -1;
  }
}

module.exports = {
  HTMLTableCellElement: defineElement(
    HTMLTableCellElement,
    "colSpan:positive(1) rowSpan:unsigned(1) headers abbr scope:enum(|row|col|rowgroup|colgroup) align vAlign width height bgColor",
  ),
  HTMLTableElement: defineElement(HTMLTableElement, "align border width bgColor cellPadding cellSpacing"),
  HTMLTableRowElement: defineElement(HTMLTableRowElement, "align vAlign bgColor"),
  HTMLTableSectionElement: defineElement(HTMLTableSectionElement, "align vAlign"),
};
