// One child process: its documents, its threads, and the last stretch of its wire.

import { fill, h, mayAnimate, setText } from "inspector/dom.js";
import { formatBytes, shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { compareThreadNames, roleOf } from "inspector/trace/trace.js";
import { processName, stateName, threadJob } from "inspector/trace/words.js";
import { consoleList } from "inspector/widgets/console.js";

/** @import { Facts, ShownDocument } from "inspector/processes/facts.js" */

/** Those that every process of a kind has. @type {Record<string, string[] | undefined>} */
const THREADS = {
  renderer: ["http", "timer", "event-trigger", "js", "gui", "compositor"],
  node: ["js"],
  network: ["network"],
};
const DOCUMENTS_SHOWN = 6;

export class ProcessCard {
  #name = h("h2");
  #title = h("span", "title");
  #state = h("span", "state");
  #numbers = h("span", "numbers");
  #documents = h("ul", { class: "documents", "aria-label": say("processes.documents") });
  #documentsDrawn = "";
  #threads = h("ul", { class: "threads small", "aria-label": say("processes.threads") });
  /** @type {Map<string, HTMLElement>} */
  #lamps = new Map();
  #wire = h("div", { class: "wire", "aria-hidden": "true" });
  console = consoleList();
  box = h(
    "div",
    "panel process",
    h("header", {}, this.#name, this.#title, this.#state),
    this.#numbers,
    this.#documents,
    this.#threads,
    this.console,
  );
  element = h("li", "child", this.#wire, this.box);

  /** @param {Facts} facts */
  update(facts) {
    const { kind, tab, role, pid, state, reason, memory, documents } = facts;
    const [own, ...others] = documents;
    Object.assign(this.element.dataset, { state, kind: role ?? kind });
    if (tab !== undefined && !role) this.element.dataset.tab = `${tab}`;
    this.element.toggleAttribute(
      "data-shared",
      others.some(({ isFrame }) => !isFrame),
    );
    setText(this.#name, processName(facts));
    setText(this.#title, own && role !== "frame" ? titleOf(own) : "");
    setText(this.#state, stateName(state));
    // Only the web's sites tell one renderer from another.
    const site = own?.site?.startsWith("http") && own.site;
    const numbers = [
      `pid ${pid}`,
      memory && formatBytes(memory),
      site,
      ...(own ? remarksOn(own) : []),
      reason,
    ];
    setText(this.#numbers, numbers.filter(Boolean).join(" · "));
    this.#drawDocuments(role === "frame" ? documents : others, tab);
    this.#drawThreads(facts);
  }

  /** @param {ShownDocument[]} documents @param {number} [ownTab] */
  #drawDocuments(documents, ownTab) {
    const items = documents.slice(0, DOCUMENTS_SHOWN).map((document) => {
      const [name, title] = [nameInside(document, ownTab), titleOf(document)];
      const remarks = remarksOn(document).filter(Boolean).join(" · ");
      return h(
        "li",
        { class: document.isFrame ? "frame" : "popup", title: shorten(document.url, 300) },
        h("b", {}, name),
        h("span", {}, remarks ? `${title} · ${remarks}` : title),
      );
    });
    if (documents.length > items.length) items.push(h("li", "more", `+${documents.length - items.length}`));
    const drawn = items.map((item) => item.textContent).join();
    if (drawn !== this.#documentsDrawn) fill(this.#documents, items);
    this.#documentsDrawn = drawn;
  }

  /** @param {Facts} facts */
  #drawThreads({ kind, threads }) {
    const extra = threads.filter((name) => /^(worker|pool)-/.test(name)).sort(compareThreadNames);
    const names = [...(THREADS[kind] ?? []), ...extra];
    if (names.join() === [...this.#lamps.keys()].join()) return;
    const lamp = (/** @type {string} */ name) =>
      h(
        "li",
        { class: "thread", "data-role": roleOf(name), title: threadJob(name) },
        h("b", {}, name),
        h("small", {}, threadJob(name)),
      );
    this.#lamps = new Map(names.map((name) => [name, lamp(name)]));
    fill(this.#threads, [...this.#lamps.values()]);
  }

  /** @param {(threadName: string) => boolean} isWorking */
  light(isWorking) {
    for (const [name, lamp] of this.#lamps) lamp.classList.toggle("active", isWorking(name));
  }

  /** Sends a label along the wire. @param {string} name @param {boolean} down @param {boolean} stays */
  carry(name, down, stays) {
    const side = down ? "down" : "up";
    if (this.#wire.querySelector(`.${side}`)) return;
    const label = h("span", `message ${side}`, down ? `↓ ${name}` : `${name} ↑`);
    const top = down ? ["0%", "55%"] : ["55%", "0%"];
    this.#wire.append(label);
    const trip = label.animate(
      { top: mayAnimate() ? top : [top[1], top[1]] },
      { duration: 600, fill: "forwards" },
    );
    if (!stays) trip.onfinish = () => label.remove();
  }

  clearWire() {
    fill(this.#wire);
  }
}

/** @param {ShownDocument} document */
export function titleOf({ title, url }) {
  return title || shorten(url.replace(/^https?:\/\//, ""), 200);
}

/** What sets a tab apart from one that the user opened and looks at. @param {ShownDocument} document */
export function remarksOn({ opener, hidden }) {
  return [opener && say("processes.popup-of", { tab: opener }), hidden && say("processes.in-background")];
}

/** Frames are counted as their tab's, unless the card is another's. @param {ShownDocument} document @param {number} [ownTab] */
function nameInside({ tab, isFrame }, ownTab) {
  if (!isFrame) return processName({ kind: "renderer", tab });
  return tab === ownTab ? "iframe" : processName({ kind: "renderer", tab, role: "frame" });
}
