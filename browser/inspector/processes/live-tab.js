// What a live tab's card has beyond a replayed one: its picture, dialog, banners and buttons.

import { h, setText } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { remarksOn, titleOf } from "inspector/processes/card.js";
import { TabDialog } from "inspector/processes/dialog.js";
import { LiveConsole } from "inspector/processes/live-console.js";
import { live } from "inspector/processes/live.js";
import { TabScreen } from "inspector/processes/tab-screen.js";
import { wordsOf } from "inspector/server.js";
import { processName } from "inspector/trace/words.js";
import { consoleList } from "inspector/widgets/console.js";
import { button, iconButton } from "inspector/widgets/controls.js";

/** @import { LiveMap } from "inspector/processes/live-map.js" */
/** @import { ProcessCard } from "inspector/processes/card.js" */

export class LiveTab {
  /** @type {TabScreen | undefined} */
  screen;
  #owner;
  /** For a tab in the process of another, whose name the card has. @type {HTMLElement | undefined} */
  #guest;
  #title = h("span", "title");
  #visibility = button("", () => this.#act(this.listing.hidden ? "show" : "hide"));
  #notice = h("p", { class: "notice warning", role: "status", hidden: true });
  #problem = h("p", { class: "notice error", role: "alert", hidden: true });
  #caption = h("p", { class: "caption", hidden: true });
  #dialog = new TabDialog((verb, text) => this.#act(verb, text));
  /** The verbs of the buttons' commands that await their reply. @type {Set<string>} */
  #pending = new Set();
  #buttons = [
    this.#button("reload", say("processes.reload"), say("processes.reload-hint")),
    this.#visibility,
    this.#button("hang", say("processes.hang"), say("processes.hang-hint")),
    this.#button("crash", say("processes.crash"), say("processes.crash-hint")),
    this.#button("kill", say("processes.kill"), say("processes.kill-hint")),
  ];

  /** @param {ProcessCard} card @param {ListedTab} listing @param {LiveMap} owner @param {boolean} isGuest */
  constructor(card, listing, owner, isGuest) {
    const { tab, kind } = listing;
    this.card = card;
    this.listing = listing;
    this.#owner = owner;
    const lines = isGuest ? consoleList() : card.console;
    this.console = new LiveConsole(tab, lines);
    if (kind === "renderer") {
      this.screen = new TabScreen(tab, (verb, text) => this.#sendInput(verb, text));
      this.screen.refresh();
    }
    const close = iconButton("close", say("processes.close"), () => this.#act("close"), { class: "quiet" });
    const enlarge = iconButton("enlarge", say("console.enlarge"), () => owner.enlarged.toggle(tab), {
      class: "quiet",
    });
    const pane = h(
      "div",
      "tab-pane",
      this.#notice,
      this.#problem,
      this.screen && h("div", "tab-window", this.screen.element, this.#caption, this.#dialog.element),
      h("div", "tab-console", lines, enlarge),
      h("div", "bar actions", this.#buttons),
    );
    (card.box.querySelector(".tab-panes") ?? card.box.appendChild(h("div", "tab-panes"))).append(pane);
    if (!isGuest) card.box.querySelector("header")?.append(close);
    else {
      pane.prepend(h("header", {}, h("h2", {}, processName(listing)), this.#title, close));
      pane.dataset.tab = `${tab}`;
      this.#guest = pane;
    }
  }

  /** Any other goes with its card. */
  remove() {
    this.#guest?.remove();
  }

  /** @param {ListedTab} listing */
  update(listing) {
    const before = this.listing;
    this.listing = listing;
    if (processesOf(listing) !== processesOf(before)) this.screen?.refresh();
    setText(this.#title, [titleOf(listing), ...remarksOn(listing)].filter(Boolean).join(" · "));
    if (listing.pid !== before.pid || listing.state !== before.state) showText(this.#problem, "");
    if (listing.state === "crashed") this.screen?.keepPictureOf(listing.pid);
    const { notice } = live.logOf(listing.tab);
    showText(this.#notice, notice ? wordsOf(notice, notice.text) : "");
    this.#dialog.update(listing.dialog, this.screen?.element);
    this.#showState();
    return this;
  }

  #showState() {
    const { state, kind, hidden } = this.listing;
    const hasEnded = state === "crashed" || state === "exited";
    /** @type {Record<string, string | undefined>} */
    const captions = { crashed: say("processes.is-crashed"), unresponsive: say("processes.is-unresponsive") };
    const caption = captions[state] ?? (hidden ? say("processes.is-hidden") : "");
    showText(this.#caption, this.#pending.has("reload") ? say("processes.loading") : caption);
    setText(this.#visibility, hidden ? say("processes.show") : say("processes.hide"));
    this.#visibility.title = hidden ? say("processes.show-hint") : say("processes.hide-hint");
    this.#visibility.dataset.command = hidden ? "show" : "hide";
    for (const action of this.#buttons) {
      const verb = action.dataset.command ?? "";
      action.hidden = ["hang", "hide"].includes(verb) && kind !== "renderer";
      action.disabled = hasEnded && verb !== "reload";
    }
  }

  /** @param {string} verb @param {string} label @param {string} title */
  #button(verb, label, title) {
    return button(label, () => this.#act(verb), { "data-command": verb, title });
  }

  /** @param {string} verb @param {string} [text] */
  async #act(verb, text = "") {
    if (this.#pending.has(verb)) return;
    this.#pending.add(verb);
    this.#showState();
    const reply = await live.send(`${verb} ${this.listing.tab} ${text}`);
    this.#pending.delete(verb);
    await this.#owner.list();
    showText(this.#problem, wordsOf(reply, reply.error ?? ""));
  }

  /** @param {string} verb @param {string} text */
  async #sendInput(verb, text) {
    const reply = await live.send(`${verb} ${this.listing.tab} ${text}`);
    if (!reply.ok) await this.#owner.list();
    // Input can fail because of a dialog, a hang or a crash, and the card shows those for as long as they last.
    const isExplained = this.listing.dialog || this.listing.state !== "running";
    showText(this.#problem, isExplained ? "" : wordsOf(reply, reply.error ?? ""));
  }
}

/** A tab's picture changes when one of these does. @param {ListedTab} listing */
function processesOf({ pid, frames }) {
  return [pid, ...frames.map((frame) => `${frame.pid} ${frame.state}`)].join();
}

/** Hides the element when there is no text. @param {HTMLElement} element @param {string} text */
function showText(element, text) {
  element.hidden = !text;
  setText(element, text);
}
