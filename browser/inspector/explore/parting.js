/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { JointStory } from "inspector/steps/joint-story.js" */
/** @import { Story } from "inspector/steps/moments.js" */

/**
 * The moments that tell one order from another, named so that they mean the same in both runs.
 * Hand-overs and frames are left out: they drift with the real clock even when the order is the same.
 * @param {JointStory} joint
 */
function landmarks({ stories, turns }) {
  /** @type {Map<Job | undefined, string>} */
  const jobNames = new Map();
  const counts = new Map();
  for (const job of stories.flatMap(({ jobs }) => jobs).sort((a, b) => a.scheduled - b.scheduled)) {
    const name = `${job.thread.process.tab} ${job.source} ${job.site?.line}:${job.site?.column}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    jobNames.set(job, `${name} #${counts.get(name)}`);
  }
  return turns.flatMap(({ moment: { type, job, site, event, effects, thread } }, index) => {
    if (thread && thread.name !== "js") return [];
    if (type === "task") return [{ index, name: jobNames.get(job) }];
    if (type === "step")
      return [{ index, name: `${site?.line}:${site?.column}` }, ...printed(effects, index)];
    return type === "console" || type === "end" ? [{ index, name: event?.args.text }] : [];
  });
}

/** @param {Story["moments"]} effects @param {number} index */
function printed(effects, index) {
  return effects
    .filter(({ type }) => type === "console")
    .map(({ event }) => ({ index, name: event?.args.text }));
}

/** For each story, the index of the first moment that the other does not share. @param {JointStory[]} stories */
export function partingOf(stories) {
  const [a, b] = stories.map(landmarks);
  const position = a.findIndex((mark, index) => mark.name !== b[index]?.name);
  return [a, b].map((marks) => (marks[position] ?? marks[marks.length - 1]).index);
}
