// The browser process on top, a wire down to each child, and the threads inside each.

import { fill, h, mayAnimate, setText, svg } from "inspector/dom.js";
import { formatBytes } from "inspector/format.js";
import { say } from "inspector/language.js";
import { drawWires } from "inspector/processes/wires.js";
import { compareThreadNames, roleOf } from "inspector/trace/trace.js";
import { processName, stateName, threadJob } from "inspector/trace/words.js";
import { consoleList } from "inspector/widgets/console.js";

/**
 * @typedef {object} Facts
 * @property {string} kind
 * @property {number} [tab]
 * @property {number} pid
 * @property {string} title
 * @property {string} state
 * @property {string} [reason]
 * @property {number} [memory]
 * @property {string[]} threads
 */

const RENDERER_THREADS = ["http", "timer", "event-trigger", "js", "gui", "compositor"];

export class ProcessCard {
  #name = h("h2");
  #title = h("span", "title");
  #state = h("span", "state");
  #numbers = h("span", "numbers");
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
    this.#threads,
    this.console,
  );
  element = h("li", "child", this.#wire, this.box);

  /** @param {Facts} facts */
  update(facts) {
    const { kind, tab, pid, title, state, reason, memory, threads } = facts;
    Object.assign(this.element.dataset, { state, tab });
    setText(this.#name, processName(facts));
    setText(this.#title, title);
    setText(this.#state, state === "waiting" ? say("processes.waiting") : stateName(state));
    const numbers = [`pid ${pid}`, memory ? formatBytes(memory) : "", reason];
    setText(this.#numbers, numbers.filter(Boolean).join(" · "));
    const extra = threads.filter((name) => /^(worker|pool)-/.test(name)).sort(compareThreadNames);
    const names = [...(kind === "node" ? ["js"] : RENDERER_THREADS), ...extra];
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

export class ProcessMap {
  /** By tab. @type {Map<number, ProcessCard>} */
  cards = new Map();
  #pid = h("span", "numbers");
  #children = h("ol", "children");
  #wires = svg("svg", { class: "wires", "aria-hidden": "true" });
  #resizes = new ResizeObserver(() => this.#drawWires());
  browser = h(
    "div",
    { class: "panel browser-process", "data-role": "browser" },
    h("h2", {}, processName({ kind: "browser" })),
    this.#pid,
    h("span", "faint", say("processes.browser-job")),
  );
  element = h("div", "process-map", this.browser, h("div", "wired", this.#wires, this.#children));

  /** Makes, updates and removes cards to match. @param {number} browserPid @param {Facts[]} children */
  update(browserPid, children) {
    setText(this.#pid, browserPid ? `pid ${browserPid}` : "");
    const keys = children.map(keyOf);
    for (const [key, card] of this.cards) {
      if (keys.includes(key)) continue;
      this.#resizes.unobserve(card.element);
      card.element.remove();
      this.cards.delete(key);
    }
    children.forEach((facts, index) => {
      const card = this.cards.get(keys[index]) ?? new ProcessCard();
      this.cards.set(keys[index], card);
      const occupant = this.#children.children[index] ?? null;
      if (occupant !== card.element) this.#children.insertBefore(card.element, occupant);
      card.update(facts);
      this.#resizes.observe(card.element);
    });
    this.#resizes.observe(this.element);
    this.element.style.setProperty("--cards", `${children.length}`);
    this.#drawWires();
  }

  #drawWires() {
    if (!this.element.isConnected) return;
    const stretches = /** @type {HTMLElement[]} */ ([...this.#children.querySelectorAll(".wire")]);
    drawWires(this.#wires, stretches, parseFloat(getComputedStyle(this.#children).columnGap));
  }
}

/** A tab keeps its card through a reload. @param {{tab?: number, pid: number}} process */
export function keyOf({ tab, pid }) {
  return tab || -pid;
}
