// Drag and drop, as the document of the source and that of the target each see it.
// https://html.spec.whatwg.org/multipage/dnd.html#drag-and-drop-processing-model

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { filter, find } = require("renderer/dom/infra");
const { focusElement } = require("renderer/html/focus");
const { editingHostOf } = require("renderer/html/focusable");
const { keywordAttribute } = require("renderer/html/reflect");
const { createDataTransfer, isText, textOfType } = require("renderer/input/data-transfer");
const { insertText, isEditable, isReadOnly } = require("renderer/input/editing");
const { DragEvent } = require("renderer/input/events/transfer-events");
const { cancelPress, initAt, isInPage } = require("renderer/input/mouse");
const { resolveUrl } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Entry, Store } from "renderer/input/data-transfer" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {{ entries: Entry[], effectAllowed: string }} Dragged */

/** @type {{ element: Node, dragged: Dragged } | undefined} */
let source;
/** @type {Node | null} */
let target = null;
/** What a drop would do now. */
let operation = "none";
/** Chromium fires `dragover` one move after `dragenter`, and no second `drag` before it. */
let hasJustEntered = false;
/** @type {Point} */
let position = [0, 0];

/** @type {(element: Node, type: string, store: Store, init?: object) => boolean} */
function fireDragEvent(element, type, store, init) {
  const cancelable = type !== "dragleave" && type !== "dragend";
  const buttons = Number(type !== "drop" && type !== "dragend");
  const own = { cancelable, buttons, dataTransfer: createDataTransfer(store), ...init };
  return dispatchTrusted(element, new DragEvent(type, { ...initAt(type, position), ...own }));
}

/** @type {(dragged: Dragged, dropEffect?: string) => Store} */
const protectedStore = (dragged, dropEffect) => ({ ...dragged, mode: "protected", dropEffect });

/** @param {Node[]} chain */
const draggableIn = (chain) =>
  find(chain, (node) => {
    if (native.nodeType(node) !== 1 || !isInPage(node)) return false;
    const keyword = keywordAttribute(node, "draggable");
    return keyword === "true" || (keyword !== "false" && native.matches(node, "img[src], a[href]"));
  });

/** @type {(element: Node) => Entry[]} A link or an image carries its address. */
function defaultEntries(element) {
  const name = native.localName(element);
  const address = native.getAttribute(element, name === "a" ? "href" : "src");
  const data = (name === "a" || name === "img") && address !== null ? resolveUrl(address) : undefined;
  if (data === undefined) return [];
  return [
    { mimeType: "text/plain", data },
    { mimeType: "text/uri-list", data },
  ];
}

/** @type {(element: Node, origin: Point) => void} */
function startDrag(element, origin) {
  /** @type {Store} */
  const store = { entries: defaultEntries(element), mode: "read/write", effectAllowed: "uninitialized" };
  position = origin;
  const isAllowed = fireDragEvent(element, "dragstart", store);
  store.mode = "protected";
  if (!isAllowed) return;
  source = {
    element,
    dragged: { entries: filter(store.entries, isText), effectAllowed: store.effectAllowed },
  };
  cancelPress();
}

/** @type {(effectAllowed: string, effect: string) => boolean} */
const allows = (effectAllowed, effect) =>
  effectAllowed === "all" ||
  effectAllowed === "uninitialized" ||
  effectAllowed.toLowerCase().includes(effect);

/** @param {string} effectAllowed */
const defaultEffect = (effectAllowed) =>
  effectAllowed === "all"
    ? "copy"
    : (find(["move", "link", "copy"], (effect) => allows(effectAllowed, effect)) ?? "none");

/** @type {(element: Node, dragged: Dragged) => Node | null} The field or editing host that would take the text. */
function receiverOfText(element, dragged) {
  const receiver = editingHostOf(element) ?? element;
  const takesIt = isEditable(receiver) && !isReadOnly(receiver) && !native.matches(receiver, ":disabled");
  return takesIt && textOfType(dragged.entries, "text/plain") ? receiver : null;
}

/** @type {(hit: Node, point: Point, dragged: Dragged) => void} */
function dragOver(hit, point, dragged) {
  const old = target;
  [target, position] = [hit, point];
  if (source && (hit !== old || !hasJustEntered))
    fireDragEvent(source.element, "drag", protectedStore(source.dragged));
  hasJustEntered = hit !== old;
  const store = protectedStore(dragged, defaultEffect(dragged.effectAllowed));
  const isAccepted = hasJustEntered
    ? !fireDragEvent(hit, "dragenter", store, { relatedTarget: old })
    : !fireDragEvent(hit, "dragover", store);
  if (old && hit !== old) fireDragEvent(old, "dragleave", protectedStore(dragged), { relatedTarget: hit });
  const effect = isAccepted || receiverOfText(hit, dragged) ? `${store.dropEffect}` : "none";
  operation = allows(dragged.effectAllowed, effect) ? effect : "none";
}

/** @param {Dragged} [dragged] Without it, the drag was canceled and the target is not told. */
function dragOut(dragged) {
  const old = target;
  [target, operation] = [null, "none"];
  if (old && dragged) fireDragEvent(old, "dragleave", protectedStore(dragged));
}

/** @type {(dragged: Dragged) => string} Gives the operation. */
function drop(dragged) {
  const [element, dropEffect] = [target, operation];
  dragOut(dropEffect === "none" ? dragged : undefined);
  if (!element || dropEffect === "none") return "none";
  /** @type {Store} */
  const store = { ...dragged, mode: "read-only", dropEffect };
  const receiver = fireDragEvent(element, "drop", store) && receiverOfText(element, dragged);
  if (receiver) {
    focusElement(receiver, false);
    insertText(
      receiver,
      `${textOfType(store.entries, "text/plain")}`,
      "insertFromDrop",
      createDataTransfer(store),
    );
  }
  return dropEffect;
}

/** @param {string} dropEffect */
function endDrag(dropEffect) {
  const ended = source;
  source = undefined;
  if (ended) fireDragEvent(ended.element, "dragend", protectedStore(ended.dragged, dropEffect));
}

module.exports = {
  dragOut,
  dragOver,
  draggableIn,
  draggedNow: () => source?.dragged,
  drop,
  endDrag,
  startDrag,
};
