// https://drafts.csswg.org/css-values/#absolute-lengths

/** @type {Record<string, number>} A bare number counts as pixels. */
const PIXELS_IN = { "": 1, px: 1, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 4 / 3, pc: 16 };

module.exports = { PIXELS_IN };
