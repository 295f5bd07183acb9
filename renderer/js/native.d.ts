// What the Rust side of `renderer` offers to glue code: `require("renderer/native")`.
//
// The tree lives in Rust. A node's JavaScript object is made on first sight, and keeps its
// identity and properties for as long as anything can reach its tree. Every function throws a
// TypeError when given something that is not a node. None of them runs page code.
//
// Rust loads `renderer/main` before the document is known, and then calls the `start` hook.

import type { Label } from "runtime/native";

/** The JavaScript object of a node. */
export type Node = any;

export interface DocumentInit {
  url: string;
  referrer: string;
  /** "text/html", or the type of a text, image or script that was wrapped in a page. */
  contentType: string;
  characterSet: string;
  /** Set when the target was a script: run it in the empty page before DOMContentLoaded. */
  script: { source: string; module: boolean; sharedWorker: boolean } | undefined;
  /** Entries of the tab's history before and after this document's own. */
  historyBefore: number;
  historyAfter: number;
  width: number;
  height: number;
  language: string;
  /** `--until`: an expression to check after each task, and to call `finish` for once it is true. */
  until: string | undefined;
  navigable: number;
  document: number;
  isFrame: boolean;
  /** The flags of `renderer/frames/sandboxing`. */
  sandboxing: number;
  /** For `about:blank` and `about:srcdoc`. */
  creatorBaseUrl: string | undefined;
  /** The empty document that a frame or a popup starts with. It is made in the middle of a script. */
  isInitial: boolean;
  visibilityState: "visible" | "hidden";
  /** The globals of the document that it replaces, if that had its origin and process. */
  previousWindow: any;
}

export type Command =
  | { kind: "eval"; code: string }
  | { kind: "click"; selector: string }
  | { kind: "type"; selector: string; text: string }
  /** A `KeyboardEvent.key` value, perhaps after modifiers: "Enter", "a", "Control+a". */
  | { kind: "press"; key: string }
  | { kind: "mouse"; x: number; y: number }
  | { kind: "wheel"; x: number; y: number; deltaY: number }
  /** Answer once the expression is true. One that throws is not true yet; bad syntax is an error. */
  | { kind: "wait"; expression: string }
  /** Answer with the markup and the state of the form controls. */
  | { kind: "snapshot" };

export interface PageHooks {
  /** Asked once for each kind of node. Except for elements, `localName` is null or "#shadow-root". */
  prototypeFor(nodeType: number, namespace: string | null, localName: string | null): object;
  /** What these slots show has changed. It runs in the middle of a change, and so must run no page code. */
  slotsSignaled(slots: Node[]): void;
  /** Some window of this process has defined its first custom element. */
  customElementsInUse(): void;
  /** The document's first task. */
  start(init: DocumentInit): void;
  /** A task for a shell command. Answer it, now or later, with `reply` or `refuse`. */
  command(id: number, command: Command): void;
  /** Runs after every task while `watchTasks(true)` is in force. */
  afterTask(): void;
  /** The rendering update, a task of its own. It ends by calling `paint`. */
  updateRendering(timeStamp: number): void;
  /** `compositor` took a turn of the wheel while `js` was blocked. */
  compositorScrolled(x: number, y: number, deltaY: number): void;
  /** The document is about to go: fire `pagehide` and `unload`. None of its tasks runs afterwards. */
  unload(): void;
  /** The tab has gone to the background or come back. Frames and timers have already been seen to. */
  visibilityChanged(isHidden: boolean): void;
  /** A task for a change that another document made to a storage area. */
  storageChanged(
    key: string | null,
    oldValue: string | null,
    newValue: string | null,
    url: string,
    inSession: boolean,
  ): void;
  /** A Proxy for a navigable's window, as another origin sees it. */
  createCrossOriginWindow(navigable: number): object;
  /** With no ports, the message could not be read. */
  windowMessage(source: number, origin: string, data?: unknown, ports?: object[]): void;
  /** News of one of the document's frames. */
  frameEvent(frame: number, event: "loaded" | "stopped" | "focused" | "blurred"): void;
  /** Another process has changed the document's own navigable, perhaps its size. */
  navigableChanged(): void;
  /** Move by that many of the document's own history entries. */
  traverse(delta: number): void;
  /** The command that `passCommand` passed on has been answered. */
  commandEnded(): void;
  /** A picture is about to be taken, in a process that knows of frames. */
  prepareToPaint(): void;
  /** Style needs a file (`@import`, `url()`, a font): load it, then call `provideResource`. */
  resourceWanted(url: string): void;
}
export function setPageHooks(hooks: Partial<PageHooks>): void;

