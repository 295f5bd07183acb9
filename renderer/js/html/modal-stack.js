// The modal dialogs that are open. https://html.spec.whatwg.org/multipage/interaction.html#blocked-by-a-modal-dialog

const { flatContains } = require("renderer/dom/flat-tree");
const { filter, includes } = require("renderer/dom/infra");
const { push } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */

/** @type {Node[]} */
let stack = [];

/** @type {() => Node | undefined} */
const topModal = () => stack[stack.length - 1];

module.exports = {
  topModal,
  /** @param {Node} element */
  isBlockedByModal: (element) => stack.length > 0 && !flatContains(topModal(), element),
  /** @param {Node} dialog */
  isModal: (dialog) => includes(stack, dialog),
  /** @param {Node} dialog */
  addModal: (dialog) => void push(stack, dialog),
  /** @param {Node} dialog */
  removeModal: (dialog) => void (stack = filter(stack, (other) => other !== dialog)),
};
