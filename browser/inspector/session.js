// What the views share, and what outlives a change of view or language.

import { boot } from "inspector/boot.js";
import { Trace } from "inspector/trace/trace.js";

/** A recording, and how far someone has stepped into it. */
export class Run {
  /** The time of the step on show. Every view opens there. @type {number | undefined} */
  time;
  /** The process that was last looked at. @type {number | undefined} */
  pid;
  #trace = /** @type {Trace | undefined} */ (undefined);

  /** @param {Recording} recording @param {Program} [program] */
  constructor(recording, program) {
    this.recording = recording;
    this.program = program;
    /** Whether stepping follows every process. Those of one program belong together; those of a saved trace may not. */
    this.showsAllProcesses = program !== undefined;
  }

  get trace() {
    return (this.#trace ??= new Trace(this.recording.traceEvents, this.recording.notes));
  }

  /** @param {number} time @param {number} [pid] The process that is at work then. */
  moveTo(time, pid) {
    this.time = time;
    if (pid !== undefined && this.trace.process(pid).kind !== "browser") this.pid = pid;
  }

  /** A view opens at its own step nearest to the reader's place. That alone must not move the place. @param {() => void} open */
  keepingPlace(open) {
    const { time, pid } = this;
    open();
    Object.assign(this, { time, pid });
  }
}

export const session = {
  /** The run that was last on show. */
  run: boot.recording && new Run(boot.recording),
  /** Whether the live tabs were looked at more recently than `run`. */
  prefersLive: boot.mode === "live",
};

/** @param {Run} run */
export function focusOn(run) {
  session.run = run;
  session.prefersLive = false;
}
