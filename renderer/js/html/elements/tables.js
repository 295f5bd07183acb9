// https://html.spec.whatwg.org/multipage/tables.html

const native = require("renderer/native");
const { domException, requireArguments } = require("runtime/webidl");
const { find, includes, map } = require("renderer/dom/infra");
const { Concatenation } = require("renderer/dom/lists/concatenation");
const { ChildList, DescendantList } = require("renderer/dom/lists/live-list");
const { append, preInsert, remove } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { nextSibling } = require("renderer/dom/traversal");
const { cached, collectionOf } = require("renderer/html/cached-collections");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */
/** @import { Items } from "renderer/dom/collections" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */

/** @type {(node: Node, ...names: string[]) => boolean} */
const isOneOf = (node, ...names) => isHtmlElement(node) && includes(names, native.localName(node));

/** @type {(parent: Node, ...names: string[]) => Sequence} */
const childrenNamed = (parent, ...names) =>
  cached(parent, `> ${names[0]}`, () => new ChildList(parent, (child) => isOneOf(child, ...names))).nodes();

/** @type {(relative: Node, name: string) => Node} */
const createBeside = (relative, name) =>
  native.createElement(native.documentOf(relative), HTML_NS, null, name);

/** @param {Node} section */
const rowsOfSection = (section) => childrenNamed(section, "tr");
/** @param {Node} row */
const cellsOf = (row) => childrenNamed(row, "td", "th");
/** @param {Node} table */
const bodiesOf = (table) => childrenNamed(table, "tbody");

/** @param {Node} row */
function tableOf(row) {
  const parent = native.parent(row);
  const table = isOneOf(parent, "thead", "tbody", "tfoot") ? native.parent(parent) : parent;
  return isOneOf(table, "table") ? table : null;
}

/** The rows of heads come first and those of feet last, wherever they stand. */
const ROW_SELECTORS = ["thead > tr", "table > tr, tbody > tr", "tfoot > tr"];

/** @param {Node} table */
function createRowLists(table) {
  /** @param {Node} row */
  const keeps = (row) => isHtmlElement(row) && tableOf(row) === table;
  return map(ROW_SELECTORS, (selectors) => new DescendantList(table, { selectors, keeps }));
}

/** @param {Node} table */
function rowsOfTable(table) {
  /** @type {DescendantList[]} */
  const lists = cached(table, "row lists", () => createRowLists(table));
  return new Concatenation(map(lists, (list) => list.nodes()));
}

/** @type {(index: number, largest: number) => void} */
function checkIndex(index, largest) {
  if (index >= -1 && index <= largest) return;
  throw domException(
    "IndexSizeError",
    `The index provided (${index}) is outside the range [-1, ${largest}].`,
  );
}

/**
 * Inserts a new row or cell before the one at `index`, or else at the end of `lastParent()`.
 * @type {(items: Items, index: number, element: Node, lastParent: () => Node) => Node}
 */
function insertAt(items, index, element, lastParent) {
  checkIndex(index, items.length);
  const next = items.item(index);
  if (next) preInsert(native.parent(next), element, next);
  else append(lastParent(), element);
  return element;
}

/** @type {(items: Items, index: number) => void} */
function deleteAt(items, index) {
  checkIndex(index, items.length - 1);
  if (items.length > 0) remove(items.item(index === -1 ? items.length - 1 : index));
}

/** @typedef {"caption" | "thead" | "tfoot"} Part */

/** @type {(table: Node, name: Part) => Node | null} */
const partOf = (table, name) => childrenNamed(table, name).item(0) ?? null;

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
  const last = bodiesOf(table).last();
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
      rows.length ? native.parent(rows.item(rows.length - 1)) : (bodiesOf(this).last() ?? createBody(this));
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
    return insertAt(rowsOfSection(this), index | 0, createBeside(this, "tr"), () => this);
  }

  /** @param {number} index */
  deleteRow(index) {
    requireArguments(arguments.length, 1, "HTMLTableSectionElement.deleteRow");
    deleteAt(rowsOfSection(this), index | 0);
  }
}

class HTMLTableRowElement extends HTMLElement {
  get rowIndex() {
    const table = tableOf(this);
    return table ? rowsOfTable(table).indexOf(this) : -1;
  }

  get sectionRowIndex() {
    const section = native.parent(this);
    if (isOneOf(section, "table")) return rowsOfTable(section).indexOf(this);
    return isOneOf(section, "thead", "tbody", "tfoot") ? rowsOfSection(section).indexOf(this) : -1;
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
    return isOneOf(row, "tr") ? cellsOf(row).indexOf(this) : -1;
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
