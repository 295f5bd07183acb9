import { fill, h } from "inspector/dom.js";
import { formatCount, shorten } from "inspector/format.js";
import { t } from "inspector/language.js";

export const CONSOLE_LINES = 200;
const LINE_LENGTH = 2000;

/** @typedef {{level: string, text: string, fresh?: boolean}} ConsoleLine */

export function consoleList() {
  return h("ol", { class: "console", tabindex: 0, "aria-label": t("Console", "控制台") });
}

/** @param {HTMLElement} list @param {ConsoleLine[]} lines */
export function drawConsole(list, lines) {
  const hidden = formatCount(lines.length - CONSOLE_LINES);
  fill(
    list,
    lines.length > CONSOLE_LINES && h("li", "more", t(`${hidden} earlier lines`, `前面还有 ${hidden} 行`)),
    lines
      .slice(-CONSOLE_LINES)
      .map(({ level, text, fresh }) =>
        h("li", { "data-level": level, class: fresh && "fresh" }, shorten(text, LINE_LENGTH)),
      ),
  );
  list.scrollTop = list.scrollHeight;
}

/** @param {TraceEvent} event @returns {ConsoleLine} */
export function lineOf(event) {
  return { level: event.name, text: event.args.text ?? "" };
}
