// Which language a text is in. The reader's own browser parses it, and nothing is run.

const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor);

const QUOTED_OR_COMMENT = /(["'])(?:\\.|(?!\1).)*\1|`[^`]*`|(?<!:)\/\/.*|\/\*[^]*?\*\//g;
const TAG = /<\/[a-z][\w-]*>|<(?:br|hr|img|input|script)\b/i;

/** The first syntax error, with the code as a function's body. @param {string} code */
function syntaxError(code, parse = Function) {
  try {
    parse(code);
  } catch (error) {
    return String(error);
  }
}

/** HTML starts with a tag, or has one where JavaScript could not. @param {string} text */
export function isMarkup(text) {
  if (text.trimStart().startsWith("<")) return true;
  return TAG.test(text.replace(QUOTED_OR_COMMENT, '""')) && syntaxError(text, AsyncFunction) !== undefined;
}

/** @param {string} code */
export function isModule(code) {
  return importsOrExports(code) || awaitsAtTopLevel(code);
}

/** @param {string} code */
function importsOrExports(code) {
  const keyword = /(?<![.\w$])(import|export)\b(?!\s*[(:])/;
  return keyword.test(code.replace(QUOTED_OR_COMMENT, '""')) && syntaxError(code) !== undefined;
}

/** Such code gets further as the body of an async function than of a plain one. @param {string} code */
function awaitsAtTopLevel(code) {
  if (!code.includes("await")) return false;
  // In a script, `await (x)` would pass as a call of a function with that name.
  const unambiguous = code.replace(/(?<![.\w$]|for\s+)await\s*(?=[([`])/g, "await void ");
  return syntaxError(unambiguous) !== syntaxError(unambiguous, AsyncFunction);
}
