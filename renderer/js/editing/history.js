// Undo and redo. A step keeps what its field or editing host held before and after it,
// and does not keep a field alive.

const native = require("renderer/native");
const { WeakRef } = require("runtime/intrinsics");
const { filter, includes, map } = require("renderer/dom/infra");
const { isTextField, setTypedText, shownText } = require("renderer/html/forms/control-value");
const { selectionOf, setSelection } = require("renderer/html/forms/text-selection");
const { every, forEach, push } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */
/** @typedef {{ node: Node, data?: string, children: Tree[] }} Tree The nodes themselves, which a page may hold. */
/** @typedef {{ content: string | Tree, selection: unknown[] }} Snapshot */
/** @typedef {{ target: WeakRef<Node>, isTyping: boolean, before: Snapshot, after: Snapshot }} Step */

const MOST_STEPS = 100;

/** @type {Step[]} */
const done = [];
/** @type {Step[]} */
const undone = [];

const selection = () => require("renderer/dom/ranges/selection");

/** @type {(node: Node) => Tree} */
const treeOf = (node) =>
  native.nodeType(node) === 1
    ? { node, children: map(native.children(node, false), treeOf) }
    : { node, data: native.data(node), children: [] };

/** @type {(target: Node) => Snapshot} */
function snapshotOf(target) {
  if (isTextField(target)) {
    const { start, end } = selectionOf(target);
    return { content: shownText(target), selection: [start, end] };
  }
  const [anchor, focus] = selection().selectionEnds() ?? [];
  return { content: treeOf(target), selection: [anchor?.node, anchor?.offset, focus?.node, focus?.offset] };
}

/** @type {(one: any, other: any) => boolean} For two texts, or two trees. */
function isSameContent(one, other) {
  if (typeof one === "string" || typeof other === "string") return one === other;
  if (one.node !== other.node || one.data !== other.data) return false;
  let index = 0;
  return (
    one.children.length === other.children.length &&
    every(one.children, (child) => isSameContent(child, other.children[index++]))
  );
}

/** @type {(one: Snapshot, other: Snapshot) => boolean} */
function isSame(one, other) {
  let index = 0;
  return (
    every(one.selection, (part) => part === other.selection[index++]) &&
    isSameContent(one.content, other.content)
  );
}

/** @param {Tree} tree */
function restoreTree({ node, data, children }) {
  const { preInsert, remove } = require("renderer/dom/mutation");
  if (data !== undefined) {
    if (data !== native.data(node))
      require("renderer/dom/text-mutation").replaceData(node, 0, native.data(node).length, data);
    return;
  }
  const wanted = map(children, (child) => child.node);
  forEach(
    filter(native.children(node, false), (child) => !includes(wanted, child)),
    (child) => remove(child),
  );
  forEach(wanted, (child, index) => {
    const present = native.children(node, false)[index] ?? null;
    if (present !== child) preInsert(node, child, present);
  });
  forEach(children, restoreTree);
}

/** @type {(target: Node, snapshot: Snapshot) => void} */
function restore(target, snapshot) {
  const { content } = snapshot;
  const ends = /** @type {any[]} */ (snapshot.selection);
  if (typeof content === "string") {
    setTypedText(target, content, ends[1]);
    return setSelection(target, ends[0], ends[1]);
  }
  restoreTree(content);
  if (ends[0])
    selection().selectBetween({ node: ends[0], offset: ends[1] }, { node: ends[2], offset: ends[3] });
}

/**
 * Makes a change, and tells whether it changed anything. Typing with nothing in between is one step.
 * @type {(target: Node, inputType: string, change: () => boolean) => boolean}
 */
function record(target, inputType, change) {
  const before = snapshotOf(target);
  if (!change()) return false;
  const [after, last] = [snapshotOf(target), done[done.length - 1]];
  const isTyping = !/Paste|Drop|Cut/.test(inputType);
  const goesOn = isTyping && undone.length === 0 && last?.isTyping && last.target.deref() === target;
  if (goesOn && isSame(last.after, before)) last.after = after;
  else if (push(done, { target: new WeakRef(target), isTyping, before, after }) > MOST_STEPS) done.shift();
  undone.length = 0;
  return true;
}

/**
 * The element that the next undo or redo would change. There is none once a script has changed it since.
 * @type {(isUndo: boolean) => Node | undefined}
 */
function nextTarget(isUndo) {
  const step = (isUndo ? done : undone).at(-1);
  const target = step?.target.deref();
  if (!step || !target) return undefined;
  return isSameContent(snapshotOf(target).content, (isUndo ? step.after : step.before).content)
    ? target
    : undefined;
}

/** @param {boolean} isUndo Only while there is a `nextTarget`. */
function travel(isUndo) {
  const step = /** @type {Step} */ ((isUndo ? done : undone).pop());
  push(isUndo ? undone : done, step);
  restore(/** @type {Node} */ (step.target.deref()), isUndo ? step.before : step.after);
}

module.exports = { nextTarget, record, travel };
