// What a client hears without asking: console calls, uncaught errors and the browser's own messages.

const { print, timeOrigin, timeStamp } = require("runtime/native");
const { apply, defineProperty, indexOf, map, push, shift, slice } = require("runtime/intrinsics");
const { createConsole } = require("runtime/console/console");
const { settings } = require("runtime/settings");
const { contexts } = require("runtime/devtools/contexts");
const { host } = require("runtime/devtools/host");
const { toRemoteObject } = require("runtime/devtools/remote-object");

/** @import { Context } from "runtime/devtools/contexts" */

const MOST_KEPT = 1000;

/** @type {(() => void)[] | undefined} The events from before `Runtime.enable`. */
let kept = [];

const wallClock = () => timeOrigin() + timeStamp();

/** @type {(method: string, describe: () => object) => void} */
function report(method, describe) {
  const timestamp = wallClock();
  const send = () => host.emit(method, { ...describe(), timestamp });
  if (!kept) send();
  else if (push(kept, send) > MOST_KEPT) shift(kept);
}

function startReporting() {
  const waiting = kept ?? [];
  kept = undefined;
  for (let i = 0; i < waiting.length; i++) waiting[i]();
}

/** @type {(context: Context, type: string, values: unknown[]) => void} */
function reportConsoleCall(context, type, values) {
  const frames = require("runtime/errors/stack").currentFrames();
  report("Runtime.consoleAPICalled", () => ({
    type,
    args: map(values, (value) =>
      toRemoteObject(value, context, { objectGroup: "console", generatePreview: true }),
    ),
    executionContextId: context.id,
    stackTrace: require("runtime/devtools/exceptions").toStackTrace(frames),
  }));
}

/** @type {Record<string, string>} The protocol's type for the methods whose arguments are the message. */
const TYPES = {
  log: "log",
  info: "info",
  debug: "debug",
  warn: "warning",
  error: "error",
  dir: "dir",
  dirxml: "dirxml",
  table: "table",
  trace: "trace",
  clear: "clear",
  group: "startGroup",
  groupCollapsed: "startGroupCollapsed",
  groupEnd: "endGroup",
  assert: "assert",
};
/** These are reported even with no arguments. */
const NEEDS_NO_ARGUMENTS = " trace clear group groupCollapsed groupEnd assert ";
/** @type {Record<string, string>} The same for those whose message is the text that they print. */
const TYPES_OF_TEXT = {
  count: "count",
  countReset: "count",
  time: "timeEnd",
  timeLog: "log",
  timeEnd: "timeEnd",
};

/**
 * Gives the context a console that prints as usual, and also reports each call.
 * @param {Context} context
 */
function installReportingConsole(context) {
  /** @type {string | undefined} */
  let typeOfText;
  const console = createConsole((level, text) => {
    print(level, text);
    if (typeOfText) reportConsoleCall(context, level === "warn" ? "warning" : typeOfText, [text]);
  }, "web");
  for (const name in { __proto__: null, ...TYPES, ...TYPES_OF_TEXT }) {
    const method = console[name];
    console[name] = {
      [name](/** @type {unknown[]} */ ...given) {
        if (name === "assert" && given[0]) return;
        typeOfText = TYPES_OF_TEXT[name];
        apply(method, undefined, given);
        if (TYPES_OF_TEXT[name]) return;
        if (name === "assert") shift(given);
        if (given.length > 0) reportConsoleCall(context, TYPES[name], given);
        else if (indexOf(NEEDS_NO_ARGUMENTS, ` ${name} `) >= 0)
          reportConsoleCall(context, TYPES[name], [`console.${name}`]);
      },
    }[name];
  }
  defineProperty(context.global, "console", { value: console, writable: true, configurable: true });
}

settings.driver = {
  exception(text, error, frames) {
    const { toExceptionDetails } = require("runtime/devtools/exceptions");
    report("Runtime.exceptionThrown", () => ({
      exceptionDetails: toExceptionDetails(text, error, contexts[0], "console", frames),
    }));
  },
  message(level, text) {
    const source = slice(text, 0, 14) === "Failed to load" ? "network" : "other";
    const entry = { source, level: level === "warn" ? "warning" : level, text, timestamp: wallClock() };
    host.emit("Log.entryAdded", { entry });
  },
};

module.exports = { installReportingConsole, startReporting };
