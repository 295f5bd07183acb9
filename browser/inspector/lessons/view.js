import { boot } from "inspector/boot.js";
import { h } from "inspector/dom.js";
import { t, translated } from "inspector/language.js";
import { lessonPage } from "inspector/lessons/lesson.js";

/** The name of the open lesson, to come back to from another view. */
export let lastLesson = "";

/** @type {View} */
export function lessonsView(signal, name) {
  const lesson = boot.lessons.find((each) => each.name === name);
  lastLesson = lesson?.name ?? "";
  return lesson ? lessonPage(lesson, signal) : contents();
}

/** @param {Lesson} lesson */
function chapterOf({ kind, explore }) {
  if (kind === "shell") return t("Processes", "进程");
  if (kind === "node") return "Node";
  return explore ? t("Races", "竞态") : t("Inside a page", "页面里的事件循环");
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
  const promise = t(
    "Each lesson is a real run on real processes and threads. Guess what it prints, then step through it.",
    "每一课都是真实进程和线程上的一次真实运行。先猜猜它会输出什么，再一步步看。",
  );
  const title = t("How a browser and Node run your code", "浏览器和 Node 如何执行你的代码");
  return h(
    "div",
    "view lesson-list",
    h("header", {}, h("h1", {}, title), h("p", "faint", promise)),
    chapters,
  );
}

/** @param {Lesson} lesson */
function entry(lesson) {
  const number = h("span", "number", `${boot.lessons.indexOf(lesson) + 1}`);
  return h("li", {}, h("a", { href: `#lessons/${lesson.name}` }, number, translated(lesson.title)));
}
