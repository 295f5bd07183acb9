// While a script blocks the parser, looks through the rest of the text for scripts and style sheets
// and fetches them side by side. It only guesses: a wrong guess wastes a request and nothing else.
// https://html.spec.whatwg.org/multipage/parsing.html#speculative-html-parsing

const { resolveUrl } = require("runtime/native");
const { settings } = require("runtime/settings");
const { RegExp, create, exec, replaceAll, toLowerCase, trim } = require("runtime/intrinsics");
const { scriptTypeOf } = require("renderer/loading/scripts");
const { preload } = require("renderer/loading/subresources");
const { state } = require("renderer/window/document-state");

const TAG_OR_COMMENT = /<!--|<(script|link|base|style|template|textarea|title|noscript)(?=[\s/>])([^>]*)/gi;
const ATTRIBUTE = /([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** @param {string} text What stands between a tag's name and its ">". */
function attributesIn(text) {
  /** @type {Record<string, string | undefined>} */
  const attributes = create(null);
  for (let match; (match = exec(ATTRIBUTE, text));) {
    attributes[toLowerCase(match[1])] ??= replaceAll(match[2] ?? match[3] ?? match[4] ?? "", "&amp;", "&");
  }
  return attributes;
}

/**
 * Where markup goes on after a comment, or after an element whose content is not in the document.
 * @type {(text: string, tagName: string | undefined, start: number) => number}
 */
function endOfContent(text, tagName, start) {
  const end = tagName === undefined ? /-->/g : new RegExp(`</${tagName}`, "gi");
  end.lastIndex = start;
  return exec(end, text) ? end.lastIndex : text.length;
}

/** @param {string} text */
function scanAhead(text) {
  let { baseUrl } = state;
  TAG_OR_COMMENT.lastIndex = 0;
  for (let match; (match = exec(TAG_OR_COMMENT, text));) {
    const tagName = match[1] ? toLowerCase(match[1]) : undefined;
    const {
      src,
      href,
      rel = "",
      type,
      language,
      nomodule,
      disabled,
      crossorigin,
    } = attributesIn(match[2] ?? "");
    const reference = tagName === "script" ? src : href;
    const url = reference ? resolveUrl(reference, baseUrl, settings.encoding) : undefined;

    if (tagName === "base") {
      baseUrl = url ?? baseUrl;
    } else if (tagName === "link") {
      const isSheet = toLowerCase(trim(rel)) === "stylesheet" && disabled === undefined;
      if (url && isSheet) preload(url, "style", crossorigin ?? null);
    } else {
      const isClassic = nomodule === undefined && scriptTypeOf(type ?? null, language ?? null) === "classic";
      if (url && tagName === "script" && isClassic) preload(url, "script", crossorigin ?? null);
      TAG_OR_COMMENT.lastIndex = endOfContent(text, tagName, TAG_OR_COMMENT.lastIndex);
    }
  }
}

module.exports = { scanAhead };
