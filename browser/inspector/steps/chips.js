import { h, mayAnimate } from "inspector/dom.js";
import { shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { recall } from "inspector/preferences.js";
import { isMicrotask } from "inspector/steps/jobs.js";
import { eventName } from "inspector/trace/words.js";

/** @import { Job } from "inspector/steps/jobs.js" */

const CHIPS_SHOWN = 12;
const FLIGHT_MS = 380;

/** @param {Job} job */
function titleOf(job) {
  if (job.source === "parser") return say("steps.script");
  if (job.source === "rendering") return say("steps.rendering-update");
  return job.resumes ? say("steps.after-await") : eventName(job.event);
}

/** @param {Job} job @param {boolean} withCode */
export function chip(job, withCode = true) {
  const isForFrame = job.source === "rendering" || job.source === "frame-callback";
  const kind = isMicrotask(job) ? job.source : isForFrame ? "frame" : "task";
  const title = job.thread.name === "js" || !withCode ? titleOf(job) : `${job.thread.name}: ${titleOf(job)}`;
  const code =
    withCode && job.source !== "parser" && job.source !== "rendering" && job.code
      ? shorten(job.code.replace(/^console\./, ""), 80)
      : "";
  return h(
    "li",
    { class: `chip ${kind}`, "data-job": job.id, title: `${title}\n${code}`.trim() },
    h("span", {}, title),
    code && h("code", {}, code),
  );
}

/** @param {Job[]} jobs */
export function chips(jobs) {
  const more = jobs.length - CHIPS_SHOWN;
  return [...jobs.slice(0, CHIPS_SHOWN).map((job) => chip(job)), more > 0 && h("li", "more", `+${more}`)];
}

/** @param {HTMLElement} root */
function placesIn(root) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-job]"));
  return new Map(
    [...all].map((element) => [element.dataset.job, { element, box: element.getBoundingClientRect() }]),
  );
}

/**
 * Redraws, and lets each chip that changed its place fly there.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function withFlights(root, redraw) {
  const speed = recall("speed", 1);
  if (!mayAnimate() || speed > 8) return redraw();
  const timing = { duration: FLIGHT_MS / Math.max(1, speed / 2), easing: "ease-in-out" };
  const before = placesIn(root);
  redraw();
  for (const [id, { element, box }] of placesIn(root)) {
    const from = before.get(id)?.box;
    if (!from) element.animate({ opacity: [0, 1], scale: [0.85, 1] }, timing);
    else if (Math.hypot(from.x - box.x, from.y - box.y) > 4) fly(element, from, box, timing);
  }
}

/** Panels clip what they hold, so a copy makes the trip. @param {HTMLElement} element @param {DOMRect} from @param {DOMRect} to @param {KeyframeAnimationOptions} timing */
function fly(element, from, to, timing) {
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  const frame = (/** @type {DOMRect} */ box) => ({
    translate: `${box.x}px ${box.y}px`,
    width: `${box.width}px`,
  });
  copy.classList.add("flying");
  copy.ariaHidden = "true";
  document.body.append(copy);
  element.animate({ opacity: [0, 0] }, timing);
  copy.animate([frame(from), frame(to)], timing).onfinish = () => copy.remove();
}
