// A live tab's console: in its card, and enlarged below the map.

import { fill, h } from "inspector/dom.js";
import { shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { wordsOf } from "inspector/server.js";
import { processName } from "inspector/trace/words.js";
import { appendToConsole, consoleList, documentLine } from "inspector/widgets/console.js";
import { iconButton } from "inspector/widgets/controls.js";

/** @import { LiveEvent } from "inspector/processes/live.js" */
/** @import { ConsoleLine } from "inspector/widgets/console.js" */

/** @param {LiveEvent} message @returns {ConsoleLine[]} */
function linesFor(message) {
  switch (message.event) {
    case "console":
      return [{ level: message.level, text: message.text }];
    case "error":
      return [{ level: "uncaught", text: message.text }];
    case "document":
      return message.from === undefined ? [] : [documentLine(message.from, message.url)];
    case "notice":
      return [{ level: "notice", text: wordsOf(message, message.text) }];
    case "dialog":
      return [{ level: "notice", text: `${message.kind}: ${message.message}` }];
    case "crashed":
      return [
        { level: "notice", text: say("console.crashed", { reason: wordsOf(message, message.reason) }) },
      ];
    case "frame-crashed": {
      const values = { url: shorten(message.url, 80), reason: wordsOf(message, message.reason) };
      return [{ level: "notice", text: say("console.frame-crashed", values) }];
    }
    case "exited":
      return [{ level: "notice", text: say("console.exited", { code: message.code }) }];
    default:
      return [];
  }
}

export class LiveConsole {
  #list;
  /** The last event that has been drawn. @type {LiveEvent | undefined} */
  #last;

  /** @param {number} tab @param {HTMLElement} list */
  constructor(tab, list) {
    this.tab = tab;
    this.#list = list;
  }

  catchUp() {
    const { events } = live.logOf(this.tab);
    if (events.at(-1) === this.#last) return;
    const next = this.#last ? events.lastIndexOf(this.#last) + 1 : 0;
    if (next === 0) fill(this.#list);
    appendToConsole(this.#list, events.slice(next).flatMap(linesFor));
    this.#last = events.at(-1);
  }
}

/** It outlives a change of view or language. @type {number | undefined} */
let enlargedTab;

export class EnlargedConsole {
  element = h("section", { class: "panel enlarged-console", hidden: true });
  /** @type {LiveConsole | undefined} */
  #console;

  /** Shows that tab's console, or hides it if it is on show. @param {number} tab */
  toggle(tab) {
    this.#show(tab === enlargedTab ? undefined : tab);
    this.element.querySelector("ol")?.focus({ preventScroll: true });
  }

  /** @param {number[]} tabs Those that are open. */
  keepAmong(tabs) {
    const tab = tabs.find((open) => open === enlargedTab);
    if (tab !== this.#console?.tab) this.#show(tab);
  }

  catchUp() {
    this.#console?.catchUp();
  }

  /** @param {number | undefined} tab */
  #show(tab) {
    enlargedTab = tab;
    this.element.hidden = tab === undefined;
    this.#console = undefined;
    if (tab === undefined) return fill(this.element);
    const list = consoleList();
    const title = say("console.of", { tab: processName({ kind: "renderer", tab }) });
    const hide = iconButton("close", say("console.hide"), () => this.toggle(tab), { class: "quiet" });
    fill(this.element, h("header", "bar", h("h2", "spacer", title), hide), list);
    this.#console = new LiveConsole(tab, list);
    this.catchUp();
  }
}
