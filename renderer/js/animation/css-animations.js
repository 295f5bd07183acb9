// Objects that describe and steer the CSS animations and transitions that Blitz runs.
// https://drafts.csswg.org/css-animations-2/#the-CSSAnimation-interface

const { noteAbsent, privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { Animation, animations } = require("renderer/animation/animation");
const { createEffect } = require("renderer/animation/keyframe-effect");
const { steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Playback } from "renderer/animation/playback" */

const KNOWN = /** @type {any} */ (privateSymbol("CSS animations"));

class CSSAnimation extends Animation {
  #name;

  /** @param {unknown} key */
  constructor(key = undefined, name = "") {
    requireInternal(key);
    super();
    this.#name = name;
  }

  get animationName() {
    return this.#name;
  }
}

class CSSTransition extends Animation {
  #property;

  /** @param {unknown} key */
  constructor(key = undefined, property = "") {
    requireInternal(key);
    super();
    this.#property = property;
  }

  get transitionProperty() {
    return this.#property;
  }
}

/** @type {(element: Node) => Map<string, Playback>} */
const knownOn = (element) => (element[KNOWN] ??= new Map());
/** @type {(isTransition: boolean, name: string) => string} */
const keyOf = (isTransition, name) => `${isTransition} ${name}`;

/** @type {WeakSet<Playback>} Those whose time is the script's, and no longer Blitz's. */
const steered = new WeakSet();

/** @type {(playback: Playback, description: native.CssAnimation, member: string, rate: number) => void} */
function tellBlitz(playback, { element, isTransition, name }, member, rate) {
  const { currentTime, playState } = playback;
  const isOver = playState === "idle" || playState === "finished";
  if (!isOver && (isTransition || (rate !== 0 && rate !== 1))) return noteAbsent(`CSSAnimation.${member}`);
  steered.add(playback);
  if (isTransition) return native.endCssTransition(element, name, playState === "idle");
  if (!isOver) knownOn(element).set(keyOf(false, name), playback);
  native.steerCssAnimation(element, name, currentTime ?? undefined, playState === "paused" || rate === 0);
}

/** @type {(description: native.CssAnimation) => Playback} */
function playbackFor(description) {
  const { element, isTransition, name, since, delay, duration, iterations, isPaused } = description;
  let playback = knownOn(element).get(keyOf(isTransition, name));
  if (!playback) {
    const wrapper = new (isTransition ? CSSTransition : CSSAnimation)(INTERNAL, name);
    wrapper.effect = createEffect(element, null, { delay, duration, iterations }, "CSSAnimation");
    const made = (playback = animations.of(wrapper));
    made.isOfCss = true;
    made.onSteer = (member) => {
      if (["effect", "timeline", "commitStyles"].includes(member)) noteAbsent(`CSSAnimation.${member}`);
      else made.onNextChange = (rate) => tellBlitz(made, description, member, rate);
    };
    knownOn(element).set(keyOf(isTransition, name), playback);
  } else if (steered.has(playback) || playback.playState === "idle" || playback.playState === "finished") {
    return playback;
  }
  playback.setStartTime(since);
  if (isPaused) playback.setStartTime(null);
  return playback;
}

/** @type {(isWanted: (element: Node) => boolean) => Playback[]} Transitions first. */
function cssAnimationsWhere(isWanted) {
  steps.flushSheetEdits?.();
  const wanted = native.cssAnimations().filter(({ element }) => isWanted(element));
  return wanted.map(playbackFor).filter(({ playState }) => playState !== "idle");
}

steps.noteCssAnimationEvent = ({ element, type, name }) => {
  const key = keyOf(type.startsWith("transition"), name);
  const playback = element[KNOWN]?.get(key);
  if (type.endsWith("cancel")) playback?.cancel();
  else if (!type.endsWith("end")) return;
  else if (playback?.playState === "running") playback.finish();
  element[KNOWN]?.delete(key);
};

module.exports = {
  CSSAnimation: defineInterface(CSSAnimation),
  CSSTransition: defineInterface(CSSTransition),
  cssAnimationsWhere,
};
