import { boot } from "inspector/boot.js";
import { fill, h, isTyping } from "inspector/dom.js";
import { exploreView } from "inspector/explore/view.js";
import { language, say, switchLanguage } from "inspector/language.js";
import { lessonTitle } from "inspector/lessons/names.js";
import { lastLesson, lessonsView } from "inspector/lessons/view.js";
import { recall, remember } from "inspector/preferences.js";
import { live } from "inspector/processes/live.js";
import { processesView } from "inspector/processes/view.js";
import { stepsView } from "inspector/steps/view.js";
import { timelineView } from "inspector/timeline/view.js";
import { button, icon, iconButton } from "inspector/widgets/controls.js";

/** @type {Record<string, {view: View, title: () => string}>} */
const VIEWS = {
  processes: { view: processesView, title: () => say("controls.processes") },
  timeline: { view: timelineView, title: () => say("controls.timeline") },
  steps: { view: stepsView, title: () => say("controls.steps") },
  lessons: { view: lessonsView, title: () => say("controls.lessons") },
  explore: { view: exploreView, title: () => say("controls.explore") },
};

const offered = {
  live: ["processes", "timeline", "steps", "lessons", "explore"],
  trace: ["timeline", "steps", "processes"],
  site: ["lessons", "timeline", "processes", "explore"],
}[boot.mode].filter(
  (name) => name !== "explore" || boot.mode === "live" || boot.lessons.some((lesson) => lesson.exploration),
);

const header = h("header", "top-bar");
const main = h("main", { tabindex: -1 });
let leaving = new AbortController();

/** The address names the view: `#timeline`, `#lessons/await` or `#lessons/6`. */
function showView() {
  const [asked, argument = ""] = location.hash.slice(1).split("/");
  const name = offered.includes(asked) ? asked : offered[0];
  const focused = header.contains(document.activeElement) && document.activeElement?.id;
  leaving.abort();
  leaving = new AbortController();
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  document.documentElement.style.colorScheme = recall("theme", "");
  document.title = [lessonTitle(argument), VIEWS[name].title(), "tabscope"].filter(Boolean).join(" · ");
  fill(main, VIEWS[name].view(leaving.signal, argument));
  drawHeader(name);
  (focused ? document.getElementById(focused) : main)?.focus({ preventScroll: true });
}

/** @param {string} current */
function drawHeader(current) {
  const links = offered.map((name, index) => {
    const href = name === "lessons" && current !== name ? `#lessons/${lastLesson}` : `#${name}`;
    const shortcut = { "aria-keyshortcuts": index + 1, title: say("controls.key", { key: index + 1 }) };
    const attributes = { id: `to-${name}`, href, "aria-current": name === current && "page", ...shortcut };
    return h("a", attributes, VIEWS[name].title());
  });
  const other = { id: "language", class: "quiet", lang: language === "en" ? "zh-CN" : "en" };
  fill(
    header,
    h("span", "brand", icon("logo"), h("span", {}, "tabscope")),
    h("nav", { "aria-label": say("controls.views") }, links),
    button(say("controls.other-language"), () => (switchLanguage(), showView()), other),
    iconButton("theme", say("controls.theme"), switchTheme, { id: "theme", class: "quiet" }),
  );
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (recall("theme", "") || system) === "dark" ? "light" : "dark";
  remember("theme", next === system ? "" : next);
  document.documentElement.style.colorScheme = recall("theme", "");
  dispatchEvent(new Event("themechange"));
}

addEventListener("keydown", (event) => {
  const name = offered[Number(event.key) - 1];
  if (name && !isTyping(event)) document.getElementById(`to-${name}`)?.click();
});
addEventListener("hashchange", showView);

if (boot.mode === "live") live.connect();
document.body.append(h("div", "app", header, main));
showView();
