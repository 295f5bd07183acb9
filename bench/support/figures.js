// Taking samples, and writing them down.

/** @param {number[]} values @param {number} share */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** One failed sample, a NaN, spoils the figure. @param {number[]} values */
export const median = (values) => (values.some(Number.isNaN) ? NaN : percentile(values, 0.5));

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** In milliseconds. @param {() => Promise<unknown>} action */
export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * @template T
 * @param {number} times
 * @param {() => Promise<T>} sample
 */
export async function repeat(times, sample) {
  const samples = [];
  for (let i = 0; i < times; i++) samples.push(await sample());
  return samples;
}

/** @param {number} value @param {string} [unit] */
export function figure(value, unit = "") {
  if (!Number.isFinite(value)) return "none";
  const size = Math.abs(value);
  const digits = size >= 100 ? 0 : size >= 1 ? 1 : 2;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) + unit;
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {string} wanted @param {boolean} met */
export const target = (wanted, met) => `${wanted}: ${met ? "met" : "**missed**"}`;

/** @param {string} title @param {string[]} headings @param {string[][]} rows */
export function table(title, headings, rows) {
  const [head, ...body] = [headings, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return [`### ${title}`, "", head, `|${"---|".repeat(headings.length)}`, ...body].join("\n");
}
