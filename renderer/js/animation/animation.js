// https://drafts.csswg.org/web-animations-1/#the-animation-interface

const { Brand } = require("runtime/brand");
const { defineInterface, requireArguments, toDouble } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { commitStyles } = require("renderer/animation/effect-stack");
const { effects } = require("renderer/animation/keyframe-effect");
const { Playback } = require("renderer/animation/playback");
const { defaultTimeline, timelines } = require("renderer/animation/timeline");
const { failure, typeFailure, wrongType } = require("renderer/dom/errors");
const { measure } = require("renderer/rendering/forced-layout");

/** @type {Brand<Playback>} */
const animations = new Brand("Animation");

/** @type {(animation: object, member: string) => Playback} */
function steer(animation, member) {
  const playback = animations.of(animation);
  playback.onSteer?.(member);
  return playback;
}

/** @param {unknown} value */
function toEffect(value) {
  const effect = value === null || value === undefined ? null : effects.find(value);
  if (effect === undefined) throw wrongType("Animation", 1, "AnimationEffect");
  return effect;
}

/** @param {any} value */
function toTimeline(value) {
  if (value === null || timelines.find(value)) return value;
  throw wrongType("Animation", 2, "AnimationTimeline");
}

/** @type {(value: unknown, where: string) => number | null} */
const toTime = (value, where) => (value === null || value === undefined ? null : toDouble(value, where));

class Animation extends EventTarget {
  /**
   * @param {unknown} effect
   * @param {unknown} timeline
   */
  constructor(effect = null, timeline = defaultTimeline) {
    super();
    const playback = new Playback(this, toTimeline(timeline));
    animations.attach(this, playback);
    playback.setEffect(toEffect(effect));
  }

  get id() {
    return animations.of(this).id;
  }

  set id(value) {
    animations.of(this).id = `${value}`;
  }

  get effect() {
    return animations.of(this).effect?.wrapper ?? null;
  }

  set effect(value) {
    steer(this, "effect").setEffect(toEffect(value));
  }

  get timeline() {
    return animations.of(this).timeline;
  }

  set timeline(value) {
    steer(this, "timeline").setTimeline(toTimeline(value ?? null));
  }

  get startTime() {
    return animations.of(this).startTime;
  }

  set startTime(value) {
    steer(this, "startTime").setStartTime(toTime(value, "Animation.startTime"));
  }

  get currentTime() {
    return animations.of(this).currentTime;
  }

  set currentTime(value) {
    const [playback, time] = [steer(this, "currentTime"), toTime(value, "Animation.currentTime")];
    if (time !== null) playback.seek(time);
    else if (playback.currentTime !== null)
      throw typeFailure(
        "Animation.currentTime",
        "currentTime may not be changed from resolved to unresolved",
      );
  }

  get playbackRate() {
    return animations.of(this).playbackRate;
  }

  set playbackRate(value) {
    steer(this, "playbackRate").setPlaybackRate(toDouble(value, "Animation.playbackRate"));
  }

  get overallProgress() {
    const { currentTime, effect, endTime } = animations.of(this);
    if (!effect || currentTime === null) return null;
    return endTime === 0 ? Number(currentTime >= 0) : Math.min(Math.max(currentTime / endTime, 0), 1);
  }

  get playState() {
    return animations.of(this).playState;
  }

  get replaceState() {
    return animations.of(this).replaceState;
  }

  get pending() {
    return animations.of(this).pendingTask !== null;
  }

  get ready() {
    return animations.promise(this, ({ ready }) => ready.promise);
  }

  get finished() {
    return animations.promise(this, ({ finished }) => finished.promise);
  }

  cancel() {
    steer(this, "cancel").cancel();
  }

  finish() {
    steer(this, "finish").finish();
  }

  play() {
    steer(this, "play").play();
  }

  pause() {
    steer(this, "pause").pause();
  }

  reverse() {
    steer(this, "reverse").reverse();
  }

  /** @param {number} playbackRate */
  updatePlaybackRate(playbackRate) {
    const where = "Animation.updatePlaybackRate";
    requireArguments(arguments.length, 1, where);
    steer(this, "updatePlaybackRate").updatePlaybackRate(toDouble(playbackRate, where));
  }

  persist() {
    animations.of(this).setReplaceState("persisted");
  }

  commitStyles() {
    const playback = steer(this, "commitStyles");
    const { effect } = playback;
    const where = "Animation.commitStyles";
    if (!effect?.target) return;
    if (effect.pseudoElement)
      throw failure(where, "NoModificationAllowedError", "Animation not associated with a styleable element");
    if (!measure(effect.target)) throw failure(where, "InvalidStateError", "Target element is not rendered.");
    commitStyles(playback, effect);
  }
}
defineEventHandlers(Animation.prototype, ["finish", "cancel", "remove"]);

module.exports = { Animation: defineInterface(Animation), animations };
