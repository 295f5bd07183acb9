// `localeCompare` in the three levels of Unicode collation: letters, then accents, then case.
// Beyond ASCII and accented letters, characters keep the order of their code points.
// https://www.unicode.org/reports/tr10/#Multi_Level_Comparison

const {
  String,
  TypeError,
  exec,
  fromCharCode,
  indexOf,
  toLowerCase,
  uncurry,
} = require("runtime/intrinsics");
const { languageOf, optionsOf, warnIgnored } = require("runtime/built-ins/locale");

const METHOD = "localeCompare";

/** These come before all else, in this order. */
const BEFORE_LETTERS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789";

const normalize = uncurry(String.prototype.normalize);

/** @param {string} character */
function weightOf(character) {
  const rank = indexOf(BEFORE_LETTERS, character);
  return rank < 0 ? character : fromCharCode(rank + 1);
}

/**
 * A string for each level, to be compared by code unit.
 * @type {(text: string, numeric: boolean) => { letters: string, accents: string, cases: string }}
 */
function sortKeyOf(text, numeric) {
  const key = { letters: "", accents: "", cases: "" };
  const decomposed = normalize(text, "NFD");
  const unit = numeric ? /(?:0*(\d+)|([^]))([\u0300-\u036f]*)/g : /()([^])([\u0300-\u036f]*)/g;
  for (let match; (match = exec(unit, decomposed));) {
    const { 1: number, 2: character = "", 3: accents } = match;
    const lower = toLowerCase(character);
    // Of two numbers, the longer is the greater.
    key.letters += number ? weightOf("0") + fromCharCode(number.length) + number : weightOf(lower);
    key.accents += `${accents}\0`;
    key.cases += lower === character ? "0" : "1";
  }
  return key;
}

/** @type {(a: string, b: string) => number} */
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

module.exports = {
  /** @param {unknown} that */
  localeCompare(that, locales = undefined, options = undefined) {
    if (this === undefined || this === null) {
      throw new TypeError("String.prototype.localeCompare called on null or undefined");
    }
    const [first, second] = [`${this}`, `${that}`];
    if (languageOf(METHOD, locales) === "zh" && exec(/[\u4e00-\u9fff]/, first + second)) {
      warnIgnored(METHOD, "the pinyin order of Chinese characters");
    }
    const { numeric, sensitivity = "variant" } = optionsOf(METHOD, options, ["numeric", "sensitivity"]);
    const [a, b] = [sortKeyOf(first, numeric), sortKeyOf(second, numeric)];
    /** @type {(level: string) => boolean} */
    const heeds = (level) => sensitivity === level || sensitivity === "variant";
    return (
      compare(a.letters, b.letters) ||
      (heeds("accent") && compare(a.accents, b.accents)) ||
      (heeds("case") && compare(a.cases, b.cases)) ||
      0
    );
  },
};
