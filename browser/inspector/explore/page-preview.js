// What an outcome leaves on the page: a picture of it, and the markup in which it differs from another.

import { fill, h } from "inspector/dom.js";
import { messageOf, shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { record } from "inspector/server.js";

const CHARACTERS_AROUND = 40;
const CHARACTERS_THAT_DIFFER = 300;

/** A picture takes a replay, so those in view are made one after another. */
export class Pictures {
  #program;
  #signal;
  #queue = Promise.resolve();

  /** @param {Program} program @param {AbortSignal} signal */
  constructor(program, signal) {
    this.#program = program;
    this.#signal = signal;
  }

  /** @param {Outcome} outcome */
  of(outcome) {
    const frame = h("div", { class: "page-picture", tabindex: 0 }, h("span", "spinner"));
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      this.#queue = this.#queue.then(() => this.#draw(frame, outcome));
    });
    observer.observe(frame);
    this.#signal.addEventListener("abort", () => observer.disconnect());
    return frame;
  }

  /** @param {HTMLElement} frame @param {Outcome} outcome */
  async #draw(frame, outcome) {
    try {
      outcome.recording ??= await record({ ...this.#program, schedule: outcome.schedule }, this.#signal);
    } catch (error) {
      return fill(frame, h("p", "faint", messageOf(error)));
    }
    const pictures = outcome.recording.traceEvents.filter((event) => event.cat === "picture");
    const png = pictures.sort((a, b) => a.ts - b.ts).at(-1)?.args.png;
    if (png) fill(frame, h("img", { src: `data:image/png;base64,${png}`, alt: say("outcomes.picture") }));
    else fill(frame, h("p", "faint", say("outcomes.no-picture")));
  }
}

/** The part of `html` that `other` lacks, marked, with a little of what is around it. @param {string} html @param {string} other */
export function markupDifference(html, other) {
  const [own, theirs] = [wordsOf(html), wordsOf(other)];
  const start = commonLength(own, theirs);
  const end = own.length - commonLength(own.slice(start).reverse(), theirs.slice(start).reverse());
  const [before, after] = [own.slice(0, start).join(""), own.slice(end).join("")];
  return h(
    "code",
    "page-markup",
    before.length > CHARACTERS_AROUND ? `…${[...before].slice(-CHARACTERS_AROUND).join("")}` : before,
    h("mark", {}, shorten(own.slice(start, end).join(""), CHARACTERS_THAT_DIFFER)),
    shorten(after, CHARACTERS_AROUND),
  );
}

/** A page of nothing but scripts has no picture worth showing. @param {string} html */
export function hasContent(html) {
  return wordsOf(html.replace(/<meta\b[^>]*>/gi, "")).length > 0;
}

/** Scripts and the document's frame are the same in every run, and would crowd out the rest. @param {string} html */
function wordsOf(html) {
  const content = html.replace(/<script\b[^]*?<\/script>|<\/?(html|head|body)>|<!doctype html>/gi, "");
  return content.replace(/\s+/g, " ").trim().match(/\w+|./gu) ?? [];
}

/** @param {string[]} a @param {string[]} b */
function commonLength(a, b) {
  const index = a.findIndex((word, index) => word !== b[index]);
  return index < 0 ? a.length : index;
}
