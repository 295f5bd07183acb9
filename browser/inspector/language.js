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
 * Both wordings stand side by side where they are used, so neither can be forgotten.
 * @param {string} english
 * @param {string} chinese
 */
export function t(english, chinese) {
  return language === "zh" ? chinese : english;
}

/** @param {Translated} words */
export function translated(words) {
  return words[language] || words.en;
}
