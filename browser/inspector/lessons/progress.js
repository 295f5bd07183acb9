// A lesson's runs, and how far the learner has come with it. They outlive a change of view or language.

import { explore, record } from "inspector/server.js";
import { Run } from "inspector/session.js";

/** The lesson as today's Node or as Node 10 runs it. */
export class Attempt {
  /** The offered lines that were picked, by their place among them. @type {number[]} */
  guess = [];
  /** The run on show. @type {Run | undefined} */
  run;
  /** One run for each order in which the lesson may print. @type {Run[] | undefined} */
  #possible;
  #lesson;
  #program;

  /** @param {Lesson} lesson @param {boolean} node10 */
  constructor(lesson, node10) {
    this.#lesson = lesson;
    this.#program = programOf(lesson, node10);
  }

  /** @param {AbortSignal} signal */
  async load(signal) {
    const saved = this.#program.node10 ? this.#lesson.recordingNode10 : this.#lesson.recording;
    return (this.run ??= new Run(saved ?? (await record(this.#program, signal)), this.#program));
  }

  /** In a lesson about a race, the order that one run took is not the only right answer. @param {AbortSignal} signal */
  async possibleRuns(signal) {
    return (this.#possible ??= [await this.load(signal), ...(await this.#otherRuns(signal))]);
  }

  /** @param {AbortSignal} signal */
  async #otherRuns(signal) {
    if (!this.#lesson.explore) return [];
    const program = this.#program;
    const { outcomes } = this.#lesson.exploration ?? (await explore(program, signal));
    const replay = async (/** @type {Outcome} */ { recording, schedule }) =>
      new Run(recording ?? (await record({ ...program, schedule }, signal)), program);
    return Promise.all(outcomes.map(replay));
  }
}

export class Progress {
  node10 = false;
  /** Whether the prediction is over. */
  revealed = false;
  #attempts;

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.#attempts = [new Attempt(lesson, false), new Attempt(lesson, true)];
  }

  get attempt() {
    return this.#attempts[Number(this.node10)];
  }
}

/** @type {Map<Lesson, Progress>} */
const progressByLesson = new Map();

/** @param {Lesson} lesson */
export function progressOf(lesson) {
  const progress = progressByLesson.get(lesson) ?? new Progress(lesson);
  progressByLesson.set(lesson, progress);
  return progress;
}

/** @param {Lesson} lesson @param {boolean} node10 @returns {Program} */
export function programOf({ code, kind, commands }, node10) {
  return { code, kind, node10, commands };
}