// ---- Nodes ----

export function mainDocument(): Node;
export function isNode(value: unknown): boolean;
export function createDocument(html: boolean): Node;
/** Names are not validated here. */
export function createHtmlElement(document: Node, localName: string): Node;
export function createElement(
  document: Node,
  namespace: string | null,
  prefix: string | null,
  localName: string,
): Node;
/** For the node types 3 (text), 4 (CDATA), 7 (processing instruction, with `target`) and 8 (comment). */
export function createCharacterData(document: Node, nodeType: number, data: string, target?: string): Node;
export function createFragment(document: Node): Node;
export function createDoctype(document: Node, name: string, publicId: string, systemId: string): Node;
/** Copies names, attributes, data and template contents, and nothing that JavaScript holds. */
export function clone(node: Node, deep: boolean, document: Node): Node;

/** Getters that read `this`, to be installed on prototypes as they are. */
export const getters: Record<
  | "nodeType"
  | "parentNode"
  | "parentElement"
  | "firstChild"
  | "lastChild"
  | "previousSibling"
  | "nextSibling"
  | "firstElementChild"
  | "lastElementChild"
  | "previousElementSibling"
  | "nextElementSibling"
  | "ownerDocument"
  | "isConnected"
  | "localName"
  | "namespaceURI"
  | "prefix",
  (this: Node) => any
>;
export function nodeType(node: Node): number;
export function parent(node: Node): Node | null;
export function root(node: Node): Node;
/** The node document; for a document, itself. */
export function documentOf(node: Node): Node;
/** An element's local name, a doctype's name or a processing instruction's target. */
export function localName(node: Node): string;
export function namespace(node: Node): string | null;
export function doctypeIds(doctype: Node): [publicId: string, systemId: string];
export function isHtmlDocument(document: Node): boolean;
export function isQuirksMode(document: Node): boolean;
export function children(node: Node, elementsOnly: boolean): Node[];
export function contains(ancestor: Node, inclusiveDescendant: Node): boolean;
export function templateContent(template: Node): Node;
export function data(node: Node): string;
export function setData(node: Node, data: string): void;
/** The text of all descendant text nodes. */
export function textContent(node: Node): string;
/** Grows at every change of any tree or attribute, so that live collections can cache. */
export function treeVersion(): number;

/**
 * "Ensure pre-insertion validity", or with `replacing` that of "replace". Throws the DOMException,
 * also when the tree would pass its depth limit.
 */
export function checkInsertion(parent: Node, node: Node, child: Node | null, replacing: boolean): void;
/** Takes `node` (or a fragment's children) from where it is, adopts it and inserts it. */
export function insert(parent: Node, node: Node, before: Node | null): void;
/** Checks as `checkInsertion` does. Inserts, and returns true, only if `node` has no parent and no active elements. */
export function insertIfPlain(parent: Node, node: Node, before: Node | null): boolean;
export function remove(node: Node): void;
/** Replaces all children with one text node, or with none for "". */
export function replaceChildrenWithText(parent: Node, text: string): void;
export function adopt(node: Node, document: Node): void;
/** Declares the HTML elements that have insertion or removing steps, such as "script" and "img". */
export function setActiveElementNames(localNames: string[]): void;
/** Those, and elements with a defined custom name, in `node` and its shadow trees; null when there are none. */
export function activeElements(node: Node): Node[] | null;

// ---- Attributes: names are matched exactly, so lower-case them first where HTML asks for it ----

