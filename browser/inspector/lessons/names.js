import { boot } from "inspector/boot.js";
import { translated } from "inspector/language.js";

/** @param {Lesson} lesson */
export function numberOf(lesson) {
  return boot.lessons.indexOf(lesson) + 1;
}

/** @param {string} name A lesson's name or number, as an address gives it. */
export function lessonCalled(name) {
  return boot.lessons.find((lesson) => lesson.name === name || numberOf(lesson) === Number(name));
}

/** For the browser's tab, its history and bookmarks. @param {string} name */
export function lessonTitle(name) {
  const lesson = lessonCalled(name);
  return lesson && `${numberOf(lesson)}. ${translated(lesson.title)}`;
}
