// https://drafts.csswg.org/css-font-loading/#fontface-interface

const { markHandled, queueTask, resolveUrl } = require("runtime/native");
const native = require("renderer/native");
const { Brand } = require("runtime/brand");
const { Promise, defineProperty } = require("runtime/intrinsics");
const { bytesOf, defineInterface, domException, requireArguments, toDictionary } = require("runtime/webidl");
const { toWeight, unquoted } = require("renderer/fonts/font-shorthand");
const { loadSubresource } = require("renderer/loading/subresources");
const { state } = require("renderer/window/document-state");

const DESCRIPTORS = {
  style: "normal",
  weight: "normal",
  stretch: "normal",
  unicodeRange: "U+0-10FFFF",
  variant: "normal",
  featureSettings: "normal",
  variationSettings: "normal",
  display: "auto",
  ascentOverride: "normal",
  descentOverride: "normal",
  lineGapOverride: "normal",
  sizeAdjust: "100%",
};
const SOURCE = /url\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)(?:\s*format\(([^)]*)\))?/gi;

/** @type {Brand<Face>} */
const faces = new Brand("FontFace");

/** @type {(source: string, baseUrl: string) => string[]} Without formats that no browser reads any more. */
const urlsIn = (source, baseUrl) =>
  [...source.matchAll(SOURCE)]
    .filter(([, url, format = ""]) => !/embedded-opentype|svg/.test(format) && !/\.(eot|svg)\b/.test(url))
    .flatMap(([, url]) => resolveUrl(unquoted(url), baseUrl) ?? []);

class Face {
  /** @type {"unloaded" | "loading" | "loaded" | "error"} */
  status = "unloaded";
  loaded = Promise.withResolvers();
  /** @type {string[]} */
  urls = [];
  /** @type {Uint8Array | null} From its loading until the page is given it. */
  file = null;
  /** @type {((face: Face) => void) | null} Set while it is in `document.fonts`. */
  onStatusChange = null;
  isFromStyleSheet = false;

  /**
   * @param {object} wrapper
   * @param {string} family
   * @param {Record<string, unknown>} given
   */
  constructor(wrapper, family, given) {
    const descriptors = Object.entries(DESCRIPTORS).map(([name, initial]) => [
      name,
      `${given[name] ?? initial}`,
    ]);
    this.wrapper = wrapper;
    /** @type {Record<string, string>} */
    this.descriptors = { family, ...Object.fromEntries(descriptors) };
    markHandled(this.loaded.promise);
    faces.attach(wrapper, this);
  }

  get weight() {
    return toWeight(this.descriptors.weight);
  }

  get isItalic() {
    return this.descriptors.style !== "normal";
  }

  /** @param {Face["status"]} status */
  setStatus(status) {
    this.status = status;
    this.onStatusChange?.(this);
  }

  /** @type {(name: string, message: string) => void} */
  fail(name, message) {
    this.loaded.reject(domException(name, message));
    this.setStatus("error");
  }

  /** @param {Uint8Array | undefined} file @returns {boolean} Whether it is a font. */
  accept(file) {
    if (!file || !native.isFont(file)) return false;
    this.file = file;
    this.loaded.resolve(this.wrapper);
    this.setStatus("loaded");
    return true;
  }

  load() {
    if (this.status !== "unloaded") return;
    this.setStatus("loading");
    const failToFetch = () => this.fail("NetworkError", "A network error occurred.");
    /** @param {number} index */
    const tryFrom = (index) => {
      const receive = (/** @type {Uint8Array | undefined} */ file) =>
        this.accept(file) || (index + 1 < this.urls.length ? tryFrom(index + 1) : failToFetch());
      if (this.isFromStyleSheet)
        require("renderer/loading/style-resources").whenProvided(this.urls[index], receive);
      else loadSubresource(this.urls[index], "font", "anonymous", (response) => receive(response?.bytes));
    };
    if (this.urls.length > 0) tryFrom(0);
    else queueTask("dom-manipulation", "font-load", failToFetch);
  }

  /** Lets text use it. Layout has a style sheet's fonts already. */
  show() {
    if (this.file)
      native.addFont(
        unquoted(this.descriptors.family),
        this.weight,
        this.isItalic,
        this.file,
        this.isFromStyleSheet,
      );
    this.file = null;
  }
}

class FontFace {
  /**
   * @param {string} family
   * @param {unknown} source The `src` descriptor, or a file's bytes.
   */
  constructor(family, source, descriptors = undefined) {
    requireArguments(arguments.length, 2, "FontFace");
    const [face, bytes] = [
      new Face(this, `${family}`, toDictionary(descriptors, "FontFace")),
      bytesOf(source),
    ];
    if (bytes) {
      if (!face.accept(bytes.slice())) face.fail("SyntaxError", "Invalid font data in ArrayBuffer.");
    } else if (/^\s*(url|local)\(/i.test(`${source}`)) {
      face.urls = urlsIn(`${source}`, state.baseUrl);
    } else {
      face.fail("SyntaxError", `The source provided ('${source}') could not be parsed as a value list.`);
    }
  }

  get status() {
    return faces.of(this).status;
  }

  get loaded() {
    return faces.promise(this, (face) => face.loaded.promise);
  }

  load() {
    return faces.promise(this, (face) => {
      face.load();
      return face.loaded.promise;
    });
  }
}
for (const name of ["family", ...Object.keys(DESCRIPTORS)]) {
  defineProperty(FontFace.prototype, name, {
    get() {
      return faces.of(this).descriptors[name];
    },
    set(value) {
      faces.of(this).descriptors[name] = `${value}`;
    },
    configurable: true,
  });
}

module.exports = { Face, FontFace: defineInterface(FontFace), faces, urlsIn };
