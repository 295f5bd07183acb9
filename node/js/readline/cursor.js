// Moving a terminal's cursor. https://nodejs.org/api/readline.html#readlineclearlinestream-dir-callback

/** @typedef {{ write(text: string, callback?: () => void): boolean }} Output */
/** @typedef {() => void} Callback */

const CSI = "\x1b[";

/** @type {(stream: Output, direction: number, callback?: Callback) => boolean} */
const clearLine = (stream, direction, callback) =>
  stream.write(`${CSI}${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, callback);

/** @type {(stream: Output, callback?: Callback) => boolean} */
const clearScreenDown = (stream, callback) => stream.write(`${CSI}0J`, callback);

/** @type {(stream: Output, x: number, y?: number | Callback, callback?: Callback) => boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === "number") return stream.write(`${CSI}${y + 1};${x + 1}H`, callback);
  return stream.write(`${CSI}${x + 1}G`, y ?? callback);
}

/** @type {(stream: Output, dx: number, dy: number, callback?: Callback) => boolean} */
function moveCursor(stream, dx, dy, callback) {
  const across = dx ? `${CSI}${Math.abs(dx)}${dx < 0 ? "D" : "C"}` : "";
  const down = dy ? `${CSI}${Math.abs(dy)}${dy < 0 ? "A" : "B"}` : "";
  return stream.write(across + down, callback);
}

const cursorFunctions = { clearLine, clearScreenDown, cursorTo, moveCursor };

/** The same as methods, for a `process.stdout` that is a terminal. */
const terminalMethods = Object.fromEntries(
  Object.entries(cursorFunctions).map(([name, move]) => [
    name,
    /** @this {Output} */
    function (/** @type {unknown[]} */ ...args) {
      return Reflect.apply(move, undefined, [this, ...args]);
    },
  ]),
);

module.exports = { cursorFunctions, terminalMethods };
