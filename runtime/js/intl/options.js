// Reads the options of a constructor. https://tc39.es/ecma402/#sec-abstract-operations

const { Math, Object, RangeError, TypeError, create, exec, includes } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");

const STYLES = ["long", "short", "narrow"];

/** @type {(value: any, name: string, least: number, most: number) => number | undefined} */
function toIntegerOption(value, name, least, most) {
  if (value === undefined) return undefined;
  const number = +value;
  if (!(number >= least && number <= most)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(number);
}

class Options {
  /** @type {Record<string, any>} */
  #values;
  #owner;

  /**
   * @param {unknown} values
   * @param {string} owner Such as "Intl.Collator", for errors.
   * @param {boolean} [mustBeObject] The newer constructors take no primitive.
   */
  constructor(values, owner, mustBeObject = false) {
    if (mustBeObject && values !== undefined && !isObject(values)) {
      throw new TypeError("Incorrect options information provided");
    }
    if (values === null) throw new TypeError(`${owner} called on null or undefined`);
    this.#values = values === undefined ? create(null) : Object(values);
    this.#owner = owner;
  }

  /** @param {string} name */
  raw(name) {
    return this.#values[name];
  }

  /** @type {(name: string, value: unknown) => RangeError} */
  outOfRange(name, value) {
    return new RangeError(`Value ${value} out of range for ${this.#owner} options property ${name}`);
  }

  /** @type {(name: string, allowed?: readonly string[]) => string | undefined} */
  string(name, allowed) {
    const value = this.#values[name];
    if (value === undefined) return undefined;
    const text = `${value}`;
    if (allowed && !includes(allowed, text)) throw this.outOfRange(name, text);
    return text;
  }

  /**
   * The first of `allowed` is the default.
   * @type {(name: string, allowed: readonly string[]) => string}
   */
  choice(name, allowed) {
    return this.string(name, allowed) ?? allowed[0];
  }

  /** @param {string} name */
  boolean(name) {
    const value = this.#values[name];
    return value === undefined ? undefined : !!value;
  }

  /** @type {(name: string, least: number, most: number) => number | undefined} */
  integer(name, least, most) {
    return toIntegerOption(this.#values[name], name, least, most);
  }

  /**
   * The value of a locale's keyword, such as a calendar.
   * @param {string} name
   */
  keyword(name) {
    const value = this.string(name);
    if (value !== undefined && !exec(/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i, value)) {
      throw new RangeError(`Invalid ${name} : ${value}`);
    }
    return value?.toLowerCase();
  }

  /** Both matchers do the same here. */
  checkLocaleMatcher() {
    this.string("localeMatcher", ["lookup", "best fit"]);
  }
}

module.exports = { Options, STYLES, toIntegerOption };
