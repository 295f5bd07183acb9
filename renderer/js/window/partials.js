// The members that the window, loading, CSSOM and CSSOM View add to the DOM's interfaces.

const { addLazyMembers, addMembers, extendInterface } = require("renderer/dom/registry");

const animatable = () => require("renderer/animation/animatable");

/** @param {object} prototype */
function extendDocument(prototype) {
  addMembers(prototype, require("renderer/window/document-members").documentMembers);
  addLazyMembers(prototype, ["open", "write", "writeln", "close"], () => {
    return require("renderer/loading/dynamic-markup").documentMembers;
  });
  addLazyMembers(prototype, ["elementFromPoint", "elementsFromPoint", "scrollingElement"], () => {
    return require("renderer/rendering/element-boxes").documentMembers;
  });
  addLazyMembers(prototype, ["getAnimations", "timeline"], () => animatable().documentMembers);
  addLazyMembers(prototype, ["fonts"], () => require("renderer/fonts/font-face-set").documentMembers);
  addLazyMembers(prototype, ["caretPositionFromPoint", "caretRangeFromPoint"], () => {
    return require("renderer/editing/caret-position").documentMembers;
  });
  addLazyMembers(prototype, ["execCommand", "queryCommandSupported"], () => {
    return require("renderer/editing/commands").documentMembers;
  });
  addLazyMembers(prototype, ["createExpression", "createNSResolver", "evaluate"], () => {
    return require("renderer/dom/xpath/evaluator").documentMembers;
  });
  addStyleSheets(prototype);
}

/** @param {object} prototype */
function addStyleSheets(prototype) {
  addLazyMembers(prototype, ["styleSheets"], () => require("renderer/css/style-sheet").documentMembers);
  addLazyMembers(prototype, ["adoptedStyleSheets"], () => {
    return require("renderer/css/adopted-sheets").documentOrShadowRootMembers;
  });
}

/** @param {object} prototype */
function extendShadowRoot(prototype) {
  addLazyMembers(prototype, ["elementFromPoint", "elementsFromPoint"], () => {
    return require("renderer/rendering/element-boxes").documentMembers;
  });
  addStyleSheets(prototype);
}

/** @param {object} prototype */
function extendElement(prototype) {
  addLazyMembers(prototype, ["animate", "getAnimations"], () => animatable().elementMembers);
  const boxMembers =
    "getBoundingClientRect getClientRects checkVisibility clientLeft clientTop clientWidth clientHeight";
  const scrollMembers =
    "scrollLeft scrollTop scrollWidth scrollHeight scroll scrollTo scrollBy scrollIntoView scrollIntoViewIfNeeded";
  addLazyMembers(
    prototype,
    boxMembers.split(" "),
    () => require("renderer/rendering/element-boxes").elementMembers,
  );
  addLazyMembers(
    prototype,
    scrollMembers.split(" "),
    () => require("renderer/rendering/scrolling").elementMembers,
  );
}

/**
 * For HTML, SVG and MathML elements.
 * @param {object} prototype
 */
function addInlineStyle(prototype) {
  addLazyMembers(prototype, ["style"], () => require("renderer/css/inline-style").elementMembers);
}

/** @param {object} prototype */
function extendHtmlElement(prototype) {
  addLazyMembers(prototype, ["popover", "showPopover", "hidePopover", "togglePopover"], () => {
    return require("renderer/html/popover").htmlElementMembers;
  });
  addInlineStyle(prototype);
  addLazyMembers(
    prototype,
    ["offsetParent", "offsetLeft", "offsetTop", "offsetWidth", "offsetHeight"],
    () => {
      return require("renderer/rendering/element-boxes").htmlElementMembers;
    },
  );
}

/** @param {object} prototype That of buttons, or of inputs. */
function extendPopoverInvoker(prototype) {
  addLazyMembers(prototype, ["popoverTargetElement", "popoverTargetAction"], () => {
    return require("renderer/html/popover").invokerMembers;
  });
}

/** @param {object} prototype */
function extendRange(prototype) {
  addLazyMembers(prototype, ["getBoundingClientRect", "getClientRects"], () => {
    return require("renderer/rendering/range-boxes").rangeMembers;
  });
}

function installPartials() {
  extendInterface("Range", extendRange);
  extendInterface("ShadowRoot", (prototype) =>
    addLazyMembers(prototype, ["getAnimations"], () => animatable().documentMembers),
  );
  extendInterface("Document", extendDocument);
  extendInterface("Element", extendElement);
  extendInterface("ShadowRoot", extendShadowRoot);
}

module.exports = {
  extendHtmlElement,
  extendPopoverInvoker,
  extendSvgElement: addInlineStyle,
  installPartials,
};
