// The clock of animations, and their part in each frame.
// https://drafts.csswg.org/web-animations-1/#timelines

const { runCallback } = require("runtime/native");
const native = require("renderer/native");
const { Brand } = require("runtime/brand");
const { INTERNAL, defineInterface, requireInternal, toDictionary, toDouble } = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { animationsOf, tracksOf } = require("renderer/animation/effect-stack");
const { eventInterface, types } = require("renderer/input/events/event-interface");
const { isRenderable } = require("renderer/rendering/forced-layout");
const { requestUpdate, steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Playback } from "renderer/animation/playback" */

const FRAME_MS = 17;

/** @type {Brand<{ originTime: number }>} */
const timelines = new Brand("AnimationTimeline");
/** @type {Set<Playback>} Those that are running or pending. */
const ticking = new Set();
/** @type {Set<Node>} Elements with an animation that has finished since the last frame. */
const settled = new Set();
/** @type {{ animation: Playback, event: object, time: number }[]} */
const pendingEvents = [];
let time = 0;

/** While anything runs, only frames advance it. */
const now = () => (ticking.size > 0 ? time : (time = Math.max(time, native.animationTime())));
/** @type {(timeline: object) => number} */
const timeOf = (timeline) => now() - timelines.of(timeline).originTime;

class AnimationTimeline {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get currentTime() {
    return timeOf(this);
  }

  get duration() {
    timelines.of(this);
    return null;
  }
}

class DocumentTimeline extends AnimationTimeline {
  constructor(options = undefined) {
    super(INTERNAL);
    const { originTime = 0 } = toDictionary(options, "DocumentTimeline");
    timelines.attach(this, { originTime: toDouble(originTime, "DocumentTimeline") });
  }
}

/** @type {(value: unknown, where: string) => unknown} */
const nullableTime = (value, where) =>
  value === undefined || value === null ? null : types.double(value, where);
const AnimationPlaybackEvent = eventInterface("AnimationPlaybackEvent", Event, {
  fields: { currentTime: nullableTime, timelineTime: nullableTime },
});

/** @type {(animation: Playback, type: string, currentTime: number | null, dueAt?: number) => void} */
function queueEvent(animation, type, currentTime, dueAt = now()) {
  const event = new AnimationPlaybackEvent(type, { currentTime, timelineTime: animation.timelineTime });
  pendingEvents.push({ animation, event, time: dueAt });
  requestUpdate();
}

/**
 * Page code can run in a frame that starts or ends an animation, so exploration varies those.
 * @param {Playback} animation
 */
function requestFrameFor({ pendingTask, timeLeft }) {
  if (pendingTask || timeLeft <= FRAME_MS) requestUpdate();
  else if (timeLeft < Infinity) native.requestFrame(false);
  else native.requestEndlessFrame();
}

/** @param {Playback} animation One that has changed. */
function follow(animation) {
  now();
  if (animation.timeline && (animation.pendingTask || animation.playState === "running")) {
    ticking.add(animation);
    return requestFrameFor(animation);
  }
  ticking.delete(animation);
  const target = animation.effect?.target;
  if (!target || animation.playState !== "finished" || animationsOf(target).length < 2) return;
  settled.add(target);
  native.requestFrame(false);
}

/**
 * https://drafts.csswg.org/web-animations-1/#removing-replaced-animations
 * @param {Node} element
 */
function removeReplacedAnimations(element) {
  const covered = new Set();
  for (const animation of animationsOf(element).toReversed()) {
    const { effect, playState, replaceState } = animation;
    if (!effect || effect.pseudoElement || playState !== "finished" || !isRenderable(element)) continue;
    const properties = [...tracksOf(effect).keys()];
    if (replaceState === "active" && properties.every((property) => covered.has(property))) {
      animation.setReplaceState("removed");
      queueEvent(animation, "remove", animation.currentTime);
    }
    for (const property of properties) covered.add(property);
  }
}

steps.updateAnimationsAndSendEvents = (timeStamp) => {
  time = Math.max(time, timeStamp);
  if (ticking.size + settled.size + pendingEvents.length === 0) return;
  // The microtask checkpoint after it settles each `finished` before the events.
  runCallback(() => {
    for (const animation of ticking) animation.updateFinishedState();
    settled.forEach(removeReplacedAnimations);
    settled.clear();
  }, undefined);
  const due = pendingEvents
    .splice(0)
    .sort((a, b) => a.time - b.time || a.animation.order - b.animation.order);
  for (const { animation, event } of due) dispatchTrusted(animation.wrapper, event);
};

steps.startPendingAnimations = () => {
  for (const animation of ticking) animation.runPendingTask();
};

module.exports = {
  AnimationPlaybackEvent,
  AnimationTimeline: defineInterface(AnimationTimeline),
  DocumentTimeline: defineInterface(DocumentTimeline),
  defaultTimeline: new DocumentTimeline(),
  follow,
  queueEvent,
  timeOf,
  timelines,
};
