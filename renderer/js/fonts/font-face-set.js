// `document.fonts`. https://drafts.csswg.org/css-font-loading/#FontFaceSet-interface

const { queueTask } = require("runtime/native");
const { Promise, defineProperty, freeze } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  requireArguments,
  requireInternal,
  toCallback,
  toSequence,
} = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { failure, wrongType } = require("renderer/dom/errors");
const { faces } = require("renderer/fonts/font-face");
const { listsFamily, parseFont } = require("renderer/fonts/font-shorthand");
const { styleSheetFaces } = require("renderer/fonts/style-sheet-faces");
const { eventInterface } = require("renderer/input/events/event-interface");
const { whenCompletelyLoaded } = require("renderer/loading/load-event");
const { isProvided } = require("renderer/loading/style-resources");

/** @typedef {InstanceType<typeof import("renderer/fonts/font-face").Face>} Face */

/** @type {Set<Face>} */
const added = new Set();
/** @type {Set<Face>} Those that have been loading since the set's status became "loading". */
const batch = new Set();
let ready = Promise.withResolvers();
let isReady = false;
let isPageLoaded = false;

const FontFaceSetLoadEvent = eventInterface("FontFaceSetLoadEvent", Event, {
  fields: { fontfaces: (value, where) => freeze(toSequence(value ?? [], where)) },
});

/** @type {(type: string, listed?: Face[]) => boolean} */
const fire = (type, listed = []) =>
  dispatchTrusted(fonts, new FontFaceSetLoadEvent(type, { fontfaces: listed.map((face) => face.wrapper) }));

const isLoading = () => [...batch].some((face) => face.status === "loading");

function finishLoading() {
  if (isLoading()) return;
  const [loaded, failed] = ["loaded", "error"].map((status) =>
    [...batch].filter((face) => face.status === status),
  );
  batch.clear();
  if (loaded.length + failed.length > 0) fire("loadingdone", loaded);
  if (failed.length > 0) fire("loadingerror", failed);
  if (!isPageLoaded || batch.size > 0) return;
  isReady = true;
  ready.resolve(fonts);
}

const finishLater = () => queueTask("dom-manipulation", "fonts-event", finishLoading);

/** @param {Face} face */
function followStatus(face) {
  face.show();
  if (face.status !== "loading") return void (batch.has(face) && !isLoading() && finishLater());
  if (batch.size === 0) queueTask("dom-manipulation", "fonts-event", () => fire("loading"));
  if (isReady) [ready, isReady] = [Promise.withResolvers(), false];
  batch.add(face);
}

/** @returns {Face[]} */
function members() {
  const ofSheets = styleSheetFaces();
  for (const face of ofSheets.filter(({ onStatusChange }) => !onStatusChange)) {
    // One that arrived before anyone looked is no news.
    if (isProvided(face.urls[0])) face.load();
    face.onStatusChange = followStatus;
    if (face.urls.length > 0) face.load();
  }
  return [...ofSheets, ...added];
}

const wrappers = () => new Set(members().map((face) => face.wrapper));

/** @type {(font: unknown, where: string) => Face[]} Of each family, those that are nearest in style and weight. */
function facesFor(font, where) {
  const wanted = parseFont(`${font}`, () => 10);
  if (!wanted) throw failure(where, "SyntaxError", `Could not resolve '${font}' as a font.`);
  /** @param {Face} face */
  const distance = (face) =>
    Math.abs(face.weight - wanted.weight) + (face.isItalic === wanted.isItalic ? 0 : 1000);
  const named = members().filter((face) => listsFamily(wanted.families, face.descriptors.family));
  return named.filter((face) =>
    named.every(
      (other) => other.descriptors.family !== face.descriptors.family || distance(other) >= distance(face),
    ),
  );
}

/** @type {(value: unknown, method: string) => Face} */
function toFace(value, method) {
  const face = faces.find(value);
  if (!face) throw wrongType(`FontFaceSet.${method}`, 1, "FontFace");
  return face;
}

/** @param {Face} face */
function remove(face) {
  if (!added.delete(face)) return false;
  face.onStatusChange = null;
  if (batch.delete(face)) finishLater();
  return true;
}

class FontFaceSet extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get ready() {
    members();
    return ready.promise;
  }

  get status() {
    members();
    return batch.size > 0 ? "loading" : "loaded";
  }

  get size() {
    return members().length;
  }

  /** @param {unknown} font */
  add(font) {
    const face = toFace(font, "add");
    if (face.isFromStyleSheet || added.has(face)) return this;
    added.add(face);
    face.onStatusChange = followStatus;
    followStatus(face);
    return this;
  }

  /** @param {unknown} font */
  delete(font) {
    return remove(toFace(font, "delete"));
  }

  clear() {
    added.forEach(remove);
  }

  /** @param {unknown} font */
  has(font) {
    return members().includes(toFace(font, "has"));
  }

  /** @param {string} font */
  check(font) {
    requireArguments(arguments.length, 1, "FontFaceSet.check");
    return facesFor(font, "FontFaceSet.check").every((face) => face.status === "loaded");
  }

  /** @param {string} font */
  async load(font) {
    const wanted = facesFor(font, "FontFaceSet.load");
    wanted.forEach((face) => face.load());
    return await Promise.all(wanted.map((face) => face.loaded.promise));
  }

  /** @param {unknown} callback */
  forEach(callback, thisArg = undefined) {
    const visit = toCallback(callback, "FontFaceSet.forEach");
    for (const face of wrappers()) Reflect.apply(visit, thisArg, [face, face, this]);
  }

  entries() {
    return wrappers().entries();
  }

  keys() {
    return wrappers().keys();
  }

  values() {
    return wrappers().values();
  }
}
defineProperty(FontFaceSet.prototype, Symbol.iterator, {
  value: FontFaceSet.prototype.values,
  writable: true,
  configurable: true,
});
defineEventHandlers(FontFaceSet.prototype, ["loading", "loadingdone", "loadingerror"]);

const fonts = new FontFaceSet(INTERNAL);

whenCompletelyLoaded(() => {
  isPageLoaded = true;
  members();
  finishLoading();
});

const documentMembers = {
  get fonts() {
    return fonts;
  },
};

module.exports = { FontFaceSet: defineInterface(FontFaceSet), FontFaceSetLoadEvent, documentMembers };
