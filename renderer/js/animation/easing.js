// https://drafts.csswg.org/css-easing/

const { getDeclaration, setDeclaration } = require("renderer/native");
const { typeFailure } = require("renderer/dom/errors");

/** @typedef {{ text: string, ease: (input: number, isBefore?: boolean) => number }} Easing */

/** @type {Record<string, string | undefined>} */
const KEYWORDS = {
  ease: "cubic-bezier(0.25, 0.1, 0.25, 1)",
  "ease-in": "cubic-bezier(0.42, 0, 1, 1)",
  "ease-out": "cubic-bezier(0, 0, 0.58, 1)",
  "ease-in-out": "cubic-bezier(0.42, 0, 0.58, 1)",
};

/** @type {Easing} */
const LINEAR = { text: "linear", ease: (input) => input };

/** @type {(parameters: string[]) => Easing["ease"]} */
function cubicBezier(parameters) {
  const [x1, y1, x2, y2] = parameters.map(Number);
  /** @type {(first: number, second: number, t: number) => number} */
  const curve = (first, second, t) => 3 * t * (1 - t) * (first * (1 - t) + second * t) + t ** 3;
  return (input) => {
    // Beyond its ends, it follows its tangents.
    if (input <= 0) return input * (x1 > 0 ? y1 / x1 : x2 > 0 ? y2 / x2 : 0);
    if (input >= 1)
      return 1 + (input - 1) * (x2 < 1 ? (1 - y2) / (1 - x2) : x1 < 1 ? (1 - y1) / (1 - x1) : 0);
    let t = 0.5;
    for (let step = 0.25; step > 1e-8; step /= 2) t += Math.sign(input - curve(x1, x2, t)) * step;
    return curve(y1, y2, t);
  };
}

/** @type {(parameters: string[]) => Easing["ease"]} */
function steps([count, position = "end"]) {
  const jumps = +count + (position === "jump-both" ? 1 : position === "jump-none" ? -1 : 0);
  return (input, isBefore) => {
    let step = Math.floor(input * +count) + (/start|both/.test(position) ? 1 : 0);
    if (isBefore && (input * +count) % 1 === 0) step--;
    if (input >= 0) step = Math.max(step, 0);
    return (input <= 1 ? Math.min(step, jumps) : step) / jumps;
  };
}

/**
 * Gives each null its place, evenly between the numbers around it. The first and the last must be numbers.
 * @type {(positions: (number | null)[]) => number[]}
 */
function spreadEvenly(positions) {
  const all = /** @type {number[]} */ ([...positions]);
  for (let last = 0, next = 1; next < all.length; next++) {
    if (all[next] === null) continue;
    for (let i = last + 1; i < next; i++)
      all[i] = all[last] + ((all[next] - all[last]) * (i - last)) / (next - last);
    last = next;
  }
  return all;
}

/** @type {(parameters: string[]) => Easing["ease"]} */
function linear(parameters) {
  let largest = -Infinity;
  const points = parameters.flatMap((stop, index) => {
    const [output, ...percentages] = stop.split(" ").map(Number.parseFloat);
    const inputs = percentages.map((percentage) => percentage / 100);
    if (inputs.length === 0 && index > 0 && index < parameters.length - 1) return { output, input: null };
    if (inputs.length === 0) inputs.push(index === 0 ? 0 : 1);
    return inputs.map((input) => ({
      output,
      input: /** @type {number | null} */ (largest = Math.max(largest, input)),
    }));
  });
  const inputs = spreadEvenly(points.map((point) => point.input));
  return (input) => {
    const last = inputs.findLastIndex((own) => own <= input);
    const from = Math.min(Math.max(last, 0), inputs.length - 2);
    const [start, end, length] = [
      points[from].output,
      points[from + 1].output,
      inputs[from + 1] - inputs[from],
    ];
    return length === 0 ? end : start + ((end - start) * (input - inputs[from])) / length;
  };
}

/** @type {Record<string, ((parameters: string[]) => Easing["ease"]) | undefined>} */
const FUNCTIONS = { "cubic-bezier": cubicBezier, linear, steps };

/** @type {(value: unknown, where: string) => Easing} */
function toEasing(value, where) {
  const [source, property] = [`${value}`, "animation-timing-function"];
  const text = getDeclaration(setDeclaration("", property, source, false) ?? "", property);
  if (text === "linear") return LINEAR;
  const [, name = "", parameters = ""] = /^([a-z-]+)\(([^()]*)\)$/.exec(KEYWORDS[text] ?? text) ?? [];
  const make = FUNCTIONS[name];
  if (!make) throw typeFailure(where, `'${source}' is not a valid value for easing`);
  return { text, ease: make(parameters.split(", ")) };
}

module.exports = { LINEAR, spreadEvenly, toEasing };
