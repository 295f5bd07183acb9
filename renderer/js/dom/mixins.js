// The members that several kinds of node share. https://dom.spec.whatwg.org/#interface-parentnode

const native = require("renderer/native");
const { create, defineProperty } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineMembers, requireArguments } = require("runtime/webidl");
const { failure, typeOfReceiver } = require("renderer/dom/errors");
const { includes, positionOf } = require("renderer/dom/infra");
const { ensureValidity, preInsert, remove, replace, replaceAll } = require("renderer/dom/mutation");
const { defineNativeGetters } = require("renderer/dom/node");
const { TEXT } = require("renderer/dom/node-types");
const { firstChild, nextSibling, previousSibling } = require("renderer/dom/traversal");
const { asOneChange, customElementHooks } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

const CHILDREN = privateSymbol("children");

/** @type {typeof import("renderer/dom/collections") | undefined} */
let collections;

/**
 * https://dom.spec.whatwg.org/#converting-nodes-into-a-node
 * @type {(owner: Node, values: any[], where: string) => Node}
 */
function convertNodes(owner, values, where) {
  const document = native.documentOf(owner);
  for (let i = 0; i < values.length; i++) {
    if (!native.isNode(values[i])) values[i] = native.createCharacterData(document, TEXT, `${values[i]}`);
  }
  if (values.length === 1) return values[0];
  const fragment = native.createFragment(document);
  for (let i = 0; i < values.length; i++) preInsert(fragment, values[i], null, where);
  return fragment;
}

/**
 * Apart from `append`, so that pages with no custom elements make no closure in so busy a method.
 * @type {(parent: Node, values: unknown[], where: string) => void}
 */
const appendAsOneChange = (parent, values, where) =>
  asOneChange(() => preInsert(parent, convertNodes(parent, values, where), null, where));

/** @type {(node: Node, step: (node: Node) => Node | null, nodes: unknown[]) => Node | null} */
function siblingNotAmong(node, step, nodes) {
  do node = step(node);
  while (node !== null && includes(nodes, node));
  return node;
}

/**
 * Runs a native selector function, and names the method in its SyntaxError.
 * @type {<T>(query: (node: Node, selectors: string) => T, node: Node, selectors: string, where: string) => T}
 */
function select(query, node, selectors, where) {
  try {
    const hasDir = positionOf(selectors, ":dir(") >= 0;
    return query(node, hasDir ? require("renderer/dom/dir-selector").rewriteDir(selectors, node) : selectors);
  } catch (error) {
    if (/** @type {any} */ (error)?.name !== "SyntaxError") throw error;
    const message =
      selectors === "" ? "The provided selector is empty." : `'${selectors}' is not a valid selector.`;
    throw failure(where, "SyntaxError", message);
  }
}

/** @type {(selectors: string) => Pick<typeof native, "querySelector" | "querySelectorAll">} */
const finderFor = (selectors) =>
  positionOf(selectors, "#") < 0 ? native : require("renderer/dom/id-selector");

/** @type {(name: string) => ThisType<Node> & object} */
function parentNode(name) {
  const QUERY = `${name}.querySelector`;
  const QUERY_ALL = `${name}.querySelectorAll`;
  const APPEND = `${name}.append`;
  return {
    get children() {
      typeOfReceiver(this);
      collections ??= require("renderer/dom/collections");
      return (this[CHILDREN] ??= collections.childCollection(this));
    },

    get childElementCount() {
      return require("renderer/dom/lists/children").childElementsOf(this).length;
    },

    /** @param {unknown[]} nodes */
    prepend(...nodes) {
      const where = `${name}.prepend`;
      asOneChange(() => preInsert(this, convertNodes(this, nodes, where), firstChild(this), where));
    },

    /** @param {unknown[]} nodes */
    append(...nodes) {
      if (customElementHooks.reactions === null)
        preInsert(this, convertNodes(this, nodes, APPEND), null, APPEND);
      else appendAsOneChange(this, nodes, APPEND);
    },

    /** @param {unknown[]} nodes */
    replaceChildren(...nodes) {
      const where = `${name}.replaceChildren`;
      asOneChange(() => {
        const node = convertNodes(this, nodes, where);
        ensureValidity(this, node, null, false, where);
        replaceAll(this, node);
      });
    },

    /** @param {unknown} selectors */
    querySelector(selectors) {
      if (selectors === undefined) requireArguments(arguments.length, 1, QUERY);
      const text = `${selectors}`;
      return select(finderFor(text).querySelector, this, text, QUERY);
    },

    /** @param {unknown} selectors */
    querySelectorAll(selectors) {
      if (selectors === undefined) requireArguments(arguments.length, 1, QUERY_ALL);
      collections ??= require("renderer/dom/collections");
      const text = `${selectors}`;
      return collections.staticNodeList(select(finderFor(text).querySelectorAll, this, text, QUERY_ALL));
    },
  };
}

