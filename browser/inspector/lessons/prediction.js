// The learner puts the run's console lines in order, and is then shown where the run went otherwise.

import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { button, dropSecondClicks } from "inspector/widgets/controls.js";

/** @import { Run } from "inspector/session.js" */

/** @param {Run} run */
function printedBy(run) {
  return run.trace.events.filter((event) => event.cat === "console");
}

/** @param {Run} run @returns {string[]} */
function linesOf(run) {
  return printedBy(run).map((event) => event.args.text);
}

/** @param {Run} run */
export function canPredict(run) {
  return new Set(linesOf(run)).size > 1;
}

/** How many lines from the top the two have in common. @param {string[]} guess @param {string[]} lines */
function agreement(guess, lines) {
  return [...guess, undefined].findIndex((text, index) => text === undefined || text !== lines[index]);
}

/** @param {string} text */
function hashOf(text) {
  return [...text].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x9e3779b1) >>> 0, 1);
}

/** The lines in an order that comes from their words, turned until it is no right answer. @param {string[][]} answers */
function scramble(answers) {
  const sorted = answers[0].toSorted((a, b) => hashOf(a) - hashOf(b));
  const turns = sorted.map((_, turn) => [...sorted.slice(turn), ...sorted.slice(0, turn)]);
  return turns.find((order) => answers.every((lines) => agreement(order, lines) < order.length)) ?? sorted;
}

/**
 * @param {Run[]} runs One for each order that the lesson may print in.
 * @param {number[]} guess The places of the lines picked so far. It is changed in place.
 * @param {() => void} explain Called once the answer is out.
 * @param {(run: Run, time?: number) => void} watch Leaves for that run's steps.
 */
export function prediction(runs, guess, explain, watch) {
  const answers = runs.map(linesOf);
  const offered = scramble(answers);
  const element = dropSecondClicks(h("section", "panel prediction"), ".undo");

  function ask() {
    const choices = offered.map((text, place) =>
      button(text, () => (guess.push(place), next()), { disabled: guess.includes(place) }),
    );
    const slots = offered.map((_, index) =>
      h("li", index < guess.length ? "" : "blank", offered[guess[index]]),
    );
    const undo = () => (guess.pop(), next());
    fill(
      element,
      h("h1", {}, say("lesson.question")),
      h("p", "faint", say("lesson.how-to-predict")),
      h(
        "div",
        "sides",
        side(say("lesson.lines"), h("div", "choices", choices)),
        side(say("lesson.your-prediction"), h("ol", "order", slots)),
      ),
      h(
        "div",
        "bar",
        button(say("lesson.undo"), undo, { class: "undo", disabled: guess.length === 0 }),
        button(say("lesson.skip"), () => watch(runs[0]), { class: "skip" }),
      ),
    );
  }

  /** Holds the guess against the possible run that is most like it. */
  function judge() {
    const guessed = guess.map((place) => offered[place]);
    const agreements = answers.map((lines) => agreement(guessed, lines));
    const parting = Math.max(...agreements);
    const run = runs[agreements.indexOf(parting)];
    const isRight = parting === guessed.length;
    const orders = new Set(answers.map((lines) => JSON.stringify(lines))).size;
    const list = (/** @type {string[]} */ lines, /** @type {string} */ atParting) => {
      const state = (/** @type {number} */ index) =>
        index < parting ? "right" : index === parting && atParting;
      const items = lines.map((text, index) => h("li", { class: state(index) }, text));
      return h("ol", "order", items);
    };
    const showParting = () => watch(run, printedBy(run)[parting]?.ts);
    fill(
      element,
      h("h1", { role: "status" }, isRight ? say("lesson.right") : say("lesson.wrong", { line: parting + 1 })),
      orders > 1 && h("p", "faint", say("lesson.several-orders", { count: orders })),
      h(
        "div",
        "sides",
        side(say("lesson.your-prediction"), list(guessed, "wrong")),
        side(say("lesson.the-run"), list(linesOf(run), "instead")),
      ),
      h(
        "div",
        "bar",
        !isRight && button(say("lesson.show-step"), showParting, { class: "primary" }),
        button(say("lesson.step-through"), () => watch(run), { class: isRight && "primary" }),
      ),
    );
    explain();
  }

  function draw() {
    if (guess.length === offered.length) judge();
    else ask();
  }

  function next() {
    draw();
    /** @type {HTMLElement | null} */ (element.querySelector("button:enabled"))?.focus({
      preventScroll: true,
    });
  }

  draw();
  return element;
}

/** @param {string} title @param {HTMLElement} content */
function side(title, content) {
  return h("div", {}, h("h2", {}, title), content);
}
