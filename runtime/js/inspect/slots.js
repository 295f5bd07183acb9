// How a platform object tells the console what to show. Without either key, its getters are shown.

/** @type {(description: string) => any} */
const slot = require("runtime/native").privateSymbol;

module.exports = {
  /** A method. A string that it returns is printed as it is, and any other value after the interface's name. */
  DESCRIBE: slot("describe"),
  /** A function from the object to its `[key, value]` pairs. */
  PAIRS: slot("pairs"),
};
