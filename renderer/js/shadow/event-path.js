// What each listener sees of an event whose path crosses shadow boundaries.
// https://dom.spec.whatwg.org/#concept-event-dispatch

const native = require("renderer/native");
const { filter, find, includes, map, push } = require("runtime/intrinsics");
const { indexOf } = require("renderer/dom/infra");
const { FIELDS } = require("renderer/input/events/event-interface");
const { isInShadowTree, retarget } = require("renderer/shadow/retarget");

/** @import { Node } from "renderer/native" */
/** @import { Retargeting } from "runtime/events/slots" */

/**
 * The closed shadow roots around a target, from the innermost out.
 * @type {(target: any) => Node[]}
 */
function closedRootsAround(target) {
  /** @type {Node[]} */
  const roots = [];
  for (let node = target; native.isNode(node);) {
    const root = native.root(node);
    if (native.shadowOptions(root)?.open === false) push(roots, root);
    node = native.host(root);
  }
  return roots;
}

/**
 * All is worked out now, because listeners may change the tree. The path is cut short where the target and the related
 * target become the same node. Null if no shadow tree is involved.
 * @type {(path: any[], event: any) => Retargeting | null}
 */
function retargetAlong(path, event) {
  const fields = event[FIELDS];
  const related = fields?.relatedTarget ?? null;
  const inShadowTree = map(path, isInShadowTree);
  if (!includes(inShadowTree, true) && !isInShadowTree(related)) return null;

  /** @type {any[]} */
  const targets = [];
  /** @type {any[]} */
  const relatedTargets = [];
  let target = path[0];
  for (let i = 0; i < path.length; i++) {
    const hasLeftItsTree = inShadowTree[i - 1] && path[i - 1] === native.root(target);
    const relatedHere = related && retarget(related, path[i]);
    if (path[i] === relatedHere && (i === 0 ? related !== target : hasLeftItsTree)) {
      path.length = i;
      break;
    }
    if (hasLeftItsTree) target = path[i];
    targets[i] = target;
    relatedTargets[i] = relatedHere;
  }
  const last = path.length - 1;
  const leavesNothing = last < 0 || isInShadowTree(targets[last]) || isInShadowTree(relatedTargets[last]);
  const isClosedRoot = (/** @type {any} */ item) =>
    native.isNode(item) && native.shadowOptions(item)?.open === false;
  const closedRoots = find(path, isClosedRoot) && map(path, closedRootsAround);

  return {
    targets,
    inShadowTree,
    showRelatedTarget(index) {
      if (related !== null) fields.relatedTarget = relatedTargets[index];
    },
    pathSeenBy(viewer) {
      if (!closedRoots) return [...path];
      const seen = closedRoots[indexOf(path, viewer)];
      let index = 0;
      return filter(path, () => {
        const innermost = closedRoots[index++][0];
        return innermost === undefined || includes(seen, innermost);
      });
    },
    finish() {
      if (related !== null) fields.relatedTarget = leavesNothing ? null : relatedTargets[last];
      return leavesNothing ? null : targets[last];
    },
  };
}

module.exports = { retargetAlong };
