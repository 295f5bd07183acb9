// What V8 has of the language and QuickJS lacks, as far as snippets rely on it.

const {
  Date,
  Number,
  BigInt,
  String,
  exec,
  indexOf,
  parseJson,
  typedArrayPrototype,
} = require("runtime/intrinsics");
const { defineLazy } = require("runtime/webidl");

/** @type {(type: { name: string, prototype: object }, names: string[]) => void} */
function replaceLocaleMethods({ name: type, prototype }, names) {
  const load = (/** @type {string} */ name) => require("runtime/intl/locale-methods")[type][name];
  for (let i = 0; i < names.length; i++) defineLazy(prototype, names[i], load);
}

function installIntl() {
  defineLazy(globalThis, "Intl", () => require("runtime/intl/intl").Intl);
  replaceLocaleMethods(Array, ["toLocaleString"]);
  replaceLocaleMethods({ name: "Array", prototype: typedArrayPrototype }, ["toLocaleString"]);
  replaceLocaleMethods(BigInt, ["toLocaleString"]);
  replaceLocaleMethods(Date, ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]);
  replaceLocaleMethods(Number, ["toLocaleString"]);
  replaceLocaleMethods(String, ["localeCompare", "toLocaleLowerCase", "toLocaleUpperCase"]);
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
  installIntl,
  installPromiseAny,
  parseJsonAsV8: json.parse,
  provideFor,
};
