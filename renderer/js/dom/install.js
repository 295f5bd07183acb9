// Gives the native tree its prototypes and the window the DOM's globals. Each interface loads on first use.

const { hasCustomNames, setPageHooks } = require("renderer/native");
const { defineLazyGlobals } = require("runtime/webidl");
const types = require("renderer/dom/node-types");
const { elementPrototype } = require("renderer/dom/registry");
const { markPrototype } = require("renderer/dom/steps");
const { customElementHooks } = require("renderer/dom/watchers");

/** @type {(nodeType: number, namespace: string | null, localName: any) => object} */
function prototypeFor(nodeType, namespace, localName) {
  if (localName === "#shadow-root" && nodeType !== types.ELEMENT)
    return require("renderer/shadow/shadow-root").ShadowRoot.prototype;
  if (nodeType !== types.ELEMENT) return interfaceFor(nodeType).prototype;
  const prototype = elementPrototype(namespace, localName);
  markPrototype(prototype, namespace, localName);
  return prototype;
}

/** @param {number} nodeType */
function interfaceFor(nodeType) {
  switch (nodeType) {
    case types.TEXT:
      return require("renderer/dom/character-data").Text;
    case types.CDATA_SECTION:
      return require("renderer/dom/character-data").CDATASection;
    case types.PROCESSING_INSTRUCTION:
      return require("renderer/dom/character-data").ProcessingInstruction;
    case types.COMMENT:
      return require("renderer/dom/character-data").Comment;
    case types.DOCUMENT:
      // Whoever makes an XML document changes its prototype.
      return require("renderer/dom/document").HTMLDocument;
    case types.DOCUMENT_TYPE:
      return require("renderer/dom/document-type").DocumentType;
    default:
      return require("renderer/dom/document-fragment").DocumentFragment;
  }
}

function customElementsInUse() {
  customElementHooks.reactions = require("renderer/custom/reactions");
}
if (hasCustomNames()) customElementsInUse();

setPageHooks({
  customElementsInUse,
  prototypeFor,
  slotsSignaled: (slots) => require("renderer/dom/mutation-queue").signalSlotChanges(slots),
});

defineLazyGlobals({
  "renderer/custom/internals": ["ElementInternals"],
  "renderer/custom/registry": ["CustomElementRegistry", "customElements"],
  "renderer/custom/states": ["CustomStateSet"],
  "renderer/dom/attr": ["Attr"],
  "renderer/dom/character-data": [
    "CharacterData",
    "Text",
    "CDATASection",
    "Comment",
    "ProcessingInstruction",
  ],
  "renderer/dom/collections": ["NodeList", "HTMLCollection"],
  "renderer/dom/document": ["Document", "HTMLDocument", "XMLDocument"],
  "renderer/dom/document-fragment": ["DocumentFragment"],
  "renderer/dom/document-type": ["DocumentType"],
  "renderer/dom/dom-parser": ["DOMParser"],
  "renderer/dom/element": ["Element"],
  "renderer/dom/implementation": ["DOMImplementation"],
  "renderer/dom/mutation-observer": ["MutationObserver", "WebKitMutationObserver"],
  "renderer/dom/mutation-record": ["MutationRecord"],
  "renderer/dom/named-node-map": ["NamedNodeMap"],
  "renderer/dom/node": ["Node"],
  "renderer/dom/ranges/abstract-range": ["AbstractRange", "StaticRange"],
  "renderer/dom/ranges/range": ["Range"],
  "renderer/dom/ranges/selection": ["Selection", "getSelection"],
  "renderer/dom/token-list": ["DOMTokenList"],
  "renderer/dom/walkers/node-filter": ["NodeFilter"],
  "renderer/dom/walkers/node-iterator": ["NodeIterator"],
  "renderer/dom/walkers/tree-walker": ["TreeWalker"],
  "renderer/dom/xml/serializer": ["XMLSerializer"],
  "renderer/dom/xpath/evaluator": ["XPathEvaluator", "XPathExpression"],
  "renderer/dom/xpath/result": ["XPathResult"],
  "renderer/shadow/shadow-root": ["ShadowRoot"],
});

module.exports = { prototypeFor };
