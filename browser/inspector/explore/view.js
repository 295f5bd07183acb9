import { boot } from "inspector/boot.js";
import { CodePane } from "inspector/code/code-pane.js";
import { currentProgram, isCurrent } from "inspector/code/draft.js";
import { Editor } from "inspector/code/editor.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { comparison } from "inspector/explore/comparison.js";
import { outcomeList } from "inspector/explore/outcomes.js";
import { say, translated } from "inspector/language.js";
import { lessonCalled } from "inspector/lessons/names.js";
import { programOf } from "inspector/lessons/progress.js";
import { explore } from "inspector/server.js";
import { placeholder, select } from "inspector/widgets/controls.js";
import { Slot } from "inspector/widgets/slot.js";

/** @type {{program: Program, found: Exploration} | undefined} */
let last;

/** Explores the editor's code, or with `#explore/NAME` a lesson's. @type {View} */
export function exploreView(signal, name) {
  const isLive = boot.mode === "live";
  const lessons = boot.lessons.filter((each) => (isLive ? each.explore : each.exploration));
  const lesson = lessons.find((each) => each === lessonCalled(name)) ?? (isLive ? undefined : lessons[0]);
  const results = new Slot(signal);
  const compared = new Slot(signal, h("div", { class: "view", hidden: true }));

  function invite() {
    results.renew();
    const links = lessons.map((each) =>
      h("a", { class: "button", href: `#explore/${each.name}` }, translated(each.title)),
    );
    const why = h("p", {}, say("outcomes.why"));
    fill(results.element, placeholder(say("outcomes.invitation"), why, h("div", "bar", links)));
  }

  function start() {
    closeComparison();
    const program = lesson ? programOf(lesson, false) : currentProgram();
    const work = async (/** @type {AbortSignal} */ stop) => lesson?.exploration ?? explore(program, stop);
    results.load(say("outcomes.searching"), work, (found, stop) => show(program, found, stop));
  }

  /** @param {Program} program @param {Exploration} found @param {AbortSignal} stop */
  function show(program, found, stop) {
    if (!lesson) last = { program, found };
    const back = () => {
      closeComparison();
      /** @type {HTMLElement | null} */ (split.querySelector(".compare"))?.focus();
    };
    const compare = (/** @type {number[]} */ pair) => {
      [split.hidden, compared.element.hidden] = [true, false];
      comparison(compared, program, found, pair, back);
    };
    editor?.showFailure(found.outcomes[0]?.failed_command ?? undefined);
    fill(results.element, outcomeList(program, found, compare, stop));
  }

  function closeComparison() {
    compared.renew();
    fill(compared.element);
    [split.hidden, compared.element.hidden] = [false, true];
  }

  const editor = lesson ? undefined : new Editor(say("controls.explore"), start, invite, signal);
  const split = h(
    "div",
    "view split",
    lesson ? lessonCode(lesson, lessons) : editor?.element,
    results.element,
  );
  if (lesson) start();
  else if (last && isCurrent(last.program)) show(last.program, last.found, results.renew());
  else invite();
  return h("div", "contents", split, compared.element);
}

/** @param {Lesson} lesson @param {Lesson[]} lessons */
function lessonCode(lesson, lessons) {
  /** @type {[string, string][]} */
  const options = lessons.map((each) => [each.name, translated(each.title)]);
  if (boot.mode === "live") options.push(["", say("outcomes.own-code")]);
  return h(
    "div",
    "column",
    h(
      "div",
      "bar",
      select(say("outcomes.subject"), options, lesson.name, (name) => (location.hash = `#explore/${name}`)),
      h("a", { class: "button quiet", href: `#lessons/${lesson.name}` }, say("outcomes.read-lesson")),
    ),
    new CodePane(new Listing(lesson.code)).element,
  );
}
