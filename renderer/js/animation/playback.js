// The state of one animation, and the standard's procedures on it.
// https://drafts.csswg.org/web-animations-1/#animations

const { markHandled } = require("runtime/native");
const { Promise, queueMicrotask } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { placeInStack, showEffects } = require("renderer/animation/effect-stack");
const { follow, queueEvent, timeOf } = require("renderer/animation/timeline");
const { endTimeOf, phaseAt, progressAt } = require("renderer/animation/timing");
const { failure } = require("renderer/dom/errors");

/** @import { Node } from "renderer/native" */
/** @import { Effect } from "renderer/animation/keyframe-effect" */

let created = 0;

class Playback {
  order = ++created;
  id = "";
  /** @type {Effect | null} */
  effect = null;
  /** @type {number | null} */
  startTime = null;
  /** @type {number | null} */
  holdTime = null;
  playbackRate = 1;
  /** @type {"play" | "pause" | null} */
  pendingTask = null;
  replaceState = "active";
  /** Whether it stands for a CSS animation or transition, which Blitz runs. */
  isOfCss = false;
  /** @type {((rate: number) => void) | undefined} Called once, when its state is next worked out. */
  onNextChange = undefined;
  /** @type {((member: string) => void) | undefined} Of one of CSS: a script is about to use that member. */
  onSteer = undefined;
  ready = Promise.withResolvers();
  finished = Promise.withResolvers();

  /** @type {number | null} */
  #pendingRate = null;
  /** @type {number | null} */
  #previousTime = null;
  #isFinishedResolved = false;
  /** @type {(() => void) | null} The microtask that is to announce the finish. */
  #notification = null;
  /** @type {Node | null} */
  #shownOn = null;

  /**
   * @param {object} wrapper
   * @param {object | null} timeline
   */
  constructor(wrapper, timeline) {
    this.wrapper = wrapper;
    this.timeline = timeline;
    this.ready.resolve(wrapper);
  }

  get timelineTime() {
    return this.timeline && timeOf(this.timeline);
  }

