// What the browser itself says in a page's console, such as why a load failed.

const native = require("runtime/native");
const { settings } = require("runtime/settings");

/** @type {(level: "warn" | "error", text: string) => void} */
function print(level, text) {
  native.print(level, text);
  settings.driver?.message(level, text);
}

module.exports = { print };