/** By qualified name. */
export function getAttribute(element: Node, name: string): string | null;
export function getAttributeNS(element: Node, namespace: string | null, localName: string): string | null;
/** Changes the first attribute with that qualified name, or adds one. Returns the old value. */
export function setAttribute(element: Node, name: string, value: string): string | null;
export function setAttributeNS(
  element: Node,
  namespace: string | null,
  prefix: string | null,
  localName: string,
  value: string,
): string | null;
export function removeAttributeNS(element: Node, namespace: string | null, localName: string): string | null;
export function attributes(
  element: Node,
): [namespace: string | null, prefix: string | null, localName: string, value: string][];

// ---- Finding: a bad selector throws the SyntaxError DOMException ----

export function elementById(root: Node, id: string): Node | null;
export function querySelector(root: Node, selectors: string): Node | null;
export function querySelectorAll(root: Node, selectors: string): Node[];
/** Also searches open shadow trees, and takes a host for the parent of its root's children. */
export function queryThroughOpenRoots(root: Node, selectors: string): Node[];
export function matches(element: Node, selectors: string): boolean;
export function closest(element: Node, selectors: string): Node | null;
/** The main document's elements that `window[name]` means, by id or by name. Cheap when none. */
export function namedElements(name: string): Node[] | null;
/** An object whose missing properties are looked up, for the prototype chain of `window`. */
export function createNamedProperties(prototype: object, lookUp: (name: string) => unknown): object;
/** State that selectors and painting see. `checked` also means an option's selectedness. */
export function setState(
  element: Node,
  state: "checked" | "indeterminate" | "focus" | "quietFocus" | "hover" | "active" | "target" | "invalid",
  on: boolean,
): void;
/** The `checked` state follows the `checked` or `selected` attribute until `setState` sets it. */
export function hasState(element: Node, state: "checked" | "indeterminate" | "quietFocus"): boolean;
/** The text that an input or textarea shows in place of its default; null goes back to that. */
export function setControlText(element: Node, text: string | null): void;
/** The selection that a text field shows while it has focus. It was begun at `anchor`. */
export function setControlSelection(field: Node, anchor: number, caret: number): void;
/** The image to draw in place of `src`, and its width in CSS pixels; null goes back to `src`. */
export function setImageSource(image: Node, width: string | null, url?: string): void;

// ---- Shadow trees ----

export interface ShadowOptions {
  open: boolean;
  delegatesFocus: boolean;
  clonable: boolean;
  serializable: boolean;
  /** Of slot assignment. */
  manual: boolean;
}
/** Null if the element has one already, or is of a kind that may have none. */
export function attachShadow(host: Node, options: ShadowOptions): Node | null;
/** Whether any was ever attached. */
export function hasShadowRoots(): boolean;
/** Open or closed. */
export function shadowRoot(host: Node): Node | null;
/** Undefined for a node that is no shadow root. */
export function shadowOptions(root: Node): (ShadowOptions & { declarative: boolean }) | undefined;
/** Null for a node that is no shadow root. */
export function host(root: Node): Node | null;
/** As `root` and `contains`, but shadow-including. */
export function composedRoot(node: Node): Node;
export function composedContains(ancestor: Node, inclusiveDescendant: Node): boolean;
export function assignedSlot(node: Node): Node | null;
export function assignedNodes(slot: Node): Node[];
/** The caller keeps the nodes alive, and each in one slot only. */
export function assignManually(slot: Node, nodes: Node[]): void;
/** The next node on an event's path. */
export function slotOrParent(node: Node): Node | null;
/** In the tree that is laid out. For a node that it leaves out, the parent. */
export function flatParent(node: Node): Node | null;
export function flatChildren(node: Node): Node[];
/** Each sheet is a `style` element outside any tree, filled by `setSheet`. The caller keeps them alive. */
export function setAdoptedSheets(documentOrShadowRoot: Node, sheets: Node[]): void;
/** A sheet has changed that may be adopted in the document of `node`. */
export function noteSheetsChanged(node: Node): void;

// ---- Custom elements ----

