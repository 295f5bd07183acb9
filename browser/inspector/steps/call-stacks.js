// Follows each thread's call stack from one event to the next.

import { parseSite } from "inspector/trace/sites.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Site } from "inspector/trace/sites.js" */
/** @import { Thread } from "inspector/trace/trace.js" */

/**
 * @typedef {object} Stack
 * @property {Job | undefined} job
 * @property {Frame[]} frames Innermost first.
 * @property {boolean} [hasRunCode] Whether the job has had any frames.
 */

export class CallStacks {
  /** Replaced at each change, so that a moment can keep it. @type {Map<Thread, Stack>} */
  all = new Map();

  /** @param {Thread} thread @param {Stack | undefined} stack */
  set(thread, stack) {
    this.all = new Map(this.all);
    if (stack) this.all.set(thread, stack);
    else this.all.delete(thread);
  }

  /** @param {Thread} thread */
  framesOf(thread) {
    return this.all.get(thread)?.frames ?? [];
  }

  /** @param {Thread} thread @param {number} count */
  pop(thread, count) {
    this.#setFrames(thread, this.framesOf(thread).slice(count));
  }

  /**
   * Something happens at `site`, in the middle of a statement. If that is a caller's line, an exception
   * has unwound its callees.
   * @param {Thread} thread
   * @param {Site} site
   */
  moveTo(thread, site) {
    const depth = Math.max(0, this.depthOf(thread, site));
    const [top, ...callers] = this.framesOf(thread).slice(depth);
    if (top)
      this.#setFrames(thread, [{ ...top, site: `${site.url}:${site.line}:${site.column}` }, ...callers]);
  }

  /** Of the innermost frame on that line, or -1. @param {Thread} thread @param {Site} site */
  depthOf(thread, { url, line }) {
    return this.framesOf(thread).findIndex((frame) => frame.site?.startsWith(`${url}:${line}:`));
  }

  /** Where the thread's innermost frame is. @param {Thread} thread */
  siteOf(thread) {
    return parseSite(this.framesOf(thread)[0]?.site);
  }

  /** @param {Thread} thread @param {Frame[]} frames */
  #setFrames(thread, frames) {
    const stack = this.all.get(thread);
    if (stack) this.set(thread, { ...stack, frames });
  }
}
