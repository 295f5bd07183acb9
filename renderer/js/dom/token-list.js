// https://dom.spec.whatwg.org/#interface-domtokenlist

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const {
  failure,
  notConstructible,
  stateOfReceiver,
  typeFailure,
  typeOfReceiver,
} = require("renderer/dom/errors");
const { createIndexedObject, makeValueIterable } = require("renderer/dom/indexed-object");
const infra = require("renderer/dom/infra");

const { addToSet, asciiLowercase, exec, filter, includes, join, map, remember, sliceList } = infra;
const { splitOnWhitespace, withoutRepeats } = infra;

/** @typedef {{ element: any, name: string, supported: readonly string[] | undefined }} Owner */

const OWNER = privateSymbol("token list owner");
const LISTS = privateSymbol("token lists");
const WHITESPACE = /[\t\n\f\r ]/;

/** @type {(list: unknown) => Owner} */
const ownerOf = (list) => stateOfReceiver(list, OWNER);

/** @type {(value: string) => readonly string[]} */
const parseTokens = remember((value) => withoutRepeats(splitOnWhitespace(value)));
const hasWhitespace = remember((token) => exec(WHITESPACE, token) !== null);

/** @type {(owner: Owner) => string | null} */
const attributeOf = ({ element, name }) => native.getAttributeNS(element, null, name);

/** @type {(owner: Owner) => readonly string[]} */
const tokensOf = (owner) => parseTokens(attributeOf(owner) ?? "");

/** @type {(owner: Owner, tokens: readonly string[]) => void} */
function update(owner, tokens) {
  if (tokens.length > 0 || attributeOf(owner) !== null)
    setAttributeValue(owner.element, owner.name, join(tokens, " "));
}

/** @type {(value: unknown, where: string) => string} */
function toToken(value, where) {
  const token = `${value}`;
  if (token === "") throw failure(where, "SyntaxError", "The token provided must not be empty.");
  if (!hasWhitespace(token)) return token;
  const message = `The token provided ('${token}') contains HTML space characters, which are not valid in tokens.`;
  throw failure(where, "InvalidCharacterError", message);
}

/** @type {(owner: Owner, added: string[]) => void} */
function addTokens(owner, added) {
  const tokens = sliceList(tokensOf(owner));
  for (let i = 0; i < added.length; i++) addToSet(tokens, added[i]);
  update(owner, tokens);
}

/** @type {(owner: Owner, removed: string[]) => void} */
function removeTokens(owner, removed) {
  const kept = filter(tokensOf(owner), (token) => !includes(removed, token));
  update(owner, kept);
}

class DOMTokenList {
  constructor() {
    throw notConstructible("DOMTokenList");
  }

  get length() {
    return tokensOf(ownerOf(this)).length;
  }

  get value() {
    return attributeOf(ownerOf(this)) ?? "";
  }

  set value(value) {
    const { element, name } = ownerOf(this);
    setAttributeValue(element, name, `${value}`);
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "DOMTokenList.item");
    return tokensOf(ownerOf(this))[index >>> 0] ?? null;
  }

  /** @param {unknown} token */
  contains(token) {
    if (token === undefined) requireArguments(arguments.length, 1, "DOMTokenList.contains");
    return includes(tokensOf(ownerOf(this)), `${token}`);
  }

  /** @param {any[]} tokens */
  add(...tokens) {
    for (let i = 0; i < tokens.length; i++) tokens[i] = toToken(tokens[i], "DOMTokenList.add");
    addTokens(ownerOf(this), tokens);
  }

  /** @param {any[]} tokens */
  remove(...tokens) {
    for (let i = 0; i < tokens.length; i++) tokens[i] = toToken(tokens[i], "DOMTokenList.remove");
    removeTokens(ownerOf(this), tokens);
  }

  /** @param {unknown} value */
  toggle(value, force = undefined) {
    if (value === undefined) requireArguments(arguments.length, 1, "DOMTokenList.toggle");
    const owner = ownerOf(this);
    const token = toToken(value, "DOMTokenList.toggle");
    const present = includes(tokensOf(owner), token);
    const wanted = force === undefined ? !present : !!force;
    if (wanted !== present) (wanted ? addTokens : removeTokens)(owner, [token]);
    return wanted;
  }

  /**
   * @param {unknown} oldValue
   * @param {unknown} newValue
   */
  replace(oldValue, newValue) {
    const where = "DOMTokenList.replace";
    requireArguments(arguments.length, 2, where);
    const owner = ownerOf(this);
    // An empty token is reported first, whichever of the two it is.
    const oldToken = toToken(newValue === "" ? "" : oldValue, where);
    const newToken = toToken(newValue, where);
    const tokens = tokensOf(owner);
    if (!includes(tokens, oldToken)) return false;
    update(owner, withoutRepeats(map(tokens, (token) => (token === oldToken ? newToken : token))));
    return true;
  }

  /** @param {unknown} token */
  supports(token) {
    requireArguments(arguments.length, 1, "DOMTokenList.supports");
    const { supported } = ownerOf(this);
    if (!supported) throw typeFailure("DOMTokenList.supports", "DOMTokenList has no supported tokens.");
    return includes(supported, asciiLowercase(`${token}`));
  }

  toString() {
    return attributeOf(ownerOf(this)) ?? "";
  }
}
defineInterface(DOMTokenList);
makeValueIterable(DOMTokenList);

/**
 * The one list over an attribute of an element.
 * @type {(element: any, name: string, supported?: readonly string[]) => any}
 */
function tokenListOf(element, name, supported) {
  const existing = element[LISTS]?.[name];
  if (existing) return existing;
  typeOfReceiver(element);
  const owner = { element, name, supported };
  const list = createIndexedObject(DOMTokenList.prototype, { items: () => tokensOf(owner) });
  list[OWNER] = owner;
  return ((element[LISTS] ??= create(null))[name] = list);
}

module.exports = { DOMTokenList, tokenListOf };
