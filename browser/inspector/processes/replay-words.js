// What a replay says at each stop.

import { h } from "inspector/dom.js";
import { formatBytes, formatDuration, shorten } from "inspector/format.js";
import { say, translated } from "inspector/language.js";
import { wordsOf } from "inspector/server.js";
import { categoryName, eventName, processName } from "inspector/trace/words.js";
import { prose } from "inspector/widgets/controls.js";

/** @import { Stop } from "inspector/processes/replay-stops.js" */
/** @import { Trace } from "inspector/trace/trace.js" */

/** @param {Trace} trace @param {Stop} stop */
export function describeStop(trace, { entry, event }) {
  if (entry)
    return entry.say
      ? prose(translated(entry.say))
      : [say("replay.command"), h("code", {}, shorten(entry.command ?? "", 90))];
  if (!event) return [say("replay.end")];
  if (event.cat === "ipc") return describeMessage(trace, event);
  if (event.cat === "process" || event.cat === "crash") return describeFate(trace, event);
  if (event.cat === "stage") {
    const who = processName(trace.process(event.pid));
    return [say("replay.stage", { who, what: wordsOf(event.args, event.args.detail) })];
  }
  const thread = trace.threadOf(event);
  return [
    `${processName(thread.process)} · ${thread.name} · ${categoryName(event.cat)} `,
    h("code", {}, shorten(eventName(event), 70)),
    event.dur ? h("small", {}, ` ${formatDuration(event.dur)}`) : "",
  ];
}

/** @param {Trace} trace @param {TraceEvent} send */
function describeMessage(trace, { name, pid, ts, args }) {
  const { receive } = trace.messages.get(args.id) ?? {};
  const latency = receive ? formatDuration(Math.max(0, receive.ts - ts)) : say("replay.never-received");
  const to = receive ? processName(trace.process(receive.pid)) : "?";
  return [
    say("replay.route", { from: processName(trace.process(pid)), to }),
    h("code", {}, shorten(`${name} ${args.summary ?? ""}`.trim(), 70)),
    " ",
    h("small", "figure", `${formatBytes(args.size)}, ${latency}`),
  ];
}

/** @param {Trace} trace @param {TraceEvent} event */
function describeFate(trace, { name, args }) {
  const who = processName(trace.process(args.pid));
  const sentence = {
    spawn: say(args.detail === "network" ? "replay.spawn-network" : "replay.spawn", { pid: args.pid }),
    signal: say("replay.signal", { who }),
    stop: say("replay.stop", { who }),
    continue: say("replay.continue", { who }),
    exit: say("replay.exit", { who }),
    unresponsive: say("replay.unresponsive", { who }),
    responsive: say("replay.responsive", { who }),
    crash: say("replay.crash", { who }),
  }[name];
  const detail = name !== "spawn" && wordsOf(args, args.reason ?? args.detail);
  return [`${sentence ?? name} `, detail && h("code", {}, shorten(detail, 70))];
}
