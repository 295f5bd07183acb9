// A face for each `@font-face` rule. Blitz loads them all, whether or not any text uses them.

const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { unquoted } = require("renderer/fonts/font-shorthand");
const { isProvided, providedCount } = require("renderer/loading/style-resources");
const { sheetOf } = require("renderer/loading/style-sheets");

/** @typedef {InstanceType<typeof import("renderer/fonts/font-face").Face>} Face */

const FACES = /** @type {any} */ (privateSymbol("font faces"));
const RULE = /@font-face\s*\{([^}]*)\}/gi;
const DESCRIPTOR = /([\w-]+)\s*:((?:\([^)]*\)|"[^"]*"|[^;])*)/g;

let countWhenPrepared = 0;

/** @type {(block: string, baseUrl: string) => Face[]} */
function faceOfRule(block, baseUrl) {
  const { Face, FontFace, urlsIn } = require("renderer/fonts/font-face");
  const toMember = (/** @type {string} */ name) =>
    name
      .toLowerCase()
      .replace("font-", "")
      .replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const given = Object.fromEntries(
    [...block.matchAll(DESCRIPTOR)].map(([, name, value]) => [toMember(name), value.trim()]),
  );
  if (!given.family || !given.src) return [];
  const face = new Face(create(FontFace.prototype), unquoted(given.family), given);
  return [Object.assign(face, { urls: urlsIn(given.src, baseUrl).slice(0, 1), isFromStyleSheet: true })];
}

/** @type {() => Face[]} */
function styleSheetFaces() {
  return native.querySelectorAll(native.mainDocument(), "style, link").flatMap((owner) => {
    const { text, baseUrl = "", disabled } = sheetOf(owner) ?? {};
    if (!text || disabled) return [];
    if (owner[FACES]?.text !== text) {
      const rules = [...text.replace(/\/\*[^]*?\*\//g, "").matchAll(RULE)];
      owner[FACES] = { text, faces: rules.flatMap(([, block]) => faceOfRule(block, baseUrl)) };
    }
    return owner[FACES].faces;
  });
}

/** Gives canvases the fonts that have arrived since the last call. */
function prepareForCanvas() {
  if (countWhenPrepared === providedCount()) return;
  countWhenPrepared = providedCount();
  for (const face of styleSheetFaces().filter(({ urls }) => isProvided(urls[0]))) {
    face.load();
    face.show();
  }
}

module.exports = { prepareForCanvas, styleSheetFaces };