  get #unheldTime() {
    const { timelineTime, startTime } = this;
    return timelineTime === null || startTime === null
      ? null
      : (timelineTime - startTime) * this.playbackRate + 0;
  }

  get currentTime() {
    return this.holdTime ?? this.#unheldTime;
  }

  get #effectiveRate() {
    return this.#pendingRate ?? this.playbackRate;
  }

  get endTime() {
    return this.effect ? endTimeOf(this.effect.timing) : 0;
  }

  get playState() {
    const { currentTime, pendingTask, startTime } = this;
    if (currentTime === null && startTime === null && !pendingTask) return "idle";
    if (pendingTask === "pause" || (startTime === null && pendingTask !== "play")) return "paused";
    const rate = this.#effectiveRate;
    const isAtEnd =
      currentTime !== null && ((rate > 0 && currentTime >= this.endTime) || (rate < 0 && currentTime <= 0));
    return isAtEnd ? "finished" : "running";
  }

  /** On its timeline. */
  get timeLeft() {
    const [time, rate] = [this.currentTime ?? 0, this.playbackRate];
    return rate === 0 ? Infinity : ((rate > 0 ? this.endTime : 0) - time) / rate;
  }

  get isRelevant() {
    const { currentTime, effect, playbackRate } = this;
    if (!effect || this.replaceState === "removed") return false;
    const phase = phaseAt(effect.timing, currentTime, playbackRate);
    const isToCome = phase === "before" ? playbackRate > 0 : phase === "after" && playbackRate < 0;
    return isToCome || progressAt(effect.timing, currentTime, playbackRate) !== null;
  }

  #show() {
    const [old, target] = [this.#shownOn, this.isRelevant && !this.isOfCss ? this.effect?.target : null];
    this.#shownOn = target;
    if (old && old !== target) {
      placeInStack(old, this, false);
      showEffects(old);
    }
    if (target && old !== target) placeInStack(target, this, true);
    if (target) showEffects(target);
    const { onNextChange } = this;
    this.onNextChange = undefined;
    onNextChange?.(this.#effectiveRate);
    follow(this);
  }

  #applyPendingRate() {
    this.playbackRate = this.#effectiveRate;
    this.#pendingRate = null;
  }

  #completePendingTask() {
    if (this.pendingTask) this.ready.resolve(this.wrapper);
    this.pendingTask = null;
  }

  /** @param {"play" | "pause"} task */
  #schedule(task) {
    if (!this.pendingTask) this.ready = Promise.withResolvers();
    this.pendingTask = task;
  }

  /**
   * Sets the start time so that the current time is `time` now.
   * @param {number} time
   */
  #alignStart(time) {
    this.startTime =
      /** @type {number} */ (this.timelineTime) - (this.playbackRate && time / this.playbackRate);
  }

  /** @param {Effect | null} effect */
  setEffect(effect) {
    if (effect === this.effect) return;
    effect?.animation?.setEffect(null);
    if (this.effect) this.effect.animation = null;
    if (effect) effect.animation = this;
    this.effect = effect;
    this.updateFinishedState();
  }

  /** @param {object | null} timeline */
  setTimeline(timeline) {
    this.timeline = timeline;
    if (this.startTime !== null) this.holdTime = null;
    this.updateFinishedState();
  }

  /** @param {string} state */
  setReplaceState(state) {
    this.replaceState = state;
    this.#show();
  }

  /** @param {number} time */
  #seekSilently(time) {
    const isHeld =
      this.holdTime !== null || this.startTime === null || !this.timeline || this.playbackRate === 0;
    if (isHeld) this.holdTime = time;
    else this.#alignStart(time);
    if (!this.timeline) this.startTime = null;
    this.#previousTime = null;
  }

  /** @param {number} time */
  seek(time) {
    this.#seekSilently(time);
    if (this.pendingTask === "pause") {
      this.holdTime = time;
      this.#applyPendingRate();
      this.startTime = null;
      this.#completePendingTask();
    }
    this.updateFinishedState(true);
  }

  /** @param {number | null} time */
  setStartTime(time) {
    if (!this.timeline && time !== null) this.holdTime = null;
    const previous = this.currentTime;
    this.#applyPendingRate();
    this.startTime = time;
    if (time === null) this.holdTime = previous;
    else if (this.playbackRate !== 0) this.holdTime = null;
    this.#completePendingTask();
    this.updateFinishedState(true);
  }

  /** @param {number} rate */
  setPlaybackRate(rate) {
    const previous = this.currentTime;
    this.#pendingRate = null;
    this.playbackRate = rate;
    if (previous !== null) this.seek(previous);
  }

  /** @param {number} rate */
  updatePlaybackRate(rate) {
    const { playState, currentTime } = this;
    this.#pendingRate = rate;
    if (this.pendingTask) return;
    if (playState === "running" && currentTime !== null) return this.play(false);
    const unheld = this.#unheldTime;
    this.#applyPendingRate();
    if (playState !== "finished" || unheld === null) return;
    this.#alignStart(unheld);
    this.updateFinishedState();
  }

  /** @param {string} where */
  #finiteEnd(where) {
    if (this.endTime < Infinity) return this.endTime;
    throw failure(where, "InvalidStateError", "The animation has an infinite target effect end.");
  }

  play(rewinds = true) {
    const [rate, { currentTime, endTime }] = [this.#effectiveRate, this];
    let seekTime = null;
    if (rewinds && rate >= 0 && (currentTime === null || currentTime < 0 || currentTime >= endTime))
      seekTime = 0;
    if (rewinds && rate < 0 && (currentTime === null || currentTime <= 0 || currentTime > endTime))
      seekTime = this.#finiteEnd("Animation.play");
    this.holdTime = seekTime ?? this.holdTime;
    if (this.holdTime !== null) this.startTime = null;
    else if (this.pendingTask !== "pause" && this.#pendingRate === null) return;
    this.#schedule("play");
    this.updateFinishedState();
  }

  pause() {
    if (this.playState === "paused") return;
    if (this.currentTime === null)
      this.holdTime = this.playbackRate >= 0 ? 0 : this.#finiteEnd("Animation.pause");
    this.#schedule("pause");
    this.updateFinishedState();
  }

  reverse() {
    if (!this.timeline)
      throw failure(
        "Animation.reverse",
        "InvalidStateError",
        "Cannot reverse an animation with no active timeline",
      );
    const original = this.#pendingRate;
    this.#pendingRate = 0 - this.#effectiveRate;
    try {
      this.play();
    } catch (error) {
      this.#pendingRate = original;
      throw error;
    }
  }

  /** Once a frame has shown it. */
  runPendingTask() {
    const { pendingTask, holdTime } = this;
    if (!pendingTask) return;
    const time = this.currentTime ?? 0;
    const isShifted = holdTime !== null || this.#pendingRate !== null;
    this.#applyPendingRate();
    if (pendingTask === "pause") {
      [this.holdTime, this.startTime] = [time, null];
    } else if (isShifted) {
      this.#alignStart(time);
      this.holdTime = this.playbackRate === 0 ? time : null;
    }
    this.#completePendingTask();
    this.updateFinishedState();
  }

  finish() {
    const rate = this.#effectiveRate;
    if (rate === 0)
      throw failure(
        "Animation.finish",
        "InvalidStateError",
        "Cannot finish Animation with a playbackRate of 0.",
      );
    const limit = rate > 0 ? this.#finiteEnd("Animation.finish") : 0;
    this.#applyPendingRate();
    this.#seekSilently(limit);
    if (this.startTime === null && this.timeline) this.#alignStart(limit);
    if (this.startTime !== null) this.#completePendingTask();
    // Unlike the start time, this is exact.
    this.holdTime = limit;
    this.#settle(true);
  }

  cancel() {
    if (this.playState !== "idle") {
      /** @param {PromiseWithResolvers<unknown>} deferred */
      const abort = ({ promise, reject }) => {
        markHandled(promise);
        reject(domException("AbortError", "The user aborted a request."));
      };
      if (this.pendingTask) {
        this.pendingTask = null;
        this.#applyPendingRate();
        abort(this.ready);
        this.ready = Promise.withResolvers();
        this.ready.resolve(this.wrapper);
      }
      abort(this.finished);
      this.finished = Promise.withResolvers();
      this.#isFinishedResolved = false;
      queueEvent(this, "cancel", null);
    }
    this.holdTime = this.startTime = this.#previousTime = null;
    this.#show();
  }

  /** https://drafts.csswg.org/web-animations-1/#updating-the-finished-state */
  updateFinishedState(didSeek = false) {
    const time = didSeek ? this.currentTime : this.#unheldTime;
    const { endTime, playbackRate } = this;
    if (time !== null && this.startTime !== null && !this.pendingTask) {
      if (playbackRate > 0 && time >= endTime) {
        this.holdTime = didSeek ? time : Math.max(this.#previousTime ?? endTime, endTime);
      } else if (playbackRate < 0 && time <= 0) {
        this.holdTime = didSeek ? time : Math.min(this.#previousTime ?? 0, 0);
      } else if (playbackRate !== 0 && this.timeline) {
        if (didSeek && this.holdTime !== null) this.#alignStart(this.holdTime);
        this.holdTime = null;
      }
    }
    this.#settle(false);
  }

  /** @param {boolean} notifiesAtOnce */
  #settle(notifiesAtOnce) {
    this.#previousTime = this.currentTime;
    const isFinished = this.playState === "finished";
    if (!isFinished && this.#isFinishedResolved) {
      this.finished = Promise.withResolvers();
      this.#isFinishedResolved = false;
    } else if (isFinished && !this.#isFinishedResolved && notifiesAtOnce) {
      this.#notify();
    } else if (isFinished && !this.#isFinishedResolved && !this.#notification) {
      const notification = () => void (this.#notification === notification && this.#notify());
      queueMicrotask((this.#notification = notification));
    }
    this.#show();
  }

  #notify() {
    this.#notification = null;
    if (this.playState !== "finished") return;
    this.#isFinishedResolved = true;
    this.finished.resolve(this.wrapper);
    const { endTime, playbackRate, startTime } = this;
    const dueAt =
      startTime === null ? undefined : startTime + (playbackRate > 0 ? endTime / playbackRate : 0);
    queueEvent(this, "finish", this.currentTime, dueAt);
  }
}

module.exports = { Playback };
