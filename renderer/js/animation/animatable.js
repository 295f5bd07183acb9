// https://drafts.csswg.org/web-animations-1/#the-animatable-interface-mixin

const native = require("renderer/native");
const { isObject, requireArguments, toDictionary } = require("runtime/webidl");
const { Animation, animations } = require("renderer/animation/animation");
const { animationsOf } = require("renderer/animation/effect-stack");
const { createEffect } = require("renderer/animation/keyframe-effect");
const { defaultTimeline } = require("renderer/animation/timeline");

/** @import { Node } from "renderer/native" */

/** @type {(root: Node, includesDescendants: boolean) => object[]} */
function animationsIn(root, includesDescendants) {
  /** @param {Node} element */
  const isWanted = (element) => (includesDescendants ? native.contains(root, element) : element === root);
  const ofCss = require("renderer/animation/css-animations").cssAnimationsWhere(isWanted);
  const elements = includesDescendants ? [root, ...native.querySelectorAll(root, "*")] : [root];
  const ofScripts = elements.flatMap(animationsOf).sort((one, other) => one.order - other.order);
  const isListed = (/** @type {(typeof ofScripts)[0]} */ { effect }) =>
    includesDescendants || !effect?.pseudoElement;
  return [...ofCss, ...ofScripts.filter(isListed)].map(({ wrapper }) => wrapper);
}

const elementMembers = {
  /** @type {(keyframes: unknown, options?: unknown) => object} */
  animate(keyframes, options = undefined) {
    requireArguments(arguments.length, 1, "Element.animate");
    const effect = createEffect(this, keyframes, options, "Element.animate");
    const { id = "", timeline = defaultTimeline } = isObject(options) ? options : {};
    const animation = new Animation(effect, timeline);
    animations.of(animation).id = `${id}`;
    animations.of(animation).play();
    return animation;
  },
  getAnimations(options = undefined) {
    return animationsIn(this, !!toDictionary(options, "Element.getAnimations").subtree);
  },
};

/** A shadow root has `getAnimations` too. */
const documentMembers = {
  getAnimations() {
    return animationsIn(this, true);
  },
  get timeline() {
    return defaultTimeline;
  },
};

module.exports = { documentMembers, elementMembers };
