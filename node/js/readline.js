// https://nodejs.org/api/readline.html

const { markAbsent } = require("node/absent");
const { cursorFunctions } = require("node/readline/cursor");
const { Interface } = require("node/readline/interface");
const { defineLazy } = require("runtime/webidl");

/** @type {(input: unknown, output?: unknown) => InstanceType<typeof Interface>} */
const createInterface = (input, output) => new Interface(input, output);

module.exports = { Interface, createInterface, ...cursorFunctions };
defineLazy(module.exports, "promises", () => require("node/readline/promises"), true);
markAbsent(module.exports, "readline", ["emitKeypressEvents"]);
