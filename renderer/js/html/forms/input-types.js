// The types of `<input>`, and the values that each accepts.
// https://html.spec.whatwg.org/multipage/input.html#states-of-the-type-attribute

const { create } = require("runtime/intrinsics");
const { getAttribute } = require("renderer/native");
const { includes, join, map } = require("renderer/dom/infra");
const { asciiLowercase } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */
/** @typedef {"value" | "default" | "default/on" | "filename"} ValueMode */

const TEXT_TYPES = ["text", "search", "url", "tel", "password", "email"];
const DATE_TYPES = ["date", "month", "week", "time", "datetime-local"];

/** @type {Record<string, ValueMode>} */
const MODES = create(null);
for (const type of [...TEXT_TYPES, ...DATE_TYPES, "number", "range", "color"]) MODES[type] = "value";
for (const type of ["hidden", "submit", "image", "reset", "button"]) MODES[type] = "default";
MODES.checkbox = MODES.radio = "default/on";
MODES.file = "filename";

/** @param {string | null} attribute */
function typeNamed(attribute) {
  if (attribute === null) return "text";
  const type = attribute in MODES ? attribute : asciiLowercase(attribute);
  return type in MODES ? type : "text";
}

/** @param {Node} input */
const typeOf = (input) => typeNamed(getAttribute(input, "type"));

/** @param {string} type */
const isTextType = (type) => includes(TEXT_TYPES, type);
/** @param {string} type */
const isNumericType = (type) => type === "number" || type === "range" || includes(DATE_TYPES, type);
/**
 * Dates and times are typed as text too, in the form that their value has.
 * @param {string} type
 */
const takesTyping = (type) => MODES[type] === "value" && type !== "range" && type !== "color";

/** @param {string} text */
const trim = (text) => text.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, "");

/**
 * The value sanitization algorithm.
 * @type {(input: Node, type: string, text: string) => string}
 */
function sanitize(input, type, text) {
  if (isNumericType(type))
    return require("renderer/html/forms/input-numbers").sanitizeNumeric(input, type, text);
  if (type === "color") return /^#[\da-f]{6}$/i.test(text) ? asciiLowercase(text) : "#000000";
  const line = text.replace(/[\r\n]/g, "");
  if (type === "email" && getAttribute(input, "multiple") !== null)
    return join(map(line.split(","), trim), ",");
  return type === "email" || type === "url" ? trim(line) : line;
}

module.exports = { MODES, isNumericType, isTextType, sanitize, takesTyping, typeNamed, typeOf };
