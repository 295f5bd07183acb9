// The launcher's words, in the language that the binary would choose.

const words = require("./words.json");

function isChinese() {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const asked = /(?:^| )--lang[ =](en|zh)\b/.exec(process.argv.join(" "))?.[1];
  // Windows has none of those variables.
  return (
    asked ||
    LC_ALL ||
    LC_MESSAGES ||
    LANG ||
    Intl.DateTimeFormat().resolvedOptions().locale
  ).startsWith("zh");
}

/** @param {keyof typeof words} key @param {Record<string, string>} values */
exports.say = (key, values) =>
  words[key][isChinese() ? "zh" : "en"].replace(/\{(\w+)\}/g, (_, name) => values[name]);
