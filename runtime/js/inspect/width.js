// How many columns of a terminal a text takes: Chinese characters and emoji take two.

const { stringWidth } = require("runtime/native");
const { exec, replaceAll } = require("runtime/intrinsics");
const { stripColors } = require("runtime/inspect/colors");

/** @param {string} text */
function displayWidth(text) {
  return exec(/[^ -~]/, text) ? stringWidth(replaceAll(stripColors(text), /\p{Cc}/gu, "")) : text.length;
}

module.exports = { displayWidth };
