// A shell lesson: its commands on one side, and on the other the processes as they were at that time.

import { fill, h, reveal } from "inspector/dom.js";
import { say, translated } from "inspector/language.js";
import { Replay } from "inspector/processes/replay.js";
import { focusOn } from "inspector/session.js";
import { bisect } from "inspector/trace/trace.js";
import { processName, stateName } from "inspector/trace/words.js";
import { prose } from "inspector/widgets/controls.js";
import { Transport } from "inspector/widgets/transport.js";

/** @import { Run } from "inspector/session.js" */

// These steer the terminal's telling of the lesson, and do nothing to the tabs.
const STAGE_DIRECTIONS = /^(messages|sleep)\b/;

/** @param {HTMLElement} list @param {HTMLElement} host @param {Run} run @param {AbortSignal} signal */
export function playTranscript(list, host, run, signal) {
  focusOn(run);
  const entries = (run.recording.transcript ?? []).filter(
    (entry) => !STAGE_DIRECTIONS.test(entry.command ?? ""),
  );
  const replay = new Replay(run.trace, false, entries);
  const stops = replay.stops;

  /** @param {number} index */
  function show(index) {
    const stop = stops[index];
    const begun = entries.slice(
      0,
      bisect(entries, (entry) => entry.ts > stop.time),
    );
    const items = begun.map((entry, position) =>
      item(entry, position < begun.length - 1 || index === stops.length - 1),
    );
    run.time = stop.time;
    fill(list, items);
    if (list.lastElementChild) reveal(list, list.lastElementChild);
    replay.show(index);
  }

  const transport = new Transport(stops.length, show, signal);
  fill(host, h("div", "dock", h("div", "bar", transport.element), replay.narration), replay.map.element);
  transport.go(bisect(stops, (stop) => stop.time >= (run.time ?? -Infinity)));
}

/** @param {TranscriptEntry} entry @param {boolean} answered */
function item({ say: words, command, reply }, answered) {
  if (words) return h("li", "say", prose(translated(words)));
  const answer = answered && reply && h("samp", reply.ok ? "" : "failed", describeReply(reply));
  return h("li", "command", h("code", {}, command), answer);
}

/** @param {Reply} reply */
function describeReply(reply) {
  /** @type {ListedTab[] | undefined} */
  const tabs = reply.tabs;
  if (!reply.ok) return reply.words ? translated(reply.words) : reply.error;
  if (tabs) {
    /** @type {ListedProcess[]} */
    const processes = reply.processes;
    const network = processes.filter(({ kind }) => kind === "network");
    return [
      ...tabs.map(({ tab, pid, state, title }) => `${tab}  pid ${pid}  ${stateName(state)}  ${title}`),
      ...network.map(({ kind, pid }) => `   pid ${pid}  ${processName({ kind })}`),
    ].join("\n");
  }
  if ("value" in reply) return JSON.stringify(reply.value);
  return reply.pid ? say("lesson.opened", { tab: reply.tab, pid: reply.pid }) : "";
}
