// How a process ends. https://nodejs.org/api/process.html#exit-codes

const native = require("node/native");
const { process } = require("node/process/object");
const { validateInteger } = require("node/validators");

const UNSETTLED_TOP_LEVEL_AWAIT = 13;

/** @type {number | undefined} */
let exitCode;
/** @type {string | undefined} */
let awaitedModule;

Object.defineProperty(process, "exitCode", {
  enumerable: true,
  get: () => exitCode,
  set(code) {
    const isNumeric = typeof code === "string" && code !== "" && Number.isInteger(Number(code));
    if (code !== undefined && code !== null && !isNumeric) validateInteger(code, "code");
    exitCode = code === undefined || code === null ? undefined : Number(code);
  },
});

/** @param {string | undefined} url The main module while it is being evaluated. */
function setAwaitedModule(url) {
  awaitedModule = url;
}

function emitBeforeExit() {
  process.emit("beforeExit", exitCode ?? 0);
}

/** Emits `exit`, unless that has been done. Its listeners may still change the code. */
function emitExit() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit("exit", exitCode ?? 0);
}

/** The loop has no more work. Returns the exit code. */
function finish() {
  if (awaitedModule !== undefined && !exitCode) {
    native.writeOutput(2, `Warning: Detected unsettled top-level await at ${awaitedModule}\n`);
    exitCode = UNSETTLED_TOP_LEVEL_AWAIT;
  }
  try {
    emitExit();
  } catch (error) {
    require("node/process/uncaught").handleUncaught(error, "uncaughtException");
  }
  return exitCode ?? 0;
}

/** @param {number | string | null} [code] */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  emitExit();
  // Packages such as signal-exit replace this.
  process.reallyExit(exitCode ?? 0);
}

module.exports = { emitBeforeExit, emitExit, exit, finish, setAwaitedModule };