export function isValidCustomName(name: string): boolean;
/** From now on, elements with this name or "is value" are active, and the parser stops at them. */
export function addCustomName(name: string): void;
export function hasCustomNames(): boolean;
/** The name of the definition that the element has, or waits for. Null if it can have none. */
export function customName(element: Node): string | null;
export function setIsValue(element: Node, name: string): void;
export function setDefined(element: Node, isDefined: boolean, isFormAssociated: boolean): void;
export function setCustomStates(element: Node, states: string[]): void;
/** The elements in `root` and its shadow trees that have this custom name, or any that was added. */
export function customElements(root: Node, name?: string): Node[];

// ---- Markup ----

/** A fragment in the context element's document. Its scripts have `isInertScript` true. */
export function parseFragment(context: Node, html: string, allowsShadowRoots?: boolean): Node;
/** A new HTML document, parsed with scripting off. */
export function parseDocument(html: string, allowsShadowRoots?: boolean): Node;
/** Fills an empty document. If the text is not well formed, gives the error, and the tree up to it stays. */
export function parseXml(document: Node, text: string): string | undefined;
/** The "already started" flag. Clones inherit it. */
export function isInertScript(script: Node): boolean;
export function makeScriptInert(script: Node): void;
export function serialize(node: Node, includeSelf: boolean): string;
export function serializeWithShadowRoots(node: Node, serializable: boolean, listed: Node[]): string;

export interface ParseStep {
  /** The parser stopped at this script's end tag; without this or `custom`, it used up its input. */
  script: Node | null;
  /** It stopped at the start tag of a defined custom element, which glue must construct and insert. */
  custom: { placeholder: Node; parent: Node; before: Node | null } | null;
  /** The line on which the script's text starts. */
  line: number;
  /** Active elements, and elements with an `on*` or `autofocus` attribute, that it connected. */
  active: Node[];
  /** With `reportInsertions`: every node that it inserted. */
  inserted: Node[];
}
/** Lends the DOM to `gui`, which parses the document up to the next script, or to its end. */
export function parse(reportInsertions: boolean): ParseStep;
/**
 * `document.write`: puts `text` at the insertion point of the innermost script that the parser
 * is stopped at, and parses only what was written. After a step that gave a script, call it with
 * "" to go on.
 */
export function write(text: string, reportInsertions: boolean): ParseStep;
/** What the parser would put into the placeholder of a custom element goes into `element`. */
export function substituteParsed(placeholder: Node, element: Node): void;
/** The document's text that the parser has not reached, for the preload scanner. */
export function unparsedInput(): string;
/** The script that `parse` or `write` gave has run or been put off: its insertion point is gone. */
export function leaveScript(): void;
/** `document.open()`, once the document has been emptied: a new parser. `parse` closes it. */
export function reopenParser(): void;

// ---- Style: these run on `js` and need no layout ----

/** The declarations of a style attribute as longhands, with values serialised. */
export function parseDeclarations(cssText: string): [name: string, value: string, important: boolean][];
/** The value of a longhand, shorthand or custom property in `cssText`; "" if it has none. */
export function getDeclaration(cssText: string, name: string): string;
/** The new, serialised `cssText`. An empty value removes; an invalid one gives undefined. */
export function setDeclaration(
  cssText: string,
  name: string,
  value: string,
  important: boolean,
): string | undefined;
export function normalizeDeclarations(cssText: string): string;
/** Every longhand and shorthand that the style engine knows. */
export function cssPropertyNames(): string[];
/** The source text of each top-level rule. */
export function splitRules(css: string): string[];
/**
 * The sheet of a `<link>`, or one that replaces the text of a `<style>` (null takes it away).
 * A `<style>` needs no call: its text is used as it is.
 */
export function setSheet(element: Node, css: string | null, baseUrl: string): void;
/** Gives the bytes of an absolute URL that `resourceWanted` or an `<img>` asked for. */
export function provideResource(url: string, bytes: Uint8Array): void;
/** Undefined when the bytes are no image that can be drawn. */
export function imageSize(bytes: Uint8Array): [width: number, height: number] | undefined;
/** The base for relative URLs in styles and images. */
export function setBaseUrl(url: string): void;

