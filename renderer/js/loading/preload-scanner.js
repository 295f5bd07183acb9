// While a script blocks the parser, looks through the rest of the text for scripts and style sheets
// and fetches them side by side. It only guesses: a wrong guess wastes a request and nothing else.
// https://html.spec.whatwg.org/multipage/parsing.html#speculative-html-parsing

const { resolveUrl } = require("runtime/native");
const { scriptTypeOf } = require("renderer/loading/scripts");
const { preload } = require("renderer/loading/subresources");
const { state } = require("renderer/window/document-state");

const TAG_OR_COMMENT = /<!--|<(script|link|base|style|template|textarea|title|noscript)(?=[\s/>])([^>]*)/gi;
const ATTRIBUTE = /([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** @param {string} text What stands between a tag's name and its ">". */
function attributesIn(text) {
  /** @type {Record<string, string | undefined>} */
  const attributes = Object.create(null);
  for (const [, name, ...values] of text.matchAll(ATTRIBUTE)) {
    attributes[name.toLowerCase()] ??= values.join("").replaceAll("&amp;", "&");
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
  return end.test(text) ? end.lastIndex : text.length;
}

/** @param {string} text */
function scanAhead(text) {
  let { baseUrl } = state;
  TAG_OR_COMMENT.lastIndex = 0;
  for (let match; (match = TAG_OR_COMMENT.exec(text));) {
    const tagName = match[1]?.toLowerCase();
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
    const url = reference ? resolveUrl(reference, baseUrl) : undefined;

    if (tagName === "base") {
      baseUrl = url ?? baseUrl;
    } else if (tagName === "link") {
      const isSheet = rel.trim().toLowerCase() === "stylesheet" && disabled === undefined;
      if (url && isSheet) preload(url, "style", crossorigin ?? null);
    } else {
      const isClassic = nomodule === undefined && scriptTypeOf(type ?? null, language ?? null) === "classic";
      if (url && tagName === "script" && isClassic) preload(url, "script", crossorigin ?? null);
      TAG_OR_COMMENT.lastIndex = endOfContent(text, tagName, TAG_OR_COMMENT.lastIndex);
    }
  }
}

module.exports = { scanAhead };
