// What `process.stdout` has when it is a terminal. https://nodejs.org/api/tty.html#class-ttywritestream

const { process } = require("node/process/object");
const { cursorFunctions } = require("node/readline/cursor");
const { wantsColors } = require("node/util/terminal-text");

/** In bits. @param {Record<string, string | undefined>} env */
function getColorDepth(env = process.env) {
  if (!wantsColors(true, env)) return 1;
  if (env.FORCE_COLOR !== undefined) return { 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 4;
  if (env.TMUX || env.COLORTERM === "truecolor" || env.COLORTERM === "24bit") return 24;
  return env.TERM?.startsWith("xterm-256") ? 8 : 4;
}

/** @type {Record<string, unknown>} */
const members = {
  isTTY: true,
  getColorDepth,
  /** @param {any} count Or the variables. @param {any} [env] */
  hasColors: (count = 16, env = undefined) =>
    typeof count === "number" ? count <= 2 ** getColorDepth(env) : getColorDepth(count) >= 4,
  /** @this {any} */
  getWindowSize() {
    return [this.columns, this.rows];
  },
};
for (const [name, move] of Object.entries(cursorFunctions)) {
  members[name] = function (/** @type {unknown[]} */ ...args) {
    return Reflect.apply(move, undefined, [this, ...args]);
  };
}

module.exports = members;
