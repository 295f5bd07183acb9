// `form.username`, `form[0]`, `select[0]` and `document.signup`.
//
// A node's object cannot intercept unknown keys, so an accessor is put in place for each name as it
// appears. It looks its element up afresh each time, and acts as absent when there is none any more.

const { getAttribute, nodeType, root } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { defineProperty, getPrototypeOf, hasOwn } = require("runtime/intrinsics");
const { BY_NAME } = require("renderer/dom/lists/groups");
const { descendantsOf } = require("renderer/html/cached-collections");
const { controlsOf, formOwner } = require("renderer/html/forms/association");
const { listedElements } = require("renderer/html/forms/listed-elements");

/** @import { Node } from "renderer/native" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */

const { get: getInherited, set: setInherited } = Reflect;
const SPARE_INDEXES = /** @type {any} */ (privateSymbol("spare indexes"));

/** @type {(owner: Node, name: string | null, lookUp: (owner: Node, name: string) => unknown) => void} */
function exposeName(owner, name, lookUp) {
  if (!name || hasOwn(owner, name)) return;
  defineProperty(owner, name, {
    get: () => lookUp(owner, name) ?? getInherited(getPrototypeOf(owner), name, owner),
    set(value) {
      const prototype = getPrototypeOf(owner);
      if (name in prototype) setInherited(prototype, name, value, owner);
      else if (!lookUp(owner, name)) defineProperty(owner, name, { value, writable: true, enumerable: true });
    },
    configurable: true,
  });
}

/**
 * Call it for each item that `owner` gains. Counting the items is slow, so it defines twice as many indices as there are items.
 * @type {(owner: Node, itemsOf: (owner: Node) => Sequence) => void}
 */
function exposeIndexes(owner, itemsOf) {
  if (owner[SPARE_INDEXES]-- > 0) return;
  const count = (owner[SPARE_INDEXES] = itemsOf(owner).length);
  const prototype = getPrototypeOf(owner);
  for (let index = 2 * count - 1; index >= 0 && !hasOwn(prototype, index); index--) {
    defineProperty(prototype, index, {
      get() {
        return itemsOf(this).item(index);
      },
      configurable: true,
    });
  }
}

/** @type {(form: Node, name: string) => unknown} */
const controlNamed = (form, name) =>
  require("renderer/html/forms/form-collections").controlsNamed(form, name);

/** @type {(control: Node, form?: Node | null) => void} */
function exposeControl(control, form = formOwner(control)) {
  if (!form) return;
  exposeName(form, getAttribute(control, "name"), controlNamed);
  exposeName(form, getAttribute(control, "id"), controlNamed);
  exposeIndexes(form, listedElements);
}

const NAMED_ON_DOCUMENT = { selectors: "form, img" };

/** @type {(document: Node, name: string) => Node | undefined} */
const elementNamed = (document, name) =>
  descendantsOf(document, NAMED_ON_DOCUMENT).group(BY_NAME, name).item(0);

/** @param {Node} element A form or an image. */
function exposeOnDocument(element) {
  const top = root(element);
  if (nodeType(top) === 9) exposeName(top, getAttribute(element, "name"), elementNamed);
}

/** @param {Node} form */
function exposeForm(form) {
  for (const control of controlsOf(form)) exposeControl(control, form);
  exposeOnDocument(form);
}

module.exports = { exposeControl, exposeForm, exposeIndexes, exposeOnDocument };
