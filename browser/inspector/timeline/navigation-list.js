// A trace's navigations, and the stages of one.

import { h } from "inspector/dom.js";
import { formatDuration, formatTime, shorten } from "inspector/format.js";
import { say } from "inspector/language.js";
import { navigationsOf } from "inspector/trace/navigations.js";
import { eventName, processName } from "inspector/trace/words.js";
import { button } from "inspector/widgets/controls.js";

/** @import { Navigation } from "inspector/trace/navigations.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

const NAVIGATIONS_SHOWN = 6;

/** The latest few. @param {Trace} trace @param {(navigation: Navigation) => void} open */
export function navigationList(trace, open) {
  const items = navigationsOf(trace)
    .slice(-NAVIGATIONS_SHOWN)
    .map((navigation) => {
      const content = [
        h("span", {}, shorten(navigation.url, 70)),
        h("small", "figure", formatTime(navigation.commit.ts)),
      ];
      return h(
        "li",
        {},
        button(content, () => open(navigation), { class: "quiet" }),
      );
    });
  return (
    items.length > 0 &&
    h("section", "navigations", h("h2", {}, say("timeline.navigations")), h("ol", "stages", items))
  );
}

/** Those of the navigation that the event is a stage of, if it is one. @param {Trace} trace @param {TraceEvent} event @param {(event: TraceEvent) => void} select */
export function stageList(trace, event, select) {
  const { stages } = navigationsOf(trace).findLast((it) => it.stages.includes(event)) ?? {};
  if (!stages) return undefined;
  const items = stages.map((stage) => {
    const since = `+${formatDuration(stage.ts - stages[0].ts)}`;
    const content = [
      h("span", "name", eventName(stage)),
      h("small", {}, `${processName(trace.process(stage.pid))} `, h("span", "figure", since)),
    ];
    return h(
      "li",
      {},
      button(content, () => select(stage), { class: "quiet", "aria-current": stage === event && "step" }),
    );
  });
  return h("section", "navigation", h("h2", {}, say("timeline.stages")), h("ol", "stages", items));
}