/** @type {(name: string) => ThisType<Node> & object} */
const childNode = (name) => ({
  /** @param {unknown[]} nodes */
  before(...nodes) {
    const parent = native.parent(this);
    if (parent === null) return;
    const where = `${name}.before`;
    const previous = siblingNotAmong(this, previousSibling, nodes);
    asOneChange(() => {
      const node = convertNodes(this, nodes, where);
      preInsert(parent, node, previous === null ? firstChild(parent) : nextSibling(previous), where);
    });
  },

  /** @param {unknown[]} nodes */
  after(...nodes) {
    const parent = native.parent(this);
    if (parent === null) return;
    const where = `${name}.after`;
    const next = siblingNotAmong(this, nextSibling, nodes);
    asOneChange(() => preInsert(parent, convertNodes(this, nodes, where), next, where));
  },

  /** @param {unknown[]} nodes */
  replaceWith(...nodes) {
    const parent = native.parent(this);
    if (parent === null) return;
    const where = `${name}.replaceWith`;
    const next = siblingNotAmong(this, nextSibling, nodes);
    asOneChange(() => {
      const node = convertNodes(this, nodes, where);
      if (native.parent(this) === parent) replace(parent, node, this, where);
      else preInsert(parent, node, next, where);
    });
  },

  remove() {
    remove(this);
  },
});

/** @type {(name: string) => ThisType<Node> & object} */
const nonElementParentNode = (name) => ({
  /** @param {unknown} id */
  getElementById(id) {
    if (id === undefined) requireArguments(arguments.length, 1, `${name}.getElementById`);
    return native.elementById(this, `${id}`);
  },
});

/**
 * Document and Element both declare these.
 * @type {(name: string) => ThisType<Node> & object}
 */
const elementLookups = (name) => ({
  /** @param {unknown} qualifiedName */
  getElementsByTagName(qualifiedName) {
    requireArguments(arguments.length, 1, `${name}.getElementsByTagName`);
    return require("renderer/dom/element-lookups").byTagName(this, `${qualifiedName}`);
  },

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  getElementsByTagNameNS(namespace, localName) {
    requireArguments(arguments.length, 2, `${name}.getElementsByTagNameNS`);
    return require("renderer/dom/element-lookups").byNamespace(this, `${namespace ?? ""}`, `${localName}`);
  },

  /** @param {unknown} classNames */
  getElementsByClassName(classNames) {
    requireArguments(arguments.length, 1, `${name}.getElementsByClassName`);
    return require("renderer/dom/element-lookups").byClassNames(this, `${classNames}`);
  },
});

/**
 * Hides members from `with`, so that `onclick="remove()"` still calls the page's own function.
 * @type {(prototype: any, names: string[]) => void}
 */
function addUnscopables(prototype, names) {
  const unscopables = prototype[Symbol.unscopables] ?? create(null);
  for (let i = 0; i < names.length; i++) unscopables[names[i]] = true;
  defineProperty(prototype, Symbol.unscopables, { value: unscopables, configurable: true });
}

/** @param {Function} constructor */
function includeParentNode({ name, prototype }) {
  defineMembers(prototype, parentNode(name));
  defineNativeGetters(prototype, ["firstElementChild", "lastElementChild"]);
  addUnscopables(prototype, ["append", "prepend", "replaceChildren"]);
}

/** @param {Function} constructor */
function includeChildNode({ name, prototype }) {
  defineMembers(prototype, childNode(name));
  if (name !== "DocumentType")
    defineNativeGetters(prototype, ["previousElementSibling", "nextElementSibling"]);
  addUnscopables(prototype, ["after", "before", "remove", "replaceWith"]);
}

/** @type {(constructor: Function) => void} */
const includeNonElementParentNode = ({ name, prototype }) =>
  defineMembers(prototype, nonElementParentNode(name));

/** @type {(constructor: Function) => void} */
const includeElementLookups = ({ name, prototype }) => defineMembers(prototype, elementLookups(name));

module.exports = {
  includeChildNode,
  includeElementLookups,
  includeNonElementParentNode,
  includeParentNode,
  select,
};
