// There is no `Intl`. The locale methods know American English, mainland Chinese and a few options,
// and say so when they are asked for more.

const { print } = require("runtime/native");
const { exec, includes, isArray, keys, push } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");

/** @type {string[]} */
const mentioned = [];

/** @type {(method: string, what: string) => void} */
function warnIgnored(method, what) {
  const text = `${method} ignores ${what}: tabscope has no Intl.`;
  if (includes(mentioned, text)) return;
  push(mentioned, text);
  print("warn", text);
}

/** @type {(method: string, locales: unknown) => "en" | "zh"} */
function languageOf(method, locales) {
  const tag = `${(isArray(locales) ? locales[0] : locales) ?? settings.language}`;
  if (exec(/^zh(-hans)?(-cn)?$/i, tag)) return "zh";
  if (!exec(/^(en(-us)?|default)$/i, tag)) warnIgnored(method, `the locale "${tag}"`);
  return "en";
}

/** @type {(method: string, options: any, known: string[]) => Record<string, any>} */
function optionsOf(method, options = {}, known) {
  for (const name of keys(options)) {
    if (options[name] !== undefined && !includes(known, name)) warnIgnored(method, `the option "${name}"`);
  }
  return options;
}

module.exports = { languageOf, optionsOf, warnIgnored };
