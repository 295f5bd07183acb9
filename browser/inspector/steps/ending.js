// Why a story goes no further.

import { say } from "inspector/language.js";
import { eventName } from "inspector/trace/words.js";

/** @import { Story } from "inspector/steps/moments.js" */

/** @param {Story} story */
export function ending(story) {
  const { cut, events, jobs, process, trace } = story;
  const crash = events.find((event) => event.cat === "crash");
  if (crash) return say("steps.end-crash", { reason: eventName(crash) });
  if (cut) return say("steps.end-cut");
  const fate = trace.events.find(
    ({ cat, name, args }) =>
      cat === "process" && args.pid === process.pid && ["signal", "exit"].includes(name),
  );
  if (process.kind === "node" && fate?.name === "exit") return nodeExit(story, fate.args.code);
  if (jobs.some((job) => job.end === Infinity && job.cancelled === Infinity)) return say("steps.end-cut");
  return process.kind === "node" ? say("steps.end-node") : say("steps.end-page");
}

/** @param {Story} story @param {number | undefined} code */
function nodeExit({ events, jobs, moments }, code) {
  // Node prints an uncaught error only when it dies of it, and only `process.exit` ends it inside a call.
  const hasFailed = events.some(({ cat, name }) => cat === "console" && name === "uncaught");
  const isInCall = [...moments[moments.length - 1].stacks.values()].some(({ frames }) => frames.length > 0);
  const count = jobs.filter((job) => job.start === Infinity && job.cancelled === Infinity).length;
  return [
    say(hasFailed ? "steps.end-error" : isInCall ? "steps.end-exit" : "steps.end-node"),
    code ? say("steps.exit-code", { code }) : "",
    count > 0 ? say("steps.never-run", { count }) : "",
  ].join("");
}
