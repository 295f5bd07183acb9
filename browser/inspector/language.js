import { boot } from "inspector/boot.js";
import { recall, remember } from "inspector/preferences.js";

/** @type {Language} */
const offered = boot.lang ?? (navigator.language.startsWith("zh") ? "zh" : "en");

// A choice is kept per offer, so that starting with another `--lang` is not overruled by an old click.
const KEY = `language.${offered}`;

/** @type {Language} */
export let language = recall(KEY, offered);

export function switchLanguage() {
  language = language === "en" ? "zh" : "en";
  remember(KEY, language);
}

/**
 * The entry of the catalogue in the reader's language, cut at its `{name}` marks. Odd items are the names.
 * @param {string} key
 * @param {unknown} [count]
 */
export function pieces(key, count) {
  const entry = boot.words[key];
  const sentence = language === "en" && count === 1 ? (entry.one ?? entry.en) : entry[language];
  return sentence.split(/\{(\w+)\}/);
}

/**
 * An entry of the catalogue in `words/catalogue/`, with `values` in place of its marks.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function say(key, values = {}) {
  return pieces(key, values.count)
    .map((piece, index) => (index % 2 ? values[piece] : piece))
    .join("");
}

/** @param {Translated} words */
export function translated(words) {
  return words[language] || words.en;
}
