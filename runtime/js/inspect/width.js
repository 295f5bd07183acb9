// How many columns of a terminal a text takes: Chinese characters and emoji take two.

const { exec } = require("runtime/intrinsics");
const { stripColors } = require("runtime/inspect/colors");

const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/u;
const WIDE =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{1b000}-\u{1b2ff}\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;

/** @param {string} text */
function displayWidth(text) {
  if (!exec(/[^ -~]/, text)) return text.length;
  let width = 0;
  for (const character of stripColors(text).normalize("NFC")) {
    if (!exec(ZERO_WIDTH, character)) width += exec(WIDE, character) ? 2 : 1;
  }
  return width;
}

module.exports = { displayWidth };
