// Turns the global object into a Window.
// https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-window-object

const { origin } = require("runtime/native");
const native = require("renderer/native");
const { create, defineProperty, setPrototypeOf } = require("runtime/intrinsics");
const { defineInterface, defineLazyGlobals, defineMembers, illegalConstructor } = require("runtime/webidl");
const { lookedForAbsent, watchForAbsentApis } = require("runtime/absent");
const { currentEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { PASSIVE_BY_DEFAULT } = require("runtime/events/slots");
const { state } = require("renderer/window/document-state");

const { createNamedProperties, mainDocument, namedElements } = native;

/** @type {any} */
const window = globalThis;

class Window extends EventTarget {
  constructor() {
    super();
    throw illegalConstructor();
  }
}

/** Each module is loaded when a page first touches one of its names. */
const LAZY_GLOBALS = {
  "renderer/animation/animation": ["Animation"],
  "renderer/animation/css-animations": ["CSSAnimation", "CSSTransition"],
  "renderer/animation/keyframe-effect": ["AnimationEffect", "KeyframeEffect"],
  "renderer/animation/timeline": ["AnimationPlaybackEvent", "AnimationTimeline", "DocumentTimeline"],
  "renderer/canvas/context": ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D"],
  "renderer/canvas/image-bitmap": ["ImageBitmap", "createImageBitmap"],
  "renderer/canvas/image-data": ["ImageData"],
  "renderer/canvas/offscreen-canvas": ["OffscreenCanvas"],
  "renderer/canvas/path-members": ["Path2D"],
  "renderer/canvas/styles": ["CanvasGradient", "CanvasPattern"],
  "renderer/canvas/text": ["TextMetrics"],
  "renderer/css/computed-style": ["getComputedStyle"],
  "renderer/css/declaration": ["CSSStyleDeclaration"],
  "renderer/css/namespace": ["CSS"],
  "renderer/css/rules": [
    "CSSRule",
    "CSSRuleList",
    "CSSStyleRule",
    "CSSGroupingRule",
    "CSSConditionRule",
    "CSSMediaRule",
    "CSSSupportsRule",
    "CSSKeyframesRule",
  ],
  "renderer/css/style-sheet": ["StyleSheet", "CSSStyleSheet", "StyleSheetList"],
  "renderer/editing/caret-position": ["CaretPosition"],
  "renderer/fonts/font-face": ["FontFace"],
  "renderer/fonts/font-face-set": ["FontFaceSet", "FontFaceSetLoadEvent"],
  "renderer/frames/targets": ["open", "close"],
  "renderer/geometry/matrix": ["DOMMatrix", "DOMMatrixReadOnly", "WebKitCSSMatrix"],
  "renderer/geometry/point": ["DOMPoint", "DOMPointReadOnly"],
  "renderer/loading/image-element": ["Image"],
  "renderer/loading/navigation-timing": ["PerformanceNavigationTiming", "PerformanceTiming"],
  "renderer/loading/stop": ["stop"],
  "renderer/rendering/animation-frames": ["requestAnimationFrame", "cancelAnimationFrame"],
  "renderer/rendering/geometry": ["DOMRect", "DOMRectReadOnly", "DOMRectList"],
  "renderer/rendering/idle-callbacks": ["requestIdleCallback", "cancelIdleCallback", "IdleDeadline"],
  "renderer/rendering/intersection-observer": ["IntersectionObserver", "IntersectionObserverEntry"],
  "renderer/rendering/media-queries": ["matchMedia", "MediaQueryList", "MediaQueryListEvent"],
  "renderer/rendering/resize-observer": ["ResizeObserver", "ResizeObserverEntry", "ResizeObserverSize"],
  "renderer/rendering/scrolling": ["scroll", "scrollTo", "scrollBy"],
  "renderer/rendering/visual-viewport": ["VisualViewport", "visualViewport"],
  "renderer/window/dialogs": ["alert", "confirm", "prompt"],
  "renderer/window/history": ["History"],
  "renderer/window/location": ["Location"],
  "renderer/window/navigation-events": [
    "PopStateEvent",
    "HashChangeEvent",
    "PageTransitionEvent",
    "BeforeUnloadEvent",
  ],
  "renderer/window/navigator": ["Navigator"],
  "renderer/window/post-message": ["postMessage"],
  "renderer/window/screen": ["Screen", "screen"],
  "renderer/window/screen-orientation": ["ScreenOrientation"],
  "renderer/window/storage": ["Storage", "StorageEvent"],
  "worker/shared-worker": ["SharedWorker"],
  "worker/worker": ["Worker"],
};

const viewportScroll = () => require("renderer/rendering/scrolling").viewportScroll();

const relatives = () => require("renderer/frames/relatives");

/** Attributes that a page may overwrite, as `var self = this` does. */
const REPLACEABLE = /** @type {Record<string, () => unknown>} */ ({
  self: () => window,
  frames: () => window,
  parent: () => (state.hasRelatives ? relatives().parentWindow(state.navigable) : window),
  length: () => (state.hasFrames ? relatives().childrenOf(state.navigable).length : 0),
  origin,
  event: currentEvent,
  innerWidth: () => state.width,
  innerHeight: () => state.height,
  outerWidth: () => state.tab.width,
  outerHeight: () => state.tab.height,
  screenX: () => 0,
  screenY: () => 0,
  screenLeft: () => 0,
  screenTop: () => 0,
  devicePixelRatio: () => state.pixelRatio,
  scrollX: () => viewportScroll().x,
  scrollY: () => viewportScroll().y,
  pageXOffset: () => viewportScroll().x,
  pageYOffset: () => viewportScroll().y,
});

let statusText = "";

const MEMBERS = {
  get name() {
    return state.isUnloaded ? "" : native.describeNavigable(state.navigable)?.name;
  },
  set name(value) {
    native.renameNavigable(state.navigable, `${value}`);
  },
  get opener() {
    return state.hasRelatives ? relatives().openerWindow(state.navigable) : null;
  },
  set opener(value) {
    if (value === null) native.disownOpener();
    else defineProperty(window, "opener", { value, writable: true });
  },
  get status() {
    return statusText;
  },
  set status(value) {
    statusText = `${value}`;
  },
  get closed() {
    return state.hasRelatives && relatives().isClosed(state.navigable);
  },
  get frameElement() {
    return state.isFrame ? relatives().frameElement() : null;
  },
  get isSecureContext() {
    return require("runtime/secure-context").isPotentiallyTrustworthy(state.creatorBaseUrl ?? state.url);
  },
  get crossOriginIsolated() {
    return false;
  },
  get history() {
    return require("renderer/window/history").history;
  },
  get navigator() {
    return require("renderer/window/navigator").navigator;
  },
  get localStorage() {
    return require("renderer/window/storage").localStorage();
  },
  get sessionStorage() {
    return require("renderer/window/storage").sessionStorage();
  },
  // Every tab counts as being in front, so only a frame has anything to gain.
  focus() {
    if (state.isFrame) require("renderer/html/focus").focusThisFrame();
  },
  blur() {},
};

/** @type {Record<string, any>} For the names that several elements have had. */
const namedCollections = create(null);

/**
 * `window.foo` for `<div id="foo">` or `<iframe name="foo">`, and `window[0]`.
 * https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object
 * @param {string} name
 */
function lookUpNamedElement(name) {
  const frame = state.hasFrames && relatives().childWindow(state.navigable, name);
  if (frame) return frame;
  const known = namedCollections[name];
  if (known && require("renderer/dom/collections").itemsOf(known).length > 1) return known;
  const elements = namedElements(name);
  if (elements === null) return void lookedForAbsent(window, name);
  if (elements.length === 1) return elements[0];
  return (namedCollections[name] ??= require("renderer/window/named-collection").elementsNamed(name));
}

function installWindow() {
  defineInterface(Window);
  setPrototypeOf(Window.prototype, createNamedProperties(EventTarget.prototype, lookUpNamedElement));
  setPrototypeOf(window, Window.prototype);
  // The engine names its global object "global", which would hide the interface's name.
  delete window[Symbol.toStringTag];
  window[PASSIVE_BY_DEFAULT] = () => true;

  defineProperty(window, "Window", { value: Window, writable: true, configurable: true });
  defineProperty(window, "window", { value: window, enumerable: true });
  defineProperty(window, "top", {
    get: () => (state.hasRelatives ? relatives().topWindow(state.navigable) : window),
    enumerable: true,
  });
  defineProperty(window, "document", { get: mainDocument, enumerable: true });
  defineProperty(window, "location", {
    get: () => require("renderer/window/location").location,
    set: native.withCaller("set location", 1, (caller, url) => {
      require("renderer/window/location").navigateFor(caller, url);
    }),
    enumerable: true,
  });
  for (const name in REPLACEABLE) {
    const set = (/** @type {unknown} */ value) => defineProperty(window, name, { value, writable: true });
    defineProperty(window, name, { get: REPLACEABLE[name], set, enumerable: true, configurable: true });
  }
  defineMembers(window, MEMBERS);
  defineLazyGlobals(LAZY_GLOBALS);
  watchForAbsentApis(require("renderer/absent-names"));
}

module.exports = { installWindow };
