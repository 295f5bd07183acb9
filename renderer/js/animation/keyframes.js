// https://drafts.csswg.org/web-animations-1/#processing-a-keyframes-argument

const { cssPropertyNames, getDeclaration, setDeclaration } = require("renderer/native");
const { isObject, toDictionary, toDouble, toEnum, toSequence } = require("runtime/webidl");
const { LINEAR, spreadEvenly, toEasing } = require("renderer/animation/easing");
const { typeFailure } = require("renderer/dom/errors");

/**
 * @typedef {object} Keyframe
 * @property {number | null} offset
 * @property {number} computedOffset
 * @property {import("renderer/animation/easing").Easing} easing
 * @property {string} composite
 * @property {Map<string, string>} values By the names of CSS.
 */

const COMPOSITES = ["replace", "add", "accumulate"];
const PROPERTIES = new Set(
  cssPropertyNames().filter((name) => !/^(animation|transition)|^will-change$/.test(name)),
);

/** @type {(member: string) => string | undefined} */
function propertyNamed(member) {
  if (member.startsWith("--")) return member;
  if (member.includes("-") || member === "float") return undefined;
  const name = member === "cssFloat" ? "float" : member.replace(/[A-Z]/g, "-$&").toLowerCase();
  return PROPERTIES.has(name) ? name : undefined;
}

/** @type {(property: string) => string} */
function memberFor(property) {
  if (property.startsWith("--")) return property;
  return property === "float" ? "cssFloat" : property.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
}

/** @type {(object: Record<string, any>) => [property: string, value: any][]} */
const propertiesOf = (object) =>
  Object.keys(object)
    .sort()
    .flatMap((member) => {
      const property = propertyNamed(member);
      return property ? [[property, object[member]]] : [];
    });

/**
 * An invalid value is left out.
 * @type {(keyframe: Keyframe, property: string, value: unknown) => void}
 */
function setValue(keyframe, property, value) {
  const text = getDeclaration(setDeclaration("", property, `${value}`, false) ?? "", property);
  if (text !== "") keyframe.values.set(property, text);
}

/** @type {() => Keyframe} */
const emptyKeyframe = () => ({
  offset: null,
  computedOffset: 0,
  easing: LINEAR,
  composite: "auto",
  values: new Map(),
});

/** @type {(keyframe: Keyframe, members: Record<string, unknown>, where: string) => void} */
function describe(keyframe, { composite = "auto", easing = "linear", offset = null }, where) {
  keyframe.composite = toEnum(composite, [...COMPOSITES, "auto"], where);
  keyframe.easing = toEasing(easing, where);
  keyframe.offset = offset === null ? null : toDouble(offset, where);
}

/** @type {(value: unknown, where: string) => Keyframe} */
function fromListItem(value, where) {
  const [item, keyframe] = [toDictionary(value, where), emptyKeyframe()];
  describe(keyframe, item, where);
  for (const [property, text] of propertiesOf(item)) setValue(keyframe, property, text);
  return keyframe;
}

/** @type {(object: Record<string, any>, where: string) => Keyframe[]} */
function fromListsOfValues(object, where) {
  /** @type {(value: any) => unknown[]} */
  const toList = (value) =>
    isObject(value) && Symbol.iterator in value ? toSequence(value, where) : [value];
  const [composites, easings, offsets] = [object.composite, object.easing, object.offset].map(toList);
  /** @type {Map<number, Keyframe>} */
  const byOffset = new Map();
  for (const [property, list] of propertiesOf(object)) {
    toList(list).forEach((value, index, { length }) => {
      const offset = length === 1 ? 1 : index / (length - 1);
      if (!byOffset.has(offset)) byOffset.set(offset, emptyKeyframe());
      setValue(/** @type {Keyframe} */ (byOffset.get(offset)), property, value);
    });
  }
  const sorted = [...byOffset].sort((one, other) => one[0] - other[0]);
  return sorted.map(([computedOffset, keyframe], index) => {
    const [composite, easing] = [composites[index % composites.length], easings[index % easings.length]];
    describe(keyframe, { composite, easing, offset: offsets[index] }, where);
    return { ...keyframe, computedOffset };
  });
}

/** @type {(value: unknown, where: string) => Keyframe[]} */
function toKeyframes(value, where) {
  const object = toDictionary(value, where);
  const isList = Symbol.iterator in object;
  const keyframes = isList
    ? toSequence(object, where, (item) => fromListItem(item, where))
    : fromListsOfValues(object, where);
  const given = keyframes.flatMap(({ offset }) => offset ?? []);
  if (given.some((offset) => offset < 0 || offset > 1))
    throw typeFailure(where, "Offsets must be null or in the range [0,1].");
  if (given.some((offset, index) => offset < given[index - 1]))
    throw typeFailure(where, "Offsets must be monotonically non-decreasing.");
  if (!isList && given.length === 0) return keyframes;
  const last = keyframes.length - 1;
  const offsets = keyframes.map(
    ({ offset }, index) => offset ?? (index === last ? 1 : index === 0 ? 0 : null),
  );
  return spreadEvenly(offsets).map((computedOffset, index) => ({ ...keyframes[index], computedOffset }));
}

/** @param {Keyframe} keyframe */
const toObject = ({ offset, easing, composite, values, computedOffset }) => ({
  offset,
  easing: easing.text,
  composite,
  ...Object.fromEntries([...values].map(([property, value]) => [memberFor(property), value])),
  computedOffset,
});

module.exports = { COMPOSITES, toKeyframes, toObject };
