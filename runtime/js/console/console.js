// https://console.spec.whatwg.org/

const { now } = require("runtime/native");
const { create, defineProperty, repeat, replaceAll, setPrototypeOf } = require("runtime/intrinsics");
const { NODE_SPECIFIERS, WEB_SPECIFIERS, formatArguments } = require("runtime/inspect/format");

/** @typedef {"log" | "info" | "debug" | "warn" | "error"} Level */

/**
 * @typedef {object} ConsoleOptions
 * @property {(level: Level) => import("runtime/inspect/format").Options} [inspectOptions]
 * @property {number} [groupIndentation]
 */

/** @param {number} ms */
function nodeDuration(ms) {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  const minutes = Math.floor(ms / 60_000);
  const seconds = ((ms % 60_000) / 1000).toFixed(3).padStart(6, "0");
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${seconds} (h:mm:ss.mmm)`;
}

/**
 * The methods need no receiver, so `const { log } = console` works.
 * @param {(level: Level, text: string) => void} print Gets one message, without a final line break.
 * @param {"web" | "node"} flavour Whose wording to use where Chromium and Node differ.
 * @param {ConsoleOptions} [options]
 */
function createConsole(print, flavour, { inspectOptions, groupIndentation = 2 } = {}) {
  const isNode = flavour === "node";
  const specifiers = isNode ? NODE_SPECIFIERS : WEB_SPECIFIERS;
  /** @type {Record<string, number>} */
  const counts = create(null);
  /** @type {Record<string, number>} */
  const startTimes = create(null);
  let groupDepth = 0;

  /** @type {(level: Level, text: string) => void} */
  function write(level, text) {
    if (groupDepth === 0) return print(level, text);
    const indent = repeat(" ", groupDepth * groupIndentation);
    print(level, indent + replaceAll(text, "\n", `\n${indent}`));
  }

  /** @type {(level: Level, data: unknown[]) => string} */
  const format = (level, data) => formatArguments(specifiers, inspectOptions?.(level), data);

  /** @type {(level: Level, data: unknown[]) => void} */
  function log(level, data) {
    if (data.length > 0 || isNode) write(level, format(level, data));
  }

  /** @param {unknown[]} data */
  function startGroup(data) {
    if (data.length > 0) log("log", data);
    groupDepth++;
  }

  /** @type {(label: string, data: unknown[]) => void} */
  function logTime(label, data) {
    if (!(label in startTimes)) return write("warn", `Timer '${label}' does not exist`);
    const elapsed = now() - startTimes[label];
    log("log", [
      "%s: %s",
      label,
      isNode ? nodeDuration(elapsed) : `${Number(elapsed.toFixed(3))} ms`,
      ...data,
    ]);
  }

  /** @type {Record<string, (...data: any[]) => void>} */
  const console = {
    log: (...data) => log("log", data),
    info: (...data) => log("info", data),
    debug: (...data) => log("debug", data),
    warn: (...data) => log("warn", data),
    error: (...data) => log("error", data),
    dirxml: (...data) => log("log", data),

    dir(item = undefined, options = undefined) {
      const { inspect } = require("runtime/inspect/inspect");
      write("log", inspect(item, { customInspect: false, ...inspectOptions?.("log"), ...options }));
    },

    table(data = undefined, columns = undefined) {
      if (typeof data !== "object" || data === null) return log("log", [data]);
      write("log", require("runtime/console/table").formatTable(data, columns, inspectOptions?.("log")));
    },

    assert(condition = false, ...data) {
      if (condition) return;
      const level = isNode ? "warn" : "error";
      const separator = typeof data[0] === "string" ? ": " : " ";
      write(level, `Assertion failed${data.length > 0 ? separator + format(level, data) : ""}`);
    },

    trace(...data) {
      const { currentFrames, formatFrames } = require("runtime/errors/stack");
      const level = isNode ? "error" : "warn";
      write(
        level,
        (data.length > 0 ? `Trace: ${format(level, data)}` : "Trace") + formatFrames(currentFrames()),
      );
    },

    count(label = "default") {
      const name = `${label}`;
      counts[name] = (counts[name] ?? 0) + 1;
      write("log", `${name}: ${counts[name]}`);
    },

    countReset(label = "default") {
      const name = `${label}`;
      if (name in counts) counts[name] = 0;
      else write("warn", `Count for '${name}' does not exist`);
    },

    group: (...data) => startGroup(data),
    groupCollapsed: (...data) => startGroup(data),

    groupEnd() {
      if (groupDepth > 0) groupDepth--;
    },

    /** What was printed stays: it may be in a file or a pipe by now. */
    clear() {
      if (!isNode) groupDepth = 0;
    },

    time(label = "default") {
      const name = `${label}`;
      if (name in startTimes) write("warn", `Timer '${name}' already exists`);
      else startTimes[name] = now();
    },

    timeLog: (label = "default", ...data) => logTime(`${label}`, data),

    timeEnd(label = "default") {
      const name = `${label}`;
      logTime(name, []);
      delete startTimes[name];
    },

    // As in Chromium and Node, these do nothing unless a profiler is attached, and none ever is.
    timeStamp() {},
    profile() {},
    profileEnd() {},
  };
  defineProperty(console, Symbol.toStringTag, { value: "console", configurable: true });
  // For compatibility, the standard puts an empty object between it and Object.prototype.
  return /** @type {typeof console} */ (setPrototypeOf(console, {}));
}

module.exports = { createConsole };
