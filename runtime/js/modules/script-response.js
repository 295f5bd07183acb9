// Which responses may run as code. https://mimesniff.spec.whatwg.org/#javascript-mime-type

const { exec } = require("runtime/intrinsics");

const JAVASCRIPT =
  /^((text|application)\/(x-)?(java|ecma)script|text\/(javascript1\.[0-5]|jscript|livescript))$/;
const JSON_TYPE = /^(application\/json|text\/json|[^/]+\/.+\+json)$/;

/** @param {string} essence */
const isJavaScriptType = (essence) => exec(JAVASCRIPT, essence) !== null;

/**
 * Why a response cannot be used as a script, in words for people; undefined if it can.
 * @param {import("runtime/native").WholeResponse | import("runtime/native").Failure} response
 * @param {"javascript" | "json" | "any"} expected
 */
function faultOfScript(response, expected) {
  if (response.error !== undefined) return response.error;
  const { status, statusText, type } = response;
  if (type !== "opaque" && (status < 200 || status > 299))
    return `the server answered ${status} ${statusText}`;
  if (expected === "any") return undefined;
  const essence = require("runtime/net/mime-type").mimeTypeOf(response.headers)?.essence ?? "";
  if (exec(expected === "json" ? JSON_TYPE : JAVASCRIPT, essence)) return undefined;
  return `its MIME type is "${essence}", which is not ${expected === "json" ? "JSON" : "JavaScript"}`;
}

module.exports = { faultOfScript, isJavaScriptType };