// ---- Layout: each lends the DOM to `gui`, which first brings style and layout up to date ----

export interface Box {
  /** The border box in the viewport, with transforms. */
  x: number;
  y: number;
  width: number;
  height: number;
  /** One for each line of an inline element. */
  rects: [x: number, y: number, width: number, height: number][];
  offsetParent: Node | null;
  offsetLeft: number;
  offsetTop: number;
  offsetWidth: number;
  offsetHeight: number;
  clientLeft: number;
  clientTop: number;
  clientWidth: number;
  clientHeight: number;
  paddingLeft: number;
  paddingTop: number;
  contentWidth: number;
  contentHeight: number;
  /** For the root element, those of the viewport. */
  scrollLeft: number;
  scrollTop: number;
  scrollWidth: number;
  scrollHeight: number;
}
/** Not rounded. Null for an element that is not rendered. */
export function measure(element: Node): Box | null;
/** The matrix from a rendered element's border box to the viewport. An inline element or a row has none. */
export function placement(element: Node): number[] | undefined;
/** Whether `measure` would find one. */
export function hasBox(element: Node): boolean;
/** The resolved value; "" for an unknown property or an element outside the document. */
export function computedValue(element: Node, property: string, pseudoElement?: string): string;
export function computedPropertyNames(): string[];
export function elementsAt(x: number, y: number): Node[];
/** The position in the value of `field` that is nearest to the point; null if the field is not there. */
export function caretPositionAt(field: Node, x: number, y: number): number | null;
/** Scrolls an element, or the viewport for null, as far as it can go. True if it moved. */
export function scrollTo(element: Node | null, x: number, y: number): boolean;
/** The query as serialised, and whether it matches. */
export function matchMedia(query: string): [media: string, matches: boolean];
/** What media queries are told from now on. `features` has the values of those that take keywords. */
export function emulateMedia(
  isPrint: boolean,
  features: Record<string, string>,
  screen?: [width: number, height: number, pixelRatio: number],
): void;
export function resizeTab(width: number, height: number): void;
/** For `Date`, in the whole process. Undefined for the machine's own. */
export function emulateTimeZone(name: string | undefined): void;
/** Brings the picture up to date, even in a run that makes none. */
export function drawFrame(): void;
export function supportsCondition(condition: string): boolean;

// ---- Frames: a change to the main document asks for one by itself ----

/** With `observable`, page code will run in it, so exploration treats it as a choice. */
export function requestFrame(observable: boolean): void;
/** Whether an idle period starts although a frame is due. The platform allows either order. */
export function idlePeriodGoesFirst(): boolean;
export interface AnimationEvent {
  element: Node;
  type:
    | "animationstart"
    | "animationiteration"
    | "animationend"
    | "animationcancel"
    | "transitioncancel"
    | "transitionrun"
    | "transitionstart"
    | "transitionend";
  /** The animation's or the property's name. */
  name: string;
  elapsedTime: number;
}
/** Advances CSS animations to the frame's time. Call it first in each rendering update. */
export function updateAnimations(): AnimationEvent[];
/** Style, layout and paint, as far as anything changed. */
export function paint(): void;
/**
 * Sends input by way of `gui` and `event-trigger`. `steps` is a user-interaction task, and gets
 * the element that `gui` found at the point; null with no point.
 */
export function routeInput(
  label: Label,
  point: [x: number, y: number] | null,
  steps: (target: Node | null) => void,
): void;

// ---- What scripts show beside markup and style sheets ----

