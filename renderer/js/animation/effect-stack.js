// What the animations of an element do to its style. `gui` finds the values between two keyframes.
// https://drafts.csswg.org/web-animations-1/#the-effect-value-of-a-keyframe-animation-effect

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { LINEAR } = require("renderer/animation/easing");
const { durationOf, progressAt } = require("renderer/animation/timing");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Easing } from "renderer/animation/easing" */
/** @import { Effect } from "renderer/animation/keyframe-effect" */
/** @import { Playback } from "renderer/animation/playback" */
/** @typedef {{ offset: number, easing: Easing, end: native.EffectEnd }} Stop One property of one keyframe. */
/** @typedef {Map<string, Stop[]>} Tracks By longhand. */

const STACK = /** @type {any} */ (privateSymbol("effect stack"));
const COMPOSITED = /^(transform|translate|rotate|scale|opacity)$/;
const INNERMOST_VARIABLE = /var\(\s*(--[^\s,)]+)\s*(?:,((?:(?!var\()(?:[^()]|\([^()]*\)))*))?\)/;
/** Computed values hold no variables, so this is the number of them in one value. */
const MOST_VARIABLES = 100;

/** @type {(element: Node) => Playback[]} The relevant ones, from the lowest priority up. */
const animationsOf = (element) => element[STACK] ?? [];

/** @type {(value: string, element: Node) => string} */
function substituteVariables(value, element) {
  for (let count = 0; count < MOST_VARIABLES && value.includes("var("); count++)
    value = value.replace(
      INNERMOST_VARIABLE,
      (_, name, fallback = "") => computedValue(element, name) || fallback,
    );
  return value;
}

/** @type {(effect: Effect, element: Node) => Tracks} */
function makeTracks({ keyframes, composite: ownComposite }, element) {
  /** @type {Tracks} */
  const tracks = new Map();
  for (const { computedOffset: offset, easing, composite, values } of keyframes) {
    const expanded = [...values].map(([name, value]) =>
      native.parseDeclarations(`${name}: ${substituteVariables(value, element)}`),
    );
    // A longhand overrides a shorthand.
    const declarations = expanded.sort((one, other) => other.length - one.length).flat();
    for (const [longhand, value] of new Map(declarations.map(([name, text]) => [name, text]))) {
      if (!tracks.has(longhand)) tracks.set(longhand, []);
      tracks
        .get(longhand)
        ?.push({ offset, easing, end: [value, composite === "auto" ? ownComposite : composite] });
    }
  }
  /** @type {(offset: number) => Stop} */
  const neutral = (offset) => ({ offset, easing: LINEAR, end: [null, "replace"] });
  for (const stops of tracks.values()) {
    if (stops[0].offset !== 0) stops.unshift(neutral(0));
    if (stops[stops.length - 1].offset !== 1) stops.push(neutral(1));
  }
  return tracks;
}

/** @type {(effect: Effect) => Tracks} */
function tracksOf(effect) {
  if (effect.tracks) return effect.tracks;
  const tracks = makeTracks(effect, effect.target);
  const hasVariables = effect.keyframes.some(({ values }) => [...values.values()].join().includes("var("));
  return hasVariables ? tracks : (effect.tracks = tracks);
}

/** @type {(stops: Stop[], progress: number) => [from: native.EffectEnd, to: native.EffectEnd, progress: number]} */
function intervalAt(stops, progress) {
  const [first, last] = [stops[0], stops[stops.length - 1]];
  if (progress < 0 && stops[1].offset === 0) return [first.end, first.end, 0];
  if (progress >= 1 && stops[stops.length - 2].offset === 1) return [last.end, last.end, 0];
  const index = Math.max(
    stops.findLastIndex(({ offset }) => offset <= progress && offset < 1),
    0,
  );
  const [from, to] = [stops[index], stops[index + 1]];
  const between = from.easing.ease((progress - from.offset) / (to.offset - from.offset));
  // The underlying value costs a restyle, so an end that does not count is left out.
  if (between === 0 || between === 1) return between === 0 ? [from.end, from.end, 0] : [to.end, to.end, 0];
  return [from.end, to.end, between];
}

/** @type {(animation: Playback, effect: Effect, stops: Stop[]) => native.Course | null} */
function courseOf({ currentTime, holdTime, pendingTask, playbackRate: rate }, { timing }, stops) {
  const isRunning = pendingTask === "play" || (holdTime === null && pendingTask === null);
  if (!isRunning || rate === 0 || timing.iterationStart !== 0) return null;
  if (stops.some(({ end }) => end[1] !== "replace")) return null;
  return {
    start: (native.animationTime() - (Number(currentTime) - timing.delay) / rate) / 1e3,
    rate,
    duration: durationOf(timing) / 1e3,
    iterations: timing.iterations,
    direction: timing.direction,
    fill: timing.fill,
    easing: timing.easing.text,
    stops: stops.map(({ offset, end, easing }) => [offset, end[0], easing.text]),
  };
}

/** @type {(animation: Playback) => native.Effect[]} */
function sample(animation) {
  const { effect, currentTime, playbackRate } = animation;
  const reached = effect?.pseudoElement === null && progressAt(effect.timing, currentTime, playbackRate);
  if (!reached) return [];
  return [...tracksOf(effect)].map(([longhand, stops]) => [
    longhand,
    ...intervalAt(stops, reached.progress),
    COMPOSITED.test(longhand) ? courseOf(animation, effect, stops) : null,
  ]);
}

/** @type {(element: Node) => void} */
const showEffects = (element) => native.setEffects(element, animationsOf(element).flatMap(sample));

/** @type {(element: Node, animation: Playback, isRelevant: boolean) => void} */
function placeInStack(element, animation, isRelevant) {
  const others = animationsOf(element).filter((other) => other !== animation);
  element[STACK] = isRelevant ? [...others, animation].sort((one, other) => one.order - other.order) : others;
}

/**
 * Writes the element's style, as it is with no animation above this one, into its `style` attribute.
 * @type {(animation: Playback, effect: Effect) => void}
 */
function commitStyles(animation, effect) {
  const { target } = effect;
  const below = animationsOf(target).filter((other) => other.order < animation.order);
  native.setEffects(target, [...below, animation].flatMap(sample));
  let text = native.getAttribute(target, "style") ?? "";
  for (const longhand of tracksOf(effect).keys())
    text = native.setDeclaration(text, longhand, computedValue(target, longhand), false) ?? text;
  showEffects(target);
  require("renderer/dom/attributes").setAttributeValue(target, "style", text);
}

module.exports = { animationsOf, commitStyles, placeInStack, showEffects, tracksOf };
