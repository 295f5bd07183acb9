import { fill, h } from "inspector/dom.js";
import { formatCount, shorten } from "inspector/format.js";
import { say } from "inspector/language.js";

const STEPPED_LINES = 200;
export const LIVE_LINES = 1000;
const LINE_LENGTH = 2000;

/**
 * @typedef {object} ConsoleLine
 * @property {string} level A console's level, `uncaught`, `notice` from the browser, or `document` between two documents.
 * @property {string} text
 * @property {boolean} [fresh]
 */

export function consoleList() {
  return h("ol", { class: "console", tabindex: 0, "aria-label": say("console.name") });
}

/** @param {ConsoleLine} line */
function itemFor({ level, text, fresh }) {
  return h("li", { "data-level": level, class: fresh && "fresh" }, shorten(text, LINE_LENGTH));
}

/** A reader who has scrolled up is left there. @param {HTMLElement} list */
function isAtEnd(list) {
  return list.scrollHeight - list.scrollTop - list.clientHeight < 4;
}

/** Replaces the lines. @param {HTMLElement} list @param {ConsoleLine[]} lines */
export function drawConsole(list, lines) {
  const follows = isAtEnd(list) || lines.some((line) => line.fresh);
  const { scrollTop } = list;
  const hidden = lines.length - STEPPED_LINES;
  fill(
    list,
    hidden > 0 &&
      h("li", "more", say("console.earlier-lines", { count: hidden === 1 ? 1 : formatCount(hidden) })),
    lines.slice(-STEPPED_LINES).map(itemFor),
  );
  list.scrollTop = follows ? list.scrollHeight : scrollTop;
}

/**
 * Leaves the old lines in place, and with them a selection. The browser's scroll anchoring makes up for those that go.
 * @param {HTMLElement} list
 * @param {ConsoleLine[]} lines
 */
export function appendToConsole(list, lines) {
  const follows = isAtEnd(list);
  list.append(...lines.map(itemFor));
  while (list.children.length > LIVE_LINES) list.children[0].remove();
  if (follows) list.scrollTop = list.scrollHeight;
}

/** @param {TraceEvent} event @returns {ConsoleLine} */
export function lineOf(event) {
  return { level: event.name, text: event.args.text ?? "" };
}

/** Marks where a tab left one document for another. @param {string} from @param {string} to @returns {ConsoleLine} */
export function documentLine(from, to) {
  const text = from === to ? say("console.reloaded") : say("console.navigated", { url: shorten(to, 80) });
  return { level: "document", text };
}
