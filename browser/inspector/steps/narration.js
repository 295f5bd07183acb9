// One or two sentences for each moment: the sentence of its event, and what only the story knows.

import { h } from "inspector/dom.js";
import { formatDuration, shorten } from "inspector/format.js";
import { pieces, say } from "inspector/language.js";
import { ending } from "inspector/steps/ending.js";
import { isMicrotask } from "inspector/steps/jobs.js";
import { sentenceOf } from "inspector/trace/notes.js";
import { codeAt } from "inspector/trace/sites.js";
import { eventName, queueName } from "inspector/trace/words.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */
/** @typedef {(Node | string)[]} Words */

const LONG_WAIT = 10_000;
const LONG_LOOP = 5000;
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

/** @param {Story} story @param {Moment} moment @returns {Words} */
export function narrate(story, moment) {
  const { type, event, job, thread } = moment;
  const where = thread && story.hasWorkers && thread.name !== "js" ? `${thread.name} · ` : "";
  if (type === "start") return [say("steps.start")];
  if (type === "end") return [passing(moment.passed), ending(story)];
  if (type === "returned") return [returned(story, moment)];
  if (type === "queued" && job) return queued(job);
  if (type === "step") return [where, actor(story, moment), ...statement(story, moment)];
  if (type === "schedule" && job?.source === "microtask" && !moment.site) return [where, unasked(moment)];
  const words = sentence(story, moment);
  if (isDeed(moment)) return [where, actor(story, moment), ...words];
  if (job && type === "microtask") return [where, ...words, remarkOnStart(job)];
  if (job && type === "task")
    return [story.process.kind === "node" ? where : "", ...words, remarkOnStart(job)];
  if (job && event?.name === "enqueue" && moment.stacks.has(job.thread)) {
    return [...words, say("steps.must-wait", { thread: job.thread.name })];
  }
  if (type === "phase") return [where, passing(moment.passed), ...words];
  return [moment.site ? actor(story, moment) : "", ...words];
}

/** Whether the moment's sentence needs a subject. @param {Moment} moment */
function isDeed({ type, event }) {
  if (type === "blocked") return event?.name === "forced layout" || event?.name === "forced style";
  return ["console", "schedule", "cancel", "frame-callback"].includes(type);
}

/** @param {Story} story @param {Moment} moment */
function actor({ process }, { type, site }) {
  if (site) return say("steps.line", { line: site.line });
  if (type === "console" || type === "step") return say("steps.the-program");
  return process.kind === "node" ? say("steps.node") : say("steps.the-browser");
}

/** A microtask that is queued while none of the user's code runs. @param {Moment} moment */
function unasked({ byReturn, thread, stacks }) {
  const running = thread && stacks.get(thread)?.job;
  if (byReturn) return running?.resumes ? say("steps.async-returned") : say("steps.callback-returned");
  return running?.source === "microtask" ? say("steps.passed-on") : say("steps.settled");
}

/** @param {Job} job */
function queued({ event, source }) {
  const values = { name: eventName(event), queue: queueName(source) };
  if (source === "rendering") return [say("steps.frame-wanted")];
  if (source === "microtask") return [say("steps.settled")];
  return source === "timer" ? quoting("steps.due", values) : quoting("steps.queued", values);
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
function plainStatement({ events, trace }, { event, site, time, thread }) {
  const code = site ? codeAt(trace, site) : "";
  if (!code) return [say("steps.runs-unknown")];
  if (event?.name === "resume") return quoting("steps.resumes", { code });
  // A loop with no statement in it shows only in the time until its thread's next event.
  const next =
    /^(while|for|do)\b/.test(code) && events.find(({ ts, tid }) => ts > time && tid === thread?.tid);
  if (!next || next.ts - time < LONG_LOOP) return quoting("steps.runs", { code });
  return quoting("steps.busy", {
    code,
    thread: thread?.name ?? "js",
    duration: formatDuration(next.ts - time),
  });
}

/** @param {Job} job */
function remarkOnStart(job) {
  if (job.source === "microtask") return job.code === undefined && !job.resumes ? say("steps.quiet") : "";
  const wait = job.start - job.queued;
  const isWorthTelling =
    wait > LONG_WAIT && !["tick", "main", "parser", "rendering", "frame-callback"].includes(job.source);
  return isWorthTelling ? say("steps.waited", { duration: formatDuration(wait) }) : "";
}

/** @param {Story} story @param {Moment} moment */
function returned(story, { time, thread }) {
  const toCome = story.jobs.filter((job) => job.thread === thread && time < job.start);
  const next = toCome.reduce((first, job) => (job.start < first.start ? job : first), toCome[0]);
  const stack = story.hasWorkers
    ? say("steps.stack-of", { thread: thread?.name ?? "js" })
    : say("steps.stack");
  if (!toCome.some((job) => isMicrotask(job) && job.queued <= time)) return say("steps.empty", { stack });
  if (!isMicrotask(next)) return say("steps.empty-but-waiting", { stack });
  return say(next.source === "tick" ? "steps.empty-for-ticks" : "steps.empty-for-microtasks", { stack });
}

/** @param {string[]} phases */
function passing(phases) {
  if (phases.length === 0) return "";
  return say("steps.passed", { phases: [...new Set(phases)].join(say("steps.comma")) });
}
