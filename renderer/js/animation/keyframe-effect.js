// https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface

const { create } = require("runtime/intrinsics");
const { noteAbsent } = require("runtime/native");
const { Brand } = require("runtime/brand");
const {
  INTERNAL,
  defineInterface,
  isObject,
  requireArguments,
  requireInternal,
  toEnum,
} = require("runtime/webidl");
const { COMPOSITES, toKeyframes, toObject } = require("renderer/animation/keyframes");
const timings = require("renderer/animation/timing");
const { failure } = require("renderer/dom/errors");
const { requireElement } = require("renderer/rendering/observer-support");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Effect
 * @property {KeyframeEffect} wrapper
 * @property {Node | null} target
 * @property {string | null} pseudoElement
 * @property {string} composite
 * @property {timings.Timing} timing
 * @property {import("renderer/animation/keyframes").Keyframe[]} keyframes
 * @property {import("renderer/animation/effect-stack").Tracks} [tracks] Made from the keyframes when needed.
 * @property {import("renderer/animation/playback").Playback | null} animation
 */

/** @type {Brand<Effect>} */
const effects = new Brand("AnimationEffect");

/** @type {(wrapper: object, changes: Partial<Effect>) => void} */
function change(wrapper, changes) {
  Object.assign(effects.of(wrapper), changes, { tracks: undefined }).animation?.updateFinishedState();
}

/** @type {(value: unknown, where: string) => Node | null} */
function toTarget(value, where) {
  if (value !== null && value !== undefined) requireElement(value, where);
  return value ?? null;
}

/** @type {(value: unknown, where: string) => string | null} */
function toPseudoElement(value, where) {
  if (value === null || value === undefined) return null;
  const text = `${value}`.replace(/^:(before|after|first-letter|first-line)$/, "::$1");
  if (!text.startsWith("::"))
    throw failure(where, "SyntaxError", "A valid pseudo-selector must be null or start with ::.");
  noteAbsent("KeyframeEffect.pseudoElement");
  return text;
}

class AnimationEffect {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  getTiming() {
    const { timing } = effects.of(this);
    return { ...timing, easing: timing.easing.text };
  }

  getComputedTiming() {
    const { timing, animation } = effects.of(this);
    const localTime = animation?.currentTime ?? null;
    const reached = timings.progressAt(timing, localTime, animation?.playbackRate ?? 1);
    return {
      ...timing,
      duration: timings.durationOf(timing),
      easing: timing.easing.text,
      fill: timing.fill === "auto" ? "none" : timing.fill,
      activeDuration: timings.activeDurationOf(timing),
      currentIteration: reached?.iteration ?? null,
      endTime: timings.endTimeOf(timing),
      localTime,
      progress: reached?.progress ?? null,
    };
  }

  updateTiming(timing = undefined) {
    change(this, {
      timing: timings.updatedTiming(effects.of(this).timing, timing, "AnimationEffect.updateTiming"),
    });
  }
}

/** @type {(target: unknown, keyframes: unknown, options: any, where: string) => Omit<Effect, "wrapper" | "animation">} */
function fromArguments(target, keyframes, options, where) {
  const given = isObject(options)
    ? options
    : { duration: options === undefined || options === null ? undefined : +options };
  return {
    target: toTarget(target, where),
    timing: timings.updatedTiming(timings.DEFAULT_TIMING, given, where),
    composite: toEnum(given.composite ?? "replace", COMPOSITES, where),
    pseudoElement: toPseudoElement(given.pseudoElement, where),
    keyframes: toKeyframes(keyframes, where),
  };
}

class KeyframeEffect extends AnimationEffect {
  /** @param {unknown} target An element, or an effect to copy. */
  constructor(target, keyframes = undefined, options = undefined) {
    super(INTERNAL);
    const source = effects.find(target);
    requireArguments(arguments.length, source ? 1 : 2, "KeyframeEffect");
    const parts = source ?? fromArguments(target, keyframes, options, "KeyframeEffect");
    effects.attach(this, { ...parts, wrapper: this, animation: null });
  }

  get target() {
    return effects.of(this).target;
  }

  set target(value) {
    change(this, { target: toTarget(value, "KeyframeEffect.target") });
  }

  get pseudoElement() {
    return effects.of(this).pseudoElement;
  }

  set pseudoElement(value) {
    change(this, { pseudoElement: toPseudoElement(value, "KeyframeEffect.pseudoElement") });
  }

  get composite() {
    return effects.of(this).composite;
  }

  set composite(value) {
    if (COMPOSITES.includes(`${value}`)) change(this, { composite: `${value}` });
  }

  getKeyframes() {
    return effects.of(this).keyframes.map(toObject);
  }

  /** @param {unknown} keyframes */
  setKeyframes(keyframes) {
    requireArguments(arguments.length, 1, "KeyframeEffect.setKeyframes");
    change(this, { keyframes: toKeyframes(keyframes, "KeyframeEffect.setKeyframes") });
  }
}

/** @type {(target: Node, keyframes: unknown, options: unknown, where: string) => KeyframeEffect} */
function createEffect(target, keyframes, options, where) {
  const wrapper = create(KeyframeEffect.prototype);
  effects.attach(wrapper, { ...fromArguments(target, keyframes, options, where), wrapper, animation: null });
  return wrapper;
}

module.exports = {
  AnimationEffect: defineInterface(AnimationEffect),
  KeyframeEffect: defineInterface(KeyframeEffect),
  createEffect,
  effects,
};
