// The global `console`, and `Console` for other streams. https://nodejs.org/api/console.html

const { isTerminal } = require("node/native");
const { process } = require("node/process/object");
const { print, writeIgnoringErrors } = require("node/process/stdio");
const { createConsole } = require("runtime/console/console");

const COLORED = { colors: true };

/** @param {string} level */
const fdFor = (level) => (level === "warn" || level === "error" ? 2 : 1);

/** @param {boolean} isTty */
function colorOptions(isTty) {
  if (!isTty && process.env.FORCE_COLOR === undefined) return undefined;
  return require("node/util/terminal-text").wantsColors(isTty) ? COLORED : undefined;
}

class Console {
  /**
   * @param {any} stdoutOrOptions
   * @param {any} [stderr]
   */
  constructor(stdoutOrOptions, stderr) {
    const options = stdoutOrOptions?.stdout ? stdoutOrOptions : { stdout: stdoutOrOptions, stderr };
    const streams = { 1: options.stdout, 2: options.stderr ?? options.stdout };
    if (typeof streams[1]?.write !== "function" || typeof streams[2].write !== "function") {
      const message = "Console expects a writable stream instance for stdout and stderr";
      throw require("node/errors").codedError(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", message);
    }
    const { colorMode = "auto", inspectOptions, groupIndentation, ignoreErrors = true } = options;
    /** @type {typeof writeIgnoringErrors} */
    const write = ignoreErrors ? writeIgnoringErrors : (stream, text) => stream.write(text);
    /** @param {string} level */
    const colorsFor = (level) =>
      colorMode === "auto" ? colorOptions(streams[fdFor(level)].isTTY) : { colors: colorMode };
    const methods = createConsole((level, text) => write(streams[fdFor(level)], `${text}\n`), "node", {
      groupIndentation,
      inspectOptions: (level) => ({ ...colorsFor(level), ...inspectOptions }),
    });
    // A subclass's own methods must not be hidden.
    for (const [name, method] of Object.entries(methods))
      if (!(name in this)) Reflect.set(this, name, method);
  }
}

const optionsByFd = { 1: colorOptions(isTerminal(1)), 2: colorOptions(isTerminal(2)) };
const console = createConsole((level, text) => print(fdFor(level), `${text}\n`), "node", {
  inspectOptions: (level) => optionsByFd[fdFor(level)],
});

module.exports = Object.assign(console, { Console });
