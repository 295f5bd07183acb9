// Opens tabs, and shows those that are on their way.

import { fill, h } from "inspector/dom.js";
import { shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { wordsOf } from "inspector/server.js";
import { iconButton, notice } from "inspector/widgets/controls.js";

// These outlive a change of view or language.
let typed = "";
/** @type {Set<string>} */
const opening = new Set();
/** The reply to the last `open`, if that failed. @type {Reply | undefined} */
let failure;
/** Tells the address bar that is on show. */
let redraw = () => {};

/** A target that is still on its way is not opened again. @param {string} target */
export async function openTab(target) {
  if (opening.has(target)) return;
  opening.add(target);
  failure = undefined;
  redraw();
  const reply = await live.send(`open ${target}`);
  opening.delete(target);
  if (reply.error) failure = reply;
  if (reply.ok && typed.trim() === target) typed = "";
  redraw();
}

/** Gives the form, and a place for its banners. */
export function addressBar() {
  const hint = say("processes.address-hint");
  const field = h("input", {
    name: "target",
    placeholder: hint,
    "aria-label": hint,
    required: true,
    spellcheck: "false",
    autocapitalize: "off",
  });
  field.addEventListener("input", () => {
    typed = field.value;
    clearFailure();
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (typed.trim()) openTab(typed.trim());
  };
  const banners = h("div", "contents");
  redraw = () => {
    if (field.value !== typed) field.value = typed;
    fill(banners, [...opening].map(openingBanner), failure && failureBanner(failure));
  };
  redraw();
  const form = h(
    "form",
    { class: "bar address", onsubmit },
    field,
    h("button", "primary", say("processes.open")),
  );
  return { form, banners };
}

function clearFailure() {
  if (!failure) return;
  failure = undefined;
  redraw();
}

/** @param {string} target */
function openingBanner(target) {
  const words = say("processes.opening", { target: shorten(target, 80) });
  return h(
    "div",
    { class: "notice opening", role: "status" },
    h("span", "spinner"),
    h("span", "spacer", words),
  );
}

/** @param {Reply} reply */
function failureBanner(reply) {
  const dismiss = iconButton("close", say("processes.dismiss"), clearFailure, { class: "quiet" });
  return notice("error", h("span", {}, wordsOf(reply, reply.error ?? "")), dismiss);
}
