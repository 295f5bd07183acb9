// What is painted above the page: open popovers and modal dialogs. https://drafts.csswg.org/css-position-4/#top-layer

const { setTopLayer } = require("renderer/native");

/** @import { Node } from "renderer/native" */

/** @type {Node[]} In the order in which they were opened. */
const popovers = [];
let added = 0;

/** @type {(element: Node, role: "popover" | "modal") => void} */
function addToTopLayer(element, role) {
  if (role === "popover") popovers.push(element);
  setTopLayer(element, role, ++added);
}

/** @param {Node} element */
function removeFromTopLayer(element) {
  if (popovers.includes(element)) popovers.splice(popovers.indexOf(element), 1);
  setTopLayer(element);
}

module.exports = { addToTopLayer, popovers, removeFromTopLayer };
