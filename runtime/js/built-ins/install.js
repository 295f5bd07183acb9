// What V8 has of the language and QuickJS lacks, as far as snippets rely on it.

const { Date, Number, BigInt, String, exec, indexOf, parseJson } = require("runtime/intrinsics");
const { defineLazy } = require("runtime/webidl");

/** @type {(prototype: object, name: string, path: string) => void} */
function replaceMethod(prototype, name, path) {
  defineLazy(prototype, name, () => require(path)[name]);
}

function installLocaleMethods() {
  replaceMethod(Number.prototype, "toLocaleString", "runtime/built-ins/locale-numbers");
  replaceMethod(BigInt.prototype, "toLocaleString", "runtime/built-ins/locale-numbers");
  replaceMethod(Date.prototype, "toLocaleString", "runtime/built-ins/locale-dates");
  replaceMethod(Date.prototype, "toLocaleDateString", "runtime/built-ins/locale-dates");
  replaceMethod(Date.prototype, "toLocaleTimeString", "runtime/built-ins/locale-dates");
  replaceMethod(String.prototype, "localeCompare", "runtime/built-ins/locale-compare");
}

function installPromiseAny() {
  const { any } = Promise;
  defineLazy(Promise, "any", () => require("runtime/built-ins/promise-any").wordedAny(any));
}

const json = {
  /** @type {(text: any, reviver?: any) => any} `JSON.parse`, with V8's errors. */
  parse(text, reviver) {
    try {
      return parseJson(text, reviver);
    } catch (error) {
      throw require("runtime/errors/json-wording").rewordJsonError(error, text);
    }
  },
};

const REGEXP_STATIC = /RegExp(\.(\$[1-9_]|input|lastMatch|lastParen|leftContext|rightContext)|\[["']\$)/y;

/**
 * Takes each source before it runs. Keeping `RegExp.$1` up to date slows every match, so that
 * starts only with the first source that mentions it.
 * @param {string} source
 */
function provideFor(source) {
  for (let at = indexOf(source, "RegExp"); at >= 0; at = indexOf(source, "RegExp", at + 1)) {
    REGEXP_STATIC.lastIndex = at;
    if (!exec(REGEXP_STATIC, source)) continue;
    require("runtime/built-ins/regexp-statics");
    break;
  }
  return source;
}

/**
 * A local TypeScript file runs with its types stripped. What a server sends is left as it is.
 * @type {(source: string, url: string) => { source: string, isModule?: boolean }}
 */
function withoutTypes(source, url) {
  const isTypeScript = exec(/^file:[^?#]*\.[cm]?ts([?#]|$)/, url);
  return isTypeScript ? require("runtime/typescript").asJavaScript(source, url) : { source };
}

module.exports = {
  withoutTypes,
  installLocaleMethods,
  installPromiseAny,
  parseJsonAsV8: json.parse,
  provideFor,
};
