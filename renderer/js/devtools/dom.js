// The DOM domain, for nodes that a driver has handles of. There are no `nodeId`s, and no events about the tree.
// https://chromedevtools.github.io/devtools-protocol/tot/DOM/

const native = require("renderer/native");
const { ProtocolError, emit } = require("renderer/devtools/channel");
const { idOf, nodeFor, nodeWithId } = require("renderer/devtools/nodes");
const { map } = require("renderer/dom/infra");
const { isHtmlElement } = require("renderer/dom/names");
const { nodeNameOf } = require("renderer/dom/node");
const { DOCUMENT, ELEMENT } = require("renderer/dom/node-types");
const { isCharacterData } = require("renderer/dom/traversal");
const { flatMap } = require("renderer/html/lists");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @typedef {Record<string, any>} Params */

const container = () => require("renderer/frames/container");
const upload = () => require("renderer/html/forms/file-upload");

/** @type {Node[]} An input that is in no tree must last until the driver has asked for it. */
const lastChooser = [];

/**
 * A handle may be of a node that another window shows.
 * @type {(node: Node, module: string, name: string, ...rest: unknown[]) => any}
 */
const askOwner = (node, module, name, ...rest) =>
  native.callIn(native.foreignOwner(node) ?? state.document, module, name, node, ...rest);

/** @param {Node} node The frame that an <iframe> holds, or that of a document's root element. */
function frameIdOf(node) {
  if (native.parent(node) === native.mainDocument()) return `${state.navigable}`;
  const frame = state.hasFrames && container().frameOf(node);
  return frame ? `${frame.id}` : undefined;
}

/** @type {(node: Node, depth: number) => object} */
function describeTree(node, depth) {
  const nodeType = native.nodeType(node);
  const children = native.children(node, false);
  const description = {
    nodeId: 0,
    backendNodeId: idOf(node),
    nodeType,
    nodeName: nodeNameOf(node),
    localName: nodeType === ELEMENT ? native.localName(node) : "",
    nodeValue: isCharacterData(node) ? native.data(node) : "",
    childNodeCount: children.length,
    children: depth === 0 ? undefined : map(children, (child) => describeTree(child, depth - 1)),
  };
  if (nodeType !== ELEMENT) return description;
  const attributes = flatMap(native.attributes(node), ([, prefix, name, value]) => [
    prefix ? `${prefix}:${name}` : name,
    value,
  ]);
  return { ...description, attributes, frameId: askOwner(node, "renderer/devtools/dom", "frameIdOf") };
}

/** @param {Params} params */
const describeNode = (params) => ({ node: describeTree(nodeFor(params), params.depth ?? 0) });

/** @param {Params} params */
function resolveNode({ backendNodeId, executionContextId, objectGroup }) {
  const node = nodeWithId(backendNodeId);
  if (!node) throw new ProtocolError("Node with given id does not belong to the document");
  return { object: require("renderer/devtools/objects").describe(node, executionContextId, objectGroup) };
}

/** @param {string} frameId */
function frameFor(frameId) {
  const frame = container().frameWithId(+frameId);
  if (!frame) throw new ProtocolError("Frame with the given id was not found.");
  return frame;
}

/** @param {Params} params */
const getFrameOwner = ({ frameId }) => ({ backendNodeId: idOf(frameFor(frameId).element) });

/** @type {<T>(answer: T | null | undefined, problem: string) => T} */
function orRefuse(answer, problem) {
  if (!answer) throw new ProtocolError(problem);
  return answer;
}

/** @param {Params} params */
const getContentQuads = (params) =>
  orRefuse(
    askOwner(nodeFor(params), "renderer/devtools/boxes", "contentQuads"),
    "Could not compute content quads.",
  );

/** @param {Params} params */
const getBoxModel = (params) =>
  orRefuse(askOwner(nodeFor(params), "renderer/devtools/boxes", "boxModel"), "Could not compute box model.");

/** @param {Params} params */
function scrollIntoViewIfNeeded(params) {
  const node = nodeFor(params);
  orRefuse(native.nodeType(native.composedRoot(node)) === DOCUMENT, "Node is detached from document");
  return orRefuse(
    askOwner(node, "renderer/devtools/boxes", "revealNode", params.rect),
    "Node does not have a layout object",
  );
}

/** @param {Params} params Quads in the viewport of one of this document's frames. */
const outOfFrame = ({ frameId, quads, reveals }) =>
  orRefuse(
    require("renderer/devtools/boxes").outOfFrame(frameFor(frameId), quads, reveals),
    "Node does not have a layout object",
  );

/** @param {Params} params */
function focus(params) {
  const node = nodeFor(params);
  orRefuse(native.nodeType(node) === ELEMENT, "Node is not an Element");
  orRefuse(askOwner(node, "renderer/html/focusable", "isFocusable"), "Element is not focusable");
  askOwner(node, "renderer/html/focus", "focusElement");
  return {};
}

/** @param {Params} params */
function setFileInputFiles(params) {
  const input = nodeFor(params);
  orRefuse(
    isHtmlElement(input, "input") && native.matches(input, '[type="file" i]'),
    "Node is not a file input element",
  );
  const takesMany = native.matches(input, "[multiple], [webkitdirectory]");
  upload().chooseFiles(
    input,
    map(takesMany ? params.files : params.files.slice(0, 1), require("renderer/devtools/files").toFile),
  );
  return {};
}

/** @param {Params} params Those of `Page.setInterceptFileChooserDialog`. */
function interceptFileChooser({ enabled, cancel }) {
  /** @param {Node} input */
  function open(input) {
    lastChooser[0] = input;
    const mode = native.matches(input, "[multiple]") ? "selectMultiple" : "selectSingle";
    emit("Page.fileChooserOpened", { frameId: `${state.navigable}`, mode, backendNodeId: idOf(input) });
    if (cancel) require("runtime/events/dispatch").fireEvent(input, "cancel", { bubbles: true });
  }
  upload().chooser.open = enabled ? open : undefined;
  return {};
}

module.exports = {
  describeNode,
  focus,
  frameIdOf,
  getBoxModel,
  getContentQuads,
  getFrameOwner,
  interceptFileChooser,
  outOfFrame,
  resolveNode,
  scrollIntoViewIfNeeded,
  setFileInputFiles,
};
