// One or two sentences for each moment: the sentence of its event, and what only the story knows.

import { h } from "inspector/dom.js";
import { formatDuration, shorten } from "inspector/format.js";
import { pieces, say } from "inspector/language.js";
import { isMicrotask } from "inspector/steps/jobs.js";
import { sentenceOf } from "inspector/trace/sentences.js";
import { codeAt, sourceLine } from "inspector/trace/sites.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */
/** @typedef {(Node | string)[]} Words */

const LONG_WAIT = 10_000;
const EFFECTS_TOLD = 2;

/**
 * As `say`, with what stands between backticks set as code. A page's text is never searched for those.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {Words}
 */
function quoting(key, values = {}) {
  const runs = [""];
  pieces(key, values.count).forEach((piece, index) => {
    const [first, ...others] = index % 2 ? [`${values[piece]}`] : piece.split("`");
    runs[runs.length - 1] += first;
    runs.push(...others);
  });
  return runs.map((run, index) => (index % 2 ? h("code", {}, shorten(run.split("\n")[0], 70)) : run));
}

/** @param {Story} story @param {Moment} moment @returns {Words} */
function sentence({ trace }, { event }) {
  const found = event && sentenceOf(trace, event);
  return found ? quoting(found.key, found.values) : [];
}

/** @param {Story} story @param {Moment} moment @param {boolean} cut @returns {Words} */
export function narrate(story, moment, cut) {
  const { type, event, job, site } = moment;
  const where = moment.thread?.name.startsWith("worker") ? `${moment.thread.name} · ` : "";
  const line = site ? where + say("steps.line", { line: site.line }) : "";
  if (type === "start") return [say("steps.start")];
  if (type === "end") return [passing(moment.passed), ending(story, cut)];
  if (type === "returned") return [returned(story, moment)];
  if (type === "queued" && job) return quoting("steps.due", { name: job.name });
  if (type === "step") return [line, ...statement(story, moment)];
  if (type === "schedule" && !site && job?.source === "microtask") return [say("steps.settled")];
  if (type === "schedule" && !site && job?.source === "tick") return [say("steps.nodes-tick")];
  const words = sentence(story, moment);
  if (job && (type === "task" || type === "microtask")) return [...words, remarkOnStart(job)];
  if (job && event?.name === "enqueue" && moment.stacks.has(job.thread)) {
    return [...words, say("steps.must-wait", { thread: job.thread.name })];
  }
  return [passing(moment.passed), line, ...words];
}

/** @param {Story} story @param {Moment} moment @returns {Words} */
function statement(story, moment) {
  if (moment.effects.length === 0) return plainStatement(story, moment);
  const count = moment.effects.length - EFFECTS_TOLD;
  const told = moment.effects
    .slice(0, EFFECTS_TOLD)
    .flatMap((each, index) => [index > 0 ? say("steps.also") : "", ...sentence(story, each)]);
  return count > 0 ? [...told, say("steps.more", { count })] : told;
}

/** @param {Story} story @param {Moment} moment @returns {Words} */
function plainStatement({ events, trace, moments }, moment) {
  const { site, time, thread } = moment;
  const code = site ? codeAt(trace, site) : "";
  const next = events.find((later) => later.ts > time && later.tid === thread?.tid);
  if (next && site && /^(while|for)\b.*\);$/.test(sourceLine(trace, site).trim())) {
    return [say("steps.busy", { thread: thread?.name ?? "js", duration: formatDuration(next.ts - time) })];
  }
  const before = moments.findLast((earlier) => earlier.time < time && earlier.thread === thread);
  if (before?.type === "microtask" && before.job?.resumes) return quoting("steps.resumes", { code });
  return code ? quoting("steps.runs", { code }) : [say("steps.runs-unknown")];
}

/** @param {Job} job */
function remarkOnStart(job) {
  if (job.source === "microtask") return job.code === undefined && !job.resumes ? say("steps.quiet") : "";
  const wait = job.start - job.queued;
  const isWorthTelling = wait > LONG_WAIT && !["tick", "main", "parser", "rendering"].includes(job.source);
  return isWorthTelling ? say("steps.waited", { duration: formatDuration(wait) }) : "";
}

/** @param {Story} story @param {Moment} moment */
function returned(story, { time, thread }) {
  const toCome = story.jobs.filter((job) => job.thread === thread && time < job.start);
  const next = toCome.reduce((first, job) => (job.start < first.start ? job : first), toCome[0]);
  if (!toCome.some((job) => isMicrotask(job) && job.queued <= time)) return say("steps.empty");
  if (!isMicrotask(next)) return say("steps.empty-but-waiting");
  return next.source === "tick" ? say("steps.empty-for-ticks") : say("steps.empty-for-microtasks");
}

/** @param {string[]} phases */
function passing(phases) {
  if (phases.length === 0) return "";
  return say("steps.passed", { phases: [...new Set(phases)].join(say("steps.comma")) });
}

/** @param {Story} story @param {boolean} cut */
function ending(story, cut) {
  const unfinished = story.jobs.some((job) => job.end === Infinity && job.cancelled === Infinity);
  if (cut || unfinished) return say("steps.end-cut");
  return story.process.kind === "node" ? say("steps.end-node") : say("steps.end-page");
}
