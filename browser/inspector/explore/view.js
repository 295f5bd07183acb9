import { boot } from "inspector/boot.js";
import { CodePane } from "inspector/code/code-pane.js";
import { currentProgram, Editor, isCurrent } from "inspector/code/editor.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { comparison } from "inspector/explore/comparison.js";
import { outcomeList } from "inspector/explore/outcomes.js";
import { t, translated } from "inspector/language.js";
import { programOf } from "inspector/lessons/lesson.js";
import { explore } from "inspector/server.js";
import { placeholder, select } from "inspector/widgets/controls.js";
import { Slot } from "inspector/widgets/slot.js";

/** @type {{program: Program, found: Exploration} | undefined} */
let last;

/** Explores the editor's code, or with `#explore/NAME` a lesson's. @type {View} */
export function exploreView(signal, name) {
  const isLive = boot.mode === "live";
  const lessons = boot.lessons.filter((each) => (isLive ? each.explore : each.exploration));
  const lesson = lessons.find((each) => each.name === name) ?? (isLive ? undefined : lessons[0]);
  const results = new Slot(signal);
  const compared = new Slot(signal, h("div", { class: "view", hidden: true }));

  function invite() {
    results.renew();
    const why = t(
      "A browser shows one order, and the bug lives in another. Explore tries every order in which responses, timers and messages may arrive, and groups the runs by what they print and leave on the page.",
      "浏览器一次只展示一种顺序，而 bug 往往藏在另一种里。“探索”会尝试响应、定时器和消息所有可能的到达顺序，再按输出和最终页面把结果分组。",
    );
    const links = lessons.map((each) =>
      h("a", { class: "button", href: `#explore/${each.name}` }, translated(each.title)),
    );
    const title = t("What else could this code do?", "这段代码还可能怎样运行？");
    fill(results.element, placeholder(title, h("p", {}, why), h("div", "bar", links)));
  }

  function start() {
    const program = lesson ? programOf(lesson, false) : currentProgram();
    const work = async (/** @type {AbortSignal} */ stop) => lesson?.exploration ?? explore(program, stop);
    results.load(t("Trying every order…", "正在尝试每一种顺序…"), work, (found) => show(program, found));
  }

  /** @param {Program} program @param {Exploration} found */
  function show(program, found) {
    if (!lesson) last = { program, found };
    const back = () => {
      compared.renew();
      [split.hidden, compared.element.hidden] = [false, true];
      /** @type {HTMLElement | null} */ (split.querySelector(".compare"))?.focus();
    };
    const compare = (/** @type {number[]} */ pair) => {
      [split.hidden, compared.element.hidden] = [true, false];
      comparison(compared, program, found, pair, back);
    };
    fill(results.element, outcomeList(found, compare));
  }

  const left = lesson ? lessonCode(lesson, lessons) : new Editor(t("Explore", "探索"), start, invite).element;
  const split = h("div", "view split", left, results.element);
  if (lesson) start();
  else if (last && isCurrent(last.program)) show(last.program, last.found);
  else invite();
  return h("div", "contents", split, compared.element);
}

/** @param {Lesson} lesson @param {Lesson[]} lessons */
function lessonCode(lesson, lessons) {
  /** @type {[string, string][]} */
  const options = lessons.map((each) => [each.name, translated(each.title)]);
  if (boot.mode === "live") options.push(["", t("Your own code", "你自己的代码")]);
  return h(
    "div",
    "column",
    h(
      "div",
      "bar",
      select(
        t("What to explore", "探索的对象"),
        options,
        lesson.name,
        (name) => (location.hash = `#explore/${name}`),
      ),
      h("a", { class: "button quiet", href: `#lessons/${lesson.name}` }, t("Read the lesson", "阅读这一课")),
    ),
    new CodePane(new Listing(lesson.code)).element,
  );
}
