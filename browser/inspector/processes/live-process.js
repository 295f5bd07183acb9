// What the live card of a frame's process or the network process has beyond a replayed one.

import { h, setText } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { button } from "inspector/widgets/controls.js";

/** @import { Facts } from "inspector/processes/facts.js" */
/** @import { ProcessCard } from "inspector/processes/card.js" */

/** It can fail only if the process has gone meanwhile, which the next listing shows. @param {() => number} pid @param {() => unknown} done */
export function killButton(pid, done) {
  const kill = () => live.send(`kill pid ${pid()}`).then(done);
  return button(say("processes.kill"), kill, { title: say("processes.kill-hint") });
}

export class LiveProcess {
  #pid = 0;
  #remark = h("p", { class: "remark", role: "status" });
  #kill;

  /** @param {ProcessCard} card @param {() => unknown} onKilled */
  constructor(card, onKilled) {
    this.#kill = killButton(() => this.#pid, onKilled);
    this.#kill.dataset.command = "kill";
    card.box.append(this.#remark, h("div", "bar actions", this.#kill));
  }

  /** @param {Facts} facts */
  update({ kind, pid, tab = 0, state }) {
    const isGone = state === "crashed";
    const remarks =
      kind === "network"
        ? [say("processes.network-job"), say("processes.network-is-gone")]
        : [say("processes.frame-job", { tab }), say("processes.frame-is-gone", { tab })];
    this.#pid = pid;
    this.#kill.disabled = isGone;
    setText(this.#remark, remarks[Number(isGone)]);
  }
}