/** The time of animations, in milliseconds. It stands still during a task. */
export function animationTime(): number;
/** Asks for a frame that does not keep the tab from being idle. */
export function requestEndlessFrame(): void;
/** A null value stands for the one that the property would have without the effect. It holds no `var()`. */
export type EffectEnd = [value: string | null, composite: string];
/** The whole of a running animation, for `compositor`. Times are in seconds, and `start` is after the delay. */
export interface Course {
  start: number;
  rate: number;
  duration: number;
  iterations: number;
  direction: string;
  fill: string;
  easing: string;
  stops: [offset: number, value: string | null, easing: string][];
}
export type Effect = [
  longhand: string,
  from: EffectEnd,
  to: EffectEnd,
  progress: number,
  course: Course | null,
];
/** Replaces all that `Animation` objects do to the element. The lowest priority comes first. */
export function setEffects(element: Node, effects: Effect[]): void;
/** Times are in milliseconds. */
export interface CssAnimation {
  element: Node;
  isTransition: boolean;
  /** The animation's or the property's name. */
  name: string;
  /** When its delay began. */
  since: number;
  delay: number;
  duration: number;
  iterations: number;
  isPaused: boolean;
}
/** The CSS animations and transitions that are running or filling, once styles are up to date. */
export function cssAnimations(): CssAnimation[];
/** Makes `time` its current time, or with undefined cancels it. */
export function steerCssAnimation(
  element: Node,
  name: string,
  time: number | undefined,
  isPaused: boolean,
): void;
/** The property takes its end value at once. */
export function endCssTransition(element: Node, property: string, isCancelled: boolean): void;
/** Brings styles up to date if a sheet may have a transition, which needs an old style to start from. */
export function prepareForTransitions(): void;
/** With no role, takes it out. An element of a higher `order` lies on top. */
export function setTopLayer(element: Node, role?: "popover" | "modal", order?: number): void;
/** Paints a caret for one end, and a highlight for two. Each is in a text, a `br` or an empty block. */
export function showSelection(ends: [node: Node, offset: number][]): void;
export type CharacterBox = [
  start: number,
  end: number,
  left: number,
  top: number,
  right: number,
  bottom: number,
  isRightToLeft: number,
];
/** Of the characters of a text that are shown, line by line and from the left. A `br` has one. Forces layout. */
export function characterBoxes(node: Node, start: number, end: number): CharacterBox[];
/** What `provideResource` was given. */
export function providedResource(url: string): Uint8Array;
export function isFont(file: Uint8Array): boolean;
export function addFont(
  family: string,
  weight: number,
  isItalic: boolean,
  file: Uint8Array,
  isForCanvasOnly: boolean,
): void;
/** Made on request, since few pages draw. */
export function drawingNatives(): typeof import("./canvas/drawing-natives");

// ---- The browser process ----

export function reply(command: number, json?: string): void;
/** `key` is that of an entry of words/catalogue, and `values` fill it in. */
export function refuse(command: number, key: string, values?: Record<string, string>): void;
export function watchTasks(on: boolean): void;
/** `--until` was met: no further task runs. */
export function finish(): void;
/** Call after the `load` event. */
export function notifyLoaded(): void;
export function notifyTitle(title: string): void;
/** The document's own history changed: the URL of its current entry, and whether that entry is new. */
export function notifyHistory(url: string, pushed: boolean): void;
/** Asks for a new document. This one runs on until the `unload` hook. */
export function navigate(
  url: string,
  replace: boolean,
  post?: { contentType: string; body: Uint8Array },
): void;
/** The next URL has a password in this parameter of its query, which traces must leave out. */
export function notePasswordInUrl(encodedName: string): void;
/** A script has read a `file:` URL's contents in a way that Chromium refuses. */
export function noteLocalFileRead(url: string): void;
/** Moves by `delta` documents in the tab's history; 0 reloads. */
export function traverse(delta: number): void;
/** Drops the navigation that this navigable has under way, unless the user began it. */
export function stopNavigation(): void;
/** Gives the first `about:blank` of a frame or a popup its realm, if it has none. */
export function makeInitialDocument(id: number): void;
/** Prints the dialog, and blocks where someone can answer. Null means dismissed. */
export function dialog(
  kind: "alert" | "confirm" | "prompt" | "beforeunload",
  message: string,
  defaultValue: string,
): string | null;
export function cookies(): string;
export function setCookie(cookie: string): void;
/** These throw the SecurityError or QuotaExceededError DOMException. */
export function storageKeys(session: boolean): string[];
export function storageGet(session: boolean, key: string): string | null;
/** A null value removes the key, and a null key clears the area. */
export function storageSet(session: boolean, key: string | null, value: string | null): void;

