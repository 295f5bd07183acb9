// https://w3c.github.io/mathml-core/#dom-and-javascript

const { defineInterface } = require("runtime/webidl");
const { Element } = require("renderer/dom/element");
const { addCommonMembers } = require("renderer/html/common-members");
const { extendSvgElement: addInlineStyle } = require("renderer/window/partials");

class MathMLElement extends Element {}
addCommonMembers(defineInterface(MathMLElement));
addInlineStyle(MathMLElement.prototype);

module.exports = { MathMLElement };
