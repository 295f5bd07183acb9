/** @import { Trace } from "inspector/trace/trace.js" */

/** @typedef {{url: string, line: number, column: number}} Site */

/** @param {string | undefined} text `URL:line:column` @returns {Site | undefined} */
export function parseSite(text) {
  const match = /^(.*):(\d+):(\d+)$/s.exec(text ?? "");
  return match ? { url: match[1], line: Number(match[2]), column: Number(match[3]) } : undefined;
}

/** Where an uncaught error arose. A syntax error has that only in its text. @param {TraceEvent} event */
export function siteOfError({ args }) {
  return parseSite(/\bat (?:.*\()?(\S+:\d+:\d+)/.exec(args.text)?.[1] ?? args.site);
}

/** Whether this is the file that was typed into the editor. @param {string} url */
export function isPlayground(url) {
  return /\/playground\.(html|[cm]?js)([?#].*)?$/.test(url);
}

/** @param {string} url */
export function fileName(url) {
  if (/^(blob|data):/.test(url)) return `${url.slice(0, "blob:".length)}…`;
  const name = url.replace(/[?#].*/s, "").replace(/.*\/(?=.)/s, "");
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** @param {string} text */
export function splitLines(text) {
  return text.split(/\r\n?|\n/);
}

/** @type {WeakMap<Trace, Map<string, string[]>>} */
const linesByTrace = new WeakMap();

/** @param {Trace} trace @param {Site} site */
export function sourceLine(trace, { url, line }) {
  const files = linesByTrace.get(trace) ?? new Map();
  linesByTrace.set(trace, files);
  if (!files.has(url)) files.set(url, splitLines(trace.sources.get(url) ?? ""));
  return /** @type {string} */ (files.get(url)[line - 1] ?? "");
}

/** A comment, or the end of a script element or of an attribute. No string can follow a name or a bracket. */
const END_OF_CODE = /(?<end>\s\/\/|<\/script|(?<=[\w)\]}]|\+\+|--)["'])/;
const STRING = /(?<quote>["'`])(?:\\.|(?!\k<quote>).)*\k<quote>/;
const TOKENS = new RegExp(`${END_OF_CODE.source}|${STRING.source}|[(){}[\\];,\`]`, "gi");

/** The rest of the line from `site`, without the brackets that close something earlier. @param {Trace} trace @param {Site} site */
export function codeAt(trace, site) {
  let rest = sourceLine(trace, site).slice(site.column - 1, site.column + 200);
  let depth = 0;
  /** @type {number | undefined} */
  let comma;
  for (const { 0: token, index, groups } of rest.matchAll(TOKENS)) {
    if (groups?.end) {
      rest = rest.slice(0, index);
      break;
    }
    if (token === "`") return `${rest.trim()} …`;
    if ("({[".includes(token)) depth++;
    else if (")}]".includes(token)) depth--;
    else if (depth === 0 && token === ",") comma ??= index;
    if (depth < 0) return rest.slice(0, comma ?? index).trim();
    if (depth === 0 && token === ";") return rest.slice(0, index);
  }
  return depth > 0 ? `${rest.trim()} …` : rest.trim().replace(/,$/, "");
}
