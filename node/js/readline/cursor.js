// Moving a terminal's cursor. https://nodejs.org/api/readline.html#readlineclearlinestream-dir-callback

/** @typedef {{ write(text: string, callback?: () => void): unknown } | null | undefined} Output */
/** @typedef {() => void} Callback */

const CSI = "\x1b[";

/** @type {(stream: Output, text: string, callback?: Callback) => boolean} */
function send(stream, text, callback) {
  if (callback !== undefined) require("node/validators").validateFunction(callback, "callback");
  if (stream != null && text !== "") return stream.write(text, callback) !== false;
  if (callback) require("node/process/next-tick").nextTick(callback, null);
  return true;
}

/** @type {(stream: Output, direction: number, callback?: Callback) => boolean} */
const clearLine = (stream, direction, callback) =>
  send(stream, `${CSI}${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`, callback);

/** @type {(stream: Output, callback?: Callback) => boolean} */
const clearScreenDown = (stream, callback) => send(stream, `${CSI}0J`, callback);

/** @type {(stream: Output, x: number, y?: number | Callback, callback?: Callback) => boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === "number") return send(stream, `${CSI}${y + 1};${x + 1}H`, callback);
  return send(stream, typeof x === "number" ? `${CSI}${x + 1}G` : "", y ?? callback);
}

/** @type {(stream: Output, dx: number, dy: number, callback?: Callback) => boolean} */
function moveCursor(stream, dx, dy, callback) {
  const across = dx ? `${CSI}${Math.abs(dx)}${dx < 0 ? "D" : "C"}` : "";
  const down = dy ? `${CSI}${Math.abs(dy)}${dy < 0 ? "A" : "B"}` : "";
  return send(stream, across + down, callback);
}

const cursorFunctions = { clearLine, clearScreenDown, cursorTo, moveCursor };

module.exports = { cursorFunctions };
