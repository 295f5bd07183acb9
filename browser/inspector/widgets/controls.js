import { h, svg } from "inspector/dom.js";

/** @import { Attributes, Child } from "inspector/dom.js" */

// Strokes on a 16 by 16 grid.
const ICONS = {
  logo: "M1.5 2.5h13v11h-13zM1.5 5.5h13M4 10h2l1.2-2 1.6 3.5 1.2-1.5h2",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M10 3v10M12 4v8",
  first: "M4 3v10M12 3 7 8l5 5",
  back: "M10.5 3l-5 5 5 5",
  forward: "M5.5 3l5 5-5 5",
  last: "M12 3v10M4 3l5 5-5 5",
  play: "M4.5 2.5v11L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
  enlarge: "M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9",
  close: "M4 4l8 8M12 4l-8 8",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, path);
}

/** @param {Child} label @param {() => unknown} onclick @param {Attributes} attributes */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick @param {Attributes} attributes */
export function iconButton(name, label, onclick, attributes = {}) {
  return button(icon(name), onclick, { "aria-label": label, title: label, "data-icon": name, ...attributes });
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change @param {string} name */
export function toggle(label, checked, change, name) {
  const box = h("input", { type: "checkbox", role: "switch", name, checked });
  box.addEventListener("change", () => change(box.checked));
  return h("label", "toggle", box, label);
}

/** Sets a `toggle` without calling its `change`. @param {HTMLLabelElement} element @param {boolean} checked */
export function setToggle(element, checked) {
  /** @type {HTMLInputElement} */ (element.control).checked = checked;
}

/**
 * For buttons that make way for others, on which the second click of a double click would land.
 * @param {HTMLElement} element
 * @param {string} [except] A selector for buttons that are meant to be pressed again and again.
 */
export function dropSecondClicks(element, except) {
  const drop = (/** @type {MouseEvent} */ event) => {
    const isExempt = except && event.target instanceof Element && event.target.closest(except);
    if (event.detail > 1 && !isExempt) event.stopPropagation();
  };
  element.addEventListener("click", drop, { capture: true });
  return element;
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export function select(label, options, chosen, change) {
  const element = h("select", { "aria-label": label });
  element.addEventListener("change", () => change(element.value));
  element.append(...options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  return element;
}

/** @param {string} classes @param {string} title @param {Child[]} children */
export function panel(classes, title, ...children) {
  return h("section", `panel ${classes}`, h("h2", {}, title), ...children);
}

/** Our own sentences, where backticks mark code. Never for a page's text. @param {string} text */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {"info" | "warning" | "error"} level @param {Child[]} children */
export function notice(level, ...children) {
  return h("div", { class: `notice ${level}`, role: level === "error" ? "alert" : "status" }, ...children);
}

/** Fills the place of something that is not there yet. @param {string} title @param {Child[]} children */
export function placeholder(title, ...children) {
  return h("div", "placeholder", h("h2", {}, title), ...children);
}

/** @param {string} text */
export function busy(text) {
  return h("div", { class: "placeholder", role: "status" }, h("span", "spinner"), text);
}
