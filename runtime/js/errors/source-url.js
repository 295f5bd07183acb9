// A script can give itself a name for stack traces, in a comment at its end.
// https://tc39.es/ecma426/#sec-linking-evald-code-to-named-generated-code

const { create, exec, slice } = require("runtime/intrinsics");

const SEARCHED_CHARACTERS = 2000;

/** @type {Record<string, { name: string, firstLine: number } | undefined>} By the engine's name for the script. */
const declaredNames = create(null);

/** @type {(source: string) => string | undefined} */
const sourceUrlOf = (source) => exec(/\/\/# sourceURL=(\S+)\s*$/, slice(source, -SEARCHED_CHARACTERS))?.[1];

/** @type {(source: string, url: string, firstLine: number) => void} */
function noteSourceUrl(source, url, firstLine) {
  const name = sourceUrlOf(source);
  if (name) declaredNames[url] = { name, firstLine };
}

module.exports = { declaredNames, noteSourceUrl, sourceUrlOf };
