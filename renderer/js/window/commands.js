// The shell's commands for this tab, and `--until`.

const runtime = require("runtime/native");
const { finish, refuse, reply } = require("renderer/native");
const { then } = require("runtime/intrinsics");
const { describeThrown } = require("runtime/errors/report");
const { provideFor } = require("runtime/built-ins/install");
const { whenTrue } = require("renderer/window/task-watch");

/** @import { Command } from "renderer/native" */

/** @type {(id: number, error: unknown) => void} */
const refuseWith = (id, error) => refuse(id, "command.uncaught", { error: describeThrown(error) });

/**
 * As in a browser's console, `{ a: 1 }` is an object and not a block.
 * @param {string} code
 */
function preferObjectLiteral(code) {
  if (!/^\s*\{[^]*\}\s*$/.test(code)) return code;
  try {
    runtime.compileFunction(`(${code})`, [], "eval");
    return `(${code})`;
  } catch {
    return code;
  }
}

/** @type {(id: number, value: unknown) => void} */
function replyWith(id, value) {
  if (runtime.classOf(Object(value)) === "Promise") {
    then(
      value,
      (/** @type {unknown} */ result) => replyWith(id, result),
      (/** @type {unknown} */ error) => refuseWith(id, error),
    );
    return;
  }
  try {
    reply(id, require("renderer/window/result-json").resultToJson(value));
  } catch (error) {
    refuse(id, "command.unreadable-result", { error: describeThrown(error) });
  }
}

/** @type {(id: number, code: string) => void} */
function evaluate(id, code) {
  const source = preferObjectLiteral(provideFor(code));
  try {
    if (!/\bawait\b/.test(source)) return replyWith(id, runtime.evalScript(source, "eval"));
    then(
      runtime.evalAsyncScript(source, "eval"),
      (/** @type {{ value: unknown }} */ completion) => replyWith(id, completion.value),
      (/** @type {unknown} */ error) => refuseWith(id, error),
    );
  } catch (error) {
    refuseWith(id, error);
  }
}

/**
 * An expression that throws is not true yet: `app.ready` may be asked before there is an `app`.
 * @param {string} expression
 * @throws {SyntaxError}
 */
function compileCondition(expression) {
  const test = runtime.compileFunction(`return (${expression.replace(/;\s*$/, "")}\n)`, [], "condition");
  return () => {
    try {
      return test();
    } catch {
      return false;
    }
  };
}

/** @type {(id: number, expression: string) => void} */
function wait(id, expression) {
  try {
    whenTrue(compileCondition(expression), () => reply(id));
  } catch (error) {
    refuse(id, "common.verbatim", { text: describeThrown(error) });
  }
}

/** @param {string} expression */
function finishWhen(expression) {
  try {
    whenTrue(compileCondition(expression), finish);
  } catch (error) {
    runtime.print(
      "error",
      `--until is not an expression, so it will never be true: ${describeThrown(error)}`,
    );
  }
}

/** @type {(id: number, command: Command) => void} */
function runCommand(id, command) {
  // `eval` counts as a script on the stack, so its microtasks wait until it has ended.
  if (command.kind === "eval") runtime.runCallback(evaluate, undefined, id, command.code);
  else if (command.kind === "wait") wait(id, command.expression);
  else if (command.kind === "snapshot") reply(id, require("renderer/window/snapshot").takeSnapshot());
  else require("renderer/input/commands").runInputCommand(id, command);
}

module.exports = { finishWhen, runCommand };
