import { boot } from "inspector/boot.js";
import { h } from "inspector/dom.js";
import { say, translated } from "inspector/language.js";
import { lessonPage } from "inspector/lessons/lesson.js";
import { lessonCalled, numberOf } from "inspector/lessons/names.js";

/** The name of the open lesson, to come back to from another view. */
export let lastLesson = "";

/** @type {View} */
export function lessonsView(signal, name) {
  const lesson = lessonCalled(name);
  lastLesson = lesson?.name ?? "";
  return lesson ? lessonPage(lesson, signal) : contents();
}

/** @param {Lesson} lesson */
function chapterOf({ kind, explore }) {
  if (kind === "shell") return say("lesson.chapter-processes");
  if (kind === "node") return "Node";
  return explore ? say("lesson.chapter-races") : say("lesson.chapter-page");
}

function contents() {
  const chapters = [...new Set(boot.lessons.map(chapterOf))].map((chapter) =>
    h(
      "section",
      {},
      h("h2", {}, chapter),
      h("ol", {}, boot.lessons.filter((lesson) => chapterOf(lesson) === chapter).map(entry)),
    ),
  );
  return h(
    "div",
    "view lesson-list",
    h("header", {}, h("h1", {}, say("lesson.contents")), h("p", "faint", say("lesson.introduction"))),
    chapters,
  );
}

/** @param {Lesson} lesson */
function entry(lesson) {
  const number = h("span", "number", `${numberOf(lesson)}`);
  return h("li", {}, h("a", { href: `#lessons/${lesson.name}` }, number, translated(lesson.title)));
}
