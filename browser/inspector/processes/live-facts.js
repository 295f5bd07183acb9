// The cards for an answer of `ps`.

import { compareCards, holderOf } from "inspector/processes/facts.js";
import { live } from "inspector/processes/live.js";
import { wordsOf } from "inspector/server.js";

/** @import { Facts } from "inspector/processes/facts.js" */

/** @param {ListedTab} tab */
export function stateOf({ state, dialog }) {
  return dialog && state === "running" ? "waiting" : state;
}

/** @param {ListedTab[]} tabs @param {ListedProcess[]} processes @returns {Facts[]} */
export function liveFacts(tabs, processes) {
  const living = new Map(processes.map((process) => [process.pid, process]));
  const documents = tabs.flatMap((tab) => [
    { ...tab, site: living.get(tab.pid)?.site ?? undefined },
    ...tab.frames.map((frame) => ({ ...frame, tab: tab.tab, isFrame: true })),
  ]);
  const cards = [...Map.groupBy(documents, ({ pid }) => pid)].map(([pid, held]) => {
    const tab = tabs.find((each) => each.pid === pid);
    const { memory, threads = [] } = living.get(pid) ?? {};
    const health = tab
      ? { state: stateOf(tab), reason: tab.reason && wordsOf(tab, tab.reason) }
      : { state: held[0].state, reason: whyItCrashed(pid) };
    return { kind: tab?.kind ?? "renderer", pid, memory, threads, ...health, ...holderOf(held) };
  });
  return [...cards, ...networkFacts(processes)].sort(compareCards);
}

/** @param {number} pid */
function whyItCrashed(pid) {
  const crash = live.trace.crashOf(pid);
  return crash && wordsOf(crash.args, crash.args.reason);
}

/** One that has died stays on show until the next starts. @param {ListedProcess[]} processes @returns {Facts[]} */
function networkFacts(processes) {
  const running = processes.find(({ kind }) => kind === "network");
  const { kind, threads, documents } = { kind: "network", threads: [], documents: [] };
  if (running) return [{ ...running, state: "running", documents }];
  const pid = live.trace.lastNetworkProcess;
  return pid ? [{ kind, pid, state: "crashed", reason: whyItCrashed(pid), threads, documents }] : [];
}
