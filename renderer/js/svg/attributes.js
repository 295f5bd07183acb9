// Which SVG interface shows which attributes as objects. Their modules load when one is read.

const { isNode } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { create, defineProperty, split } = require("runtime/intrinsics");
const { illegalInvocation } = require("runtime/webidl");
const { addLazyMembers } = require("renderer/dom/registry");

const OBJECTS = /** @type {any} */ (privateSymbol("attribute objects"));
const BOX = "x y width height";

/** @type {Record<string, string | undefined>} */
const ATTRIBUTES = {
  SVGAElement: "href",
  SVGCircleElement: "cx cy r",
  SVGEllipseElement: "cx cy rx ry",
  SVGForeignObjectElement: BOX,
  SVGGraphicsElement: "transform",
  SVGImageElement: `${BOX} href`,
  SVGLineElement: "x1 y1 x2 y2",
  SVGRectElement: `${BOX} rx ry`,
  SVGSVGElement: `${BOX} viewBox`,
  SVGSymbolElement: "viewBox",
  SVGUseElement: `${BOX} href`,
};

/** @type {Record<string, string | undefined>} All the others are lengths. */
const MODULES = { href: "html/svg-element", transform: "svg/transform", viewBox: "svg/view-box" };

/** @type {Record<string, string | undefined>} Those that `geometry-members.js` has. */
const METHODS = {
  SVGGeometryElement: "getTotalLength getPointAtLength isPointInFill isPointInStroke",
  SVGGraphicsElement: "getBBox getCTM getScreenCTM",
  SVGSVGElement: "createSVGMatrix createSVGPoint createSVGRect",
  SVGTextContentElement: "getNumberOfChars getComputedTextLength getSubStringLength",
};

/** @type {<T extends Function>(Interface: T) => T} */
function addSvgAttributes(Interface) {
  const names = ATTRIBUTES[Interface.name];
  for (const name of names ? split(names, " ") : []) {
    const path = `renderer/${MODULES[name] ?? "svg/length"}`;
    defineProperty(Interface.prototype, name, {
      get() {
        if (!isNode(this)) throw illegalInvocation();
        return ((this[OBJECTS] ??= create(null))[name] ??= require(path).reflectAttribute(this, name));
      },
      enumerable: true,
      configurable: true,
    });
  }
  const methods = METHODS[Interface.name];
  const load = () => /** @type {any} */ (require("renderer/svg/geometry-members"))[Interface.name];
  if (methods) addLazyMembers(Interface.prototype, split(methods, " "), load);
  return Interface;
}

module.exports = { addSvgAttributes };
