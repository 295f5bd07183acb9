// The windows around a navigable: `parent`, `top`, `opener` and its frames.
// https://html.spec.whatwg.org/multipage/nav-history-apis.html#navigating-nested-browsing-contexts-in-the-dom

const native = require("renderer/native");
const { filter, find } = require("renderer/dom/infra");
const { setWatchers } = require("renderer/dom/watchers");
const { state } = require("renderer/window/document-state");

const { windowOf } = native;

/** @type {(id: number) => native.NavigableInfo} A navigable stays known once it has been. */
const describe = (id) => /** @type {native.NavigableInfo} */ (native.describeNavigable(id));

function noteRelatives() {
  state.hasRelatives = true;
}

/** From the time when another realm's nodes are within reach, each insertion looks out for them. */
function watchForForeignNodes() {
  setWatchers({ realms: require("renderer/frames/adoption") });
}

/** @type {(id: number) => number} */
function topOf(id) {
  const { parent } = describe(id);
  return parent === undefined ? id : topOf(parent);
}

/** @param {number} id */
const parentWindow = (id) => (describe(id).isRemoved ? null : windowOf(describe(id).parent ?? id));

/** @param {number} id */
const topWindow = (id) => (describe(id).isRemoved ? null : windowOf(topOf(id)));

/** @param {number} id */
function openerWindow(id) {
  const { opener, isRemoved } = describe(id);
  const isThere = opener !== undefined && !isRemoved && native.describeNavigable(opener)?.isRemoved === false;
  return isThere ? windowOf(opener) : null;
}

/** @param {number} id */
const isClosed = (id) => describe(id).isRemoved || describe(id).isClosing;

/**
 * Those in this document's shadow trees are left out.
 * @param {number} id
 */
function childrenOf(id) {
  const children = native.childNavigables(id);
  if (id !== state.navigable || !native.hasShadowRoots()) return children;
  const { elementOfFrame } = require("renderer/frames/container");
  return filter(children, (child) => {
    const element = elementOfFrame(child);
    return element !== null && native.root(element) === native.mainDocument();
  });
}

/**
 * `window[0]` or `window.name`.
 * @type {(id: number, key: string) => object | undefined}
 */
function childWindow(id, key) {
  const children = childrenOf(id);
  const isIndex = `${+key >>> 0}` === key;
  const child = isIndex
    ? children[+key]
    : find(children, (each) => key !== "" && describe(each).name === key);
  return child === undefined ? undefined : windowOf(child);
}

/** The document that holds this frame's element. */
function parentDocument() {
  const { parent, isRemoved } = describe(state.navigable);
  return parent === undefined || isRemoved ? undefined : describe(parent);
}

function frameElement() {
  const parent = parentDocument();
  if (!parent?.isSameOrigin) return null;
  return (
    native.callIn(parent.document, "renderer/frames/container", "elementOfFrame", state.navigable) ?? null
  );
}

/**
 * A parent in another process hears from the browser process instead.
 * @param {"loaded" | "stopped" | "focused"} event
 */
function tellParent(event) {
  const parent = parentDocument();
  if (parent?.isLocal)
    native.callIn(parent.document, "renderer/frames/container", "frameEvent", state.navigable, event);
  else if (parent && event === "focused") native.notifyFocused();
}

module.exports = {
  childWindow,
  childrenOf,
  describe,
  frameElement,
  isClosed,
  noteRelatives,
  openerWindow,
  parentDocument,
  parentWindow,
  tellParent,
  topOf,
  topWindow,
  watchForForeignNodes,
  windowOf,
};