// ---- Frames and popups ----

export interface NavigableInfo {
  parent: number | undefined;
  opener: number | undefined;
  name: string;
  /** A frame's viewport, as its parent last laid it out. */
  width: number;
  height: number;
  /** Its current document, for `callIn`. */
  document: number;
  isPopup: boolean;
  /** Whether that document is in this process. */
  isLocal: boolean;
  isSameOrigin: boolean;
  isRemoved: boolean;
  isClosing: boolean;
}
export interface NavigationOptions {
  replace?: boolean;
  post?: { contentType: string; body: Uint8Array };
  /** Of a `srcdoc` or a `blob:` URL. */
  content?: { contentType: string; body: Uint8Array };
  baseUrl?: string;
  hidesReferrer?: boolean;
}
export function describeNavigable(id: number): NavigableInfo | undefined;
/** Those of the group, oldest first. */
export function allNavigables(): number[];
export function childNavigables(id: number): number[];
/** Its WindowProxy for this document's origin. */
export function windowOf(id: number): any;
/** These two give undefined if the browser process refuses, which then says why. */
export function createFrame(
  name: string,
  flags: number,
  baseUrl: string,
  referrer: string,
): number | undefined;
export function openPopup(name: string, baseUrl: string, referrer: string): number | undefined;
/** Opens a tab that has no opener. */
export function openUnrelated(name: string, url: string, options: NavigationOptions): void;
/** Unloads its documents in this process at once. */
export function removeFrame(id: number): void;
export function restrictFrame(id: number, flags: number): void;
/** Tells whether the size is new. */
export function resizeFrame(id: number, width: number, height: number): boolean;
export function renameNavigable(id: number, name: string): void;
export function disownOpener(): void;
export function closePopup(id: number): void;
export function mayNavigate(id: number): boolean;
export function navigateNavigable(id: number, url: string, options: NavigationOptions): void;
/** `targetOrigin` is "*", "/" or an origin. */
export function postToWindow(id: number, targetOrigin: string, value: unknown, transfer?: object[]): void;
export function jointHistoryLength(): number;
export function traverseJointHistory(delta: number): void;
/** The document has moved by that many of its own entries. */
export function notifyTraversed(delta: number): void;
/** For a parent in another process. */
export function notifyFocused(): void;
/** For a frame in another process. */
export function blurFrame(frame: number): void;
/** Has a frame carry out an input command: at a selector, at a point, or with neither where its focus is. */
export function passCommand(
  command: number,
  frame: number,
  selector?: string,
  point?: [number, number],
): void;
/** Where the content of each frame is in the viewport, for pictures. */
export function placeFrames(
  frames: { element: Node; id: number; x: number; y: number; width: number; height: number }[],
): void;
export function setViewport(width: number, height: number): void;
/**
 * Calls a glue module's export in the realm of a document. It does nothing if this process has no such realm.
 * Give another origin only primitives.
 */
export function callIn(document: number | undefined, module: string, name: string, ...values: unknown[]): any;
/** A function that calls `steps` with its caller's document, and then its own arguments. */
export function withCaller(name: string, length: number, steps: (caller: number, ...rest: any[]) => any): any;
/** The node's document, if that is shown by another realm's window. */
export function foreignOwner(node: Node): number | undefined;

// A test driver

export function isDriven(): boolean;
/** A new global object with only the language's built-ins, and the way to run a classic script there. */
export function createWorld(): { global: any; evaluate(source: string, url: string): any };
export function collectGarbage(): void;
/** The methods that outlive a document, with the JSON of their parameters. It waits for the driver. */
export function standingCalls(): [method: string, params: string][];
export function answerDriver(id: number, json: string): void;
export function refuseDriver(id: number, message: string): void;
export function tellDriver(method: string, json: string): void;
