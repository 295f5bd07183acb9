// Which interface an element has. https://html.spec.whatwg.org/multipage/dom.html#element-interface

const { isValidCustomName } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { positionOf } = require("renderer/dom/infra");
const { GENERIC, PLAIN, SVG, WRITTEN } = require("renderer/html/interface-table");

/** @type {Record<string, any>} */
const built = create(null);

/** @type {(name: string) => any} */
function interfaceNamed(name) {
  if (WRITTEN[name]) return require(`renderer/${WRITTEN[name][0]}`)[name];
  const { plainInterface } = require("renderer/html/reflect");
  if (SVG[name]) {
    const { addSvgAttributes } = require("renderer/svg/attributes");
    return (built[name] ??= addSvgAttributes(plainInterface(name, interfaceNamed(SVG[name][1]))));
  }
  const { 1: reflected, 2: base = "HTMLElement" } = PLAIN[name];
  return (built[name] ??= plainInterface(name, interfaceNamed(base), reflected));
}

/** @type {(names: string, localName: string) => boolean} */
const lists = (names, localName) => names === localName || positionOf(` ${names} `, ` ${localName} `) >= 0;

/** @param {string} localName */
function htmlInterfaceFor(localName) {
  for (const name in WRITTEN) if (lists(WRITTEN[name][1], localName)) return interfaceNamed(name);
  for (const name in PLAIN) if (lists(PLAIN[name][0], localName)) return interfaceNamed(name);
  const known = lists(GENERIC, localName) || isValidCustomName(localName);
  return interfaceNamed(known ? "HTMLElement" : "HTMLUnknownElement");
}

/** @param {string} localName */
function svgInterfaceFor(localName) {
  for (const name in SVG) if (SVG[name][0] === localName) return interfaceNamed(name);
  return interfaceNamed("SVGElement");
}

module.exports = { htmlInterfaceFor, interfaceNamed, svgInterfaceFor };
