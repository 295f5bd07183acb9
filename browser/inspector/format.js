/** @param {number} microseconds */
export function formatDuration(microseconds) {
  if (microseconds >= 999_500) return `${Number((microseconds / 1e6).toFixed(2))} s`;
  if (microseconds >= 999.5) return `${Number((microseconds / 1e3).toPrecision(3))} ms`;
  return `${Number(microseconds.toPrecision(3))} µs`;
}

/** A point in the recording. @param {number} microseconds */
export function formatTime(microseconds) {
  return `${(microseconds / 1e3).toFixed(3)} ms`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes >= 2 ** 20) return `${(bytes / 2 ** 20).toFixed(1)} MB`;
  return bytes >= 1024 ? `${(bytes / 1024).toFixed(1)} KB` : `${bytes} B`;
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString("en");
}

/** @param {string} text @param {number} length */
export function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** An error's hint may end with a command to type. The editor offers a button for the same thing. @param {string} text */
export function withoutShellAdvice(text) {
  return text.replace(/[:：][^:：\n]*"tabscope \w+ FILE".*$/m, "");
}
