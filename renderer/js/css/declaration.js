// CSSStyleDeclaration: a view of declarations that live elsewhere, in an attribute, a rule or `gui`.
// https://drafts.csswg.org/cssom/#the-cssstyledeclaration-interface

const native = require("renderer/native");
const {
  Proxy,
  Set,
  defineProperty,
  exec,
  getOwnPropertyDescriptor,
  includes,
  map,
  replaceAll,
  setPrototypeOf,
  toLowerCase,
} = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { DESCRIBE } = require("runtime/inspect/slots");

/**
 * @typedef {object} DeclarationSource
 * @property {() => string} read The declarations as text.
 * @property {(cssText: string) => void} write
 * @property {() => string[]} [names] For computed style, which has no text.
 * @property {(property: string) => string} [valueOfProperty] Likewise.
 * @property {object} [parentRule]
 */

const { get, has, set } = Reflect;

/** @type {string[] | undefined} */
let supportedProperties;

/** @type {(name: unknown) => string} */
function toPropertyName(name) {
  const text = `${name}`;
  return text[0] === "-" && text[1] === "-" ? text : toLowerCase(text);
}

/** @type {(style: CSSStyleDeclaration, property: string) => string} */
let readProperty;
/** @type {(style: CSSStyleDeclaration, property: string, value: unknown, important: boolean) => void} */
let writeProperty;
/** @type {(style: unknown) => string[]} */
let namesOf;

class CSSStyleDeclaration {
  /** @type {DeclarationSource} */
  #source;

  static {
    readProperty = (style, property) => {
      const source = style.#source;
      return source.valueOfProperty?.(property) ?? native.getDeclaration(source.read(), property);
    };
    writeProperty = (style, property, value, important) => {
      const source = style.#source;
      const before = source.read();
      const after = native.setDeclaration(before, property, value === null ? "" : `${value}`, important);
      if (source.names || (after !== undefined && after !== before)) source.write(after ?? before);
    };
    namesOf = (style) => {
      if (!(#source in /** @type {object} */ (style))) return [];
      const source = /** @type {CSSStyleDeclaration} */ (style).#source;
      return (
        source.names?.() ?? map(native.parseDeclarations(source.read()), (declaration) => declaration[0])
      );
    };
  }

  /**
   * @param {unknown} key
   * @param {any} source
   */
  constructor(key = undefined, source = undefined) {
    requireInternal(key);
    this.#source = source;
  }

  get cssText() {
    return native.normalizeDeclarations(this.#source.read());
  }

  set cssText(value) {
    this.#source.write(native.normalizeDeclarations(value === null ? "" : `${value}`));
  }

  get length() {
    return namesOf(this).length;
  }

  get parentRule() {
    return this.#source.parentRule ?? null;
  }

  get cssFloat() {
    return readProperty(this, "float");
  }

  set cssFloat(value) {
    writeProperty(this, "float", value, false);
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "CSSStyleDeclaration.item");
    return namesOf(this)[index >>> 0] ?? "";
  }

  /** @param {string} property */
  getPropertyValue(property) {
    requireArguments(arguments.length, 1, "CSSStyleDeclaration.getPropertyValue");
    return readProperty(this, toPropertyName(property));
  }

  /** @param {string} property */
  getPropertyPriority(property) {
    requireArguments(arguments.length, 1, "CSSStyleDeclaration.getPropertyPriority");
    const name = toPropertyName(property);
    // A shorthand is important when its important longhands alone give it a value.
    const important = native.parseDeclarations(this.#source.read()).filter((declaration) => declaration[2]);
    const cssText = important.map(([longhand, value]) => `${longhand}: ${value}`).join("; ");
    return native.getDeclaration(cssText, name) === "" ? "" : "important";
  }

  /**
   * @param {string} property
   * @param {string | null} value
   * @param {string | null} priority
   */
  setProperty(property, value, priority = "") {
    requireArguments(arguments.length, 2, "CSSStyleDeclaration.setProperty");
    const flag = toLowerCase(`${priority ?? ""}`);
    if (flag === "" || flag === "important")
      writeProperty(this, toPropertyName(property), value, flag !== "");
  }

  /** @param {string} property */
  removeProperty(property) {
    requireArguments(arguments.length, 1, "CSSStyleDeclaration.removeProperty");
    const name = toPropertyName(property);
    const value = readProperty(this, name);
    writeProperty(this, name, "", false);
    return value;
  }
}
defineInterface(CSSStyleDeclaration);

/** @type {any} */
const prototype = CSSStyleDeclaration.prototype;

defineProperty(prototype, Symbol.iterator, {
  value() {
    return namesOf(this).values();
  },
  writable: true,
  configurable: true,
});

prototype[DESCRIBE] = function () {
  return Object.fromEntries(namesOf(this).map((name) => [name, readProperty(this, name)]));
};

/**
 * Defines `style.fontSize`, `style["font-size"]` or `style.webkitTransform`, if that is what `key` is.
 * @type {(key: string | symbol) => boolean}
 */
function defineAttribute(key) {
  if (typeof key !== "string") return false;
  const property = toLowerCase(replaceAll(key, /^(?=webkit[A-Z])|(?=[A-Z])/g, "-"));
  if (!includes((supportedProperties ??= native.cssPropertyNames()), property)) return false;
  defineProperty(prototype, key, {
    get() {
      return readProperty(this, property);
    },
    set(value) {
      writeProperty(this, property, value, false);
    },
    enumerable: true,
    configurable: true,
  });
  return true;
}

/** @type {(property: string) => string} */
const toCamelCase = (property) =>
  property.replace(/^-/, "").replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

// There are over a thousand such attributes and a page uses a handful, so each is defined when a
// look-up first falls through to this object. It answers for indices too, and lists for `for...in`.
const missingAttributes = new Proxy(
  {},
  {
    get(target, key, style) {
      if (typeof key === "string" && exec(/^\d+$/, key)) return namesOf(style)[Number(key)];
      return get(defineAttribute(key) ? prototype : target, key, style);
    },
    set: (target, key, value, style) => set(defineAttribute(key) ? prototype : target, key, value, style),
    has: (target, key) => defineAttribute(key) || has(target, key),
    ownKeys: () => [...new Set(native.cssPropertyNames().map(toCamelCase))],
    getOwnPropertyDescriptor: (_, key) =>
      defineAttribute(key) ? getOwnPropertyDescriptor(prototype, key) : undefined,
  },
);
setPrototypeOf(prototype, missingAttributes);

/** @param {DeclarationSource} source */
const createDeclaration = (source) => new CSSStyleDeclaration(INTERNAL, source);

module.exports = { CSSStyleDeclaration, createDeclaration };
