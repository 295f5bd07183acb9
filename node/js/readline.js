// https://nodejs.org/api/readline.html

const { cursorFunctions } = require("node/readline/cursor");
const { Interface } = require("node/readline/interface");
const { emitKeypressEvents } = require("node/readline/keys");
const { callable } = require("node/stream/callable");
const { defineLazy } = require("runtime/webidl");

/** @param {[any, any?, any?, any?]} args */
const createInterface = (...args) => new Interface(...args);

module.exports = { Interface: callable(Interface), createInterface, emitKeypressEvents, ...cursorFunctions };
defineLazy(module.exports, "promises", () => require("node/readline/promises"), true);
