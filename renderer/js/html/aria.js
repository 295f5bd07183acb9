// `element.role`, `element.ariaLabel` and related APIs. https://w3c.github.io/aria/#ARIAMixin

const { join, map, split, toLowerCase } = require("runtime/intrinsics");
const { addLazyMembers } = require("renderer/dom/registry");

const STATES = split(
  "Atomic AutoComplete BrailleLabel BrailleRoleDescription Busy Checked ColCount ColIndex ColIndexText " +
    "ColSpan Current Description Disabled Expanded HasPopup Hidden Invalid KeyShortcuts Label Level Live " +
    "Modal MultiLine MultiSelectable Orientation Placeholder PosInSet Pressed ReadOnly Relevant Required " +
    "RoleDescription RowCount RowIndex RowIndexText RowSpan Selected SetSize Sort ValueMax ValueMin " +
    "ValueNow ValueText",
  " ",
);

const ARIA_MEMBERS = ["role", ...map(STATES, (state) => `aria${state}`)];

/** @type {object | undefined} */
let members;

function makeMembers() {
  const prototype = {};
  const states = map(STATES, (state) => `aria${state}=aria-${toLowerCase(state)}:nullable`);
  require("renderer/html/reflect").reflect({ prototype }, `role:nullable ${join(states, " ")}`);
  return prototype;
}

/** @param {object} prototype */
function addAriaMembers(prototype) {
  addLazyMembers(prototype, ARIA_MEMBERS, () => (members ??= makeMembers()));
}

module.exports = { ARIA_MEMBERS, addAriaMembers };
