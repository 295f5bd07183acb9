// `RegExp.$1` and related APIs, which loading this module installs. Every method that matches goes
// through `exec`. https://github.com/tc39/proposal-regexp-legacy-features

const { RegExp, defineProperty, exec, slice } = require("runtime/intrinsics");
const { isCalledByGlue } = require("runtime/errors/capture");

/** @type {(string | undefined)[]} */
let groups = [""];
let subject = "";
let start = 0;
let input = "";

const methods = {
  /** @this {RegExp} @param {string} text */
  exec(text) {
    const match = exec(this, text);
    if (match && !isCalledByGlue(methods.exec)) {
      // A copy, because the caller may change the result.
      groups = [...match];
      input = subject = match.input;
      start = match.index;
    }
    return match;
  },
};
defineProperty(RegExp.prototype, "exec", { value: methods.exec });

/** @type {(names: string[], get: () => string, set?: (value: unknown) => void) => void} */
function defineStatic(names, get, set = () => {}) {
  for (const name of names) defineProperty(RegExp, name, { get, set, configurable: true });
}

const lastMatch = () => groups[0] ?? "";

for (let n = 1; n <= 9; n++) defineStatic([`$${n}`], () => groups[n] ?? "");
defineStatic(["lastMatch", "$&"], lastMatch);
defineStatic(["lastParen", "$+"], () => (groups.length > 1 && groups[groups.length - 1]) || "");
defineStatic(["leftContext", "$`"], () => slice(subject, 0, start));
defineStatic(["rightContext", "$'"], () => slice(subject, start + lastMatch().length));
defineStatic(
  ["input", "$_"],
  () => input,
  (value) => (input = `${value}`),
);
