// The lists in SVG's attributes. One syntax error makes the whole list invalid. https://svgwg.org/svg2-draft/types.html#syntax

const NUMBER = /[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?/;

/**
 * Makes a reader of items that white space or one comma may separate. It gives each item's match.
 * @type {(item: RegExp) => (text: string) => RegExpMatchArray[]}
 */
function listOf(item) {
  const pattern = new RegExp(`(${item.source})\\s*(?:,\\s*(?=\\S))?`, "gy");
  return (text) => (text.trim().replace(pattern, "") === "" ? [...text.trim().matchAll(pattern)] : []);
}

const readNumbers = listOf(NUMBER);

/** @type {(text: string) => number[]} */
const numbersIn = (text) => readNumbers(text).map(([, number]) => +number);

module.exports = { NUMBER, listOf, numbersIn };
