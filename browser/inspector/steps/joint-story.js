// The stories of several processes, told in the order in which things happened.

import { Story } from "inspector/steps/moments.js";

/** @import { Run } from "inspector/session.js" */
/** @import { Moment } from "inspector/steps/moments.js" */
/** @import { Process } from "inspector/trace/trace.js" */

/** @typedef {{story: Story, moment: Moment}} Turn */

export class JointStory {
  /** @param {Run} run @param {Process[]} processes @param {boolean} everything */
  constructor(run, processes, everything) {
    const pids = processes.length > 0 ? processes.map(({ pid }) => pid) : [0];
    this.stories = pids.map((pid) => new Story(run, pid, everything));
    const turn = (/** @type {Story} */ story, /** @type {Moment} */ moment) => ({ story, moment });
    const between = this.stories
      .flatMap((story) => story.moments.slice(1, -1).map((moment) => turn(story, moment)))
      .sort((a, b) => a.moment.time - b.moment.time);
    const first = between[0]?.story ?? this.stories[0];
    // A server outlives the run, so the end is a page's.
    const last = between.findLast(({ story }) => story.process.tab !== 0)?.story ?? first;
    /** @type {Turn[]} */
    this.turns = [
      turn(first, first.moments[0]),
      ...between,
      turn(last, last.moments[last.moments.length - 1]),
    ];
  }
}
