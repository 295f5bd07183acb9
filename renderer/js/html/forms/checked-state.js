// The state behind a checkbox's or radio button's checkedness, and an option's selectedness.

const { hasState, setState } = require("renderer/native");
const { tellListsOfAttribute } = require("renderer/dom/lists/changes");
const { thoseThat } = require("renderer/dom/lists/groups");

/** @import { Node } from "renderer/native" */

/** @param {Node} element */
const isChecked = (element) => hasState(element, "checked");

/** @type {(element: Node, checked: boolean) => void} */
function setCheckedState(element, checked) {
  setState(element, "checked", checked);
  tellListsOfAttribute(element, "checked");
}

/** The state follows one of these attributes until it is first set. */
const CHECKED = thoseThat(["checked", "selected"], isChecked);

module.exports = { CHECKED, isChecked, setCheckedState };
