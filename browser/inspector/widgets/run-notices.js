import { h } from "inspector/dom.js";
import { formatCount } from "inspector/format.js";
import { say } from "inspector/language.js";
import { notice, placeholder } from "inspector/widgets/controls.js";

/** @import { Run } from "inspector/session.js" */

/** Says so when a recording is not the whole story. @param {Run} run */
export function limitNotices({ recording, trace }) {
  const statements = () => trace.events.filter(({ cat, name }) => cat === "step" && name === "step").length;
  const cuts = {
    steps: () => say("steps.cut-steps", { count: formatCount(statements()) }),
    events: () => say("steps.cut-events", { count: formatCount(trace.events.length) }),
    time: () => say("steps.cut-time", { count: recording.seconds ?? 0 }),
    file: () => say("steps.cut-file"),
  };
  return [
    recording.cut && notice("warning", cuts[recording.cut]()),
    trace.dropped > 0 && notice("warning", say("steps.dropped", { count: formatCount(trace.dropped) })),
  ];
}

export function noRunYet() {
  const link = h("a", { class: "button primary", href: "#lessons" }, say("steps.choose-lesson"));
  return placeholder(say("steps.no-run"), link);
}
