import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { fileName, isPlayground, sourceLine } from "inspector/trace/sites.js";

/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

/** The program's code, and below it any other file while the run is in there. */
export class CodePane {
  #other = h("div", { class: "other-file", hidden: true });
  /** @type {{url: string, listing: Listing} | undefined} */
  #shown;

  /** @param {Listing} [main] Missing for a saved trace, which has only its sources. */
  constructor(main) {
    this.main = main;
    this.element = h("div", "code-pane panel", main?.element, this.#other);
  }

  /** @param {Trace} trace @param {Site | undefined} site @param {"current" | "error"} [style] */
  mark(trace, site, style) {
    // A page's server runs as a file of its own, whose lines keep their numbers.
    const isEmbedded = (/** @type {Site} */ place) =>
      place.url.endsWith("/server.js") && this.main?.textOf(place.line) === sourceLine(trace, place);
    const inMain = this.main && site && (isPlayground(site.url) || isEmbedded(site));
    const other = site && !inMain && trace.sources.has(site.url) ? site : undefined;
    if (other) this.showFile(trace, other.url);
    else if (this.main) this.#other.hidden = true;
    this.main?.mark(inMain ? site.line : undefined, style);
    this.#shown?.listing.mark(other?.line, style);
  }

  /** @param {Trace} trace @param {string} url */
  showFile(trace, url) {
    this.#other.hidden = false;
    if (this.#shown?.url === url) return;
    this.#shown = { url, listing: new Listing(trace.sources.get(url) ?? "") };
    fill(this.#other, h("h2", { title: url }, fileName(url)), this.#shown.listing.element);
  }
}
