// https://tc39.es/ecma402/#segmenter-objects

const { intlNatives } = require("runtime/native");
const { Math, Symbol, slice } = require("runtime/intrinsics");
const { canonicalizeLocaleList, resolveLocale } = require("runtime/intl/locales");
const { Options } = require("runtime/intl/options");
const { Service } = require("runtime/intl/service");

const icu = intlNatives();

class Segments {
  #input;
  #isWords;
  #boundaries;

  /** @param {string} input @param {string} granularity */
  constructor(input, granularity) {
    this.#input = input;
    this.#isWords = granularity === "word";
    this.#boundaries = icu.boundaries(input, granularity);
  }

  /** @param {number} place Among the segments. */
  #describe(place) {
    const { offsets, endsWord } = this.#boundaries;
    const [input, index] = [this.#input, offsets[place]];
    const data = { segment: slice(input, index, offsets[place + 1]), index, input };
    return this.#isWords ? { ...data, isWordLike: endsWord[place + 1] } : data;
  }

  /** @param {any} index */
  containing(index) {
    const offset = Math.trunc(+index) || 0;
    if (offset < 0 || offset >= this.#input.length) return undefined;
    const { offsets } = this.#boundaries;
    let low = 0;
    for (let high = offsets.length - 1; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (offsets[middle] <= offset) low = middle;
      else high = middle;
    }
    return this.#describe(low);
  }

  *[Symbol.iterator]() {
    for (let place = 0; place + 1 < this.#boundaries.offsets.length; place++) yield this.#describe(place);
  }
}

const service = new Service("Segmenter", (locales, given) => {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.Segmenter", true);
  options.checkLocaleMatcher();
  const granularity = options.choice("granularity", ["grapheme", "word", "sentence"]);
  return { locale: resolveLocale(requested).locale, granularity };
});

const Segmenter = service.defineConstructor({
  resolvedOptions() {
    return { ...service.slotsOf(this, "resolvedOptions") };
  },

  /** @param {unknown} input */
  segment(input) {
    const { granularity } = service.slotsOf(this, "segment");
    return new Segments(`${input}`, granularity);
  },
});

module.exports = { Segmenter };
