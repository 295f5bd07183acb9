// The arguments that all the ways to start a child share.

const { codedError, invalidArgType, invalidArgValue, outOfRange } = require("node/errors");
const { signals } = require("node/os/constants");
const { process } = require("node/process/object");
const validators = require("node/validators");

let hasWarnedOfShell = false;

/** @type {(value: any, name: string) => void} */
function validateText(value, name) {
  validators.validateString(value, name);
  if (value.includes("\0")) throw invalidArgValue(name, value, "must be a string without null bytes");
}

/** @param {any} signal A name or a number. */
function toSignalNumber(signal) {
  const number = typeof signal === "string" ? signals[signal.toUpperCase()] : signal;
  if (Object.values(signals).includes(number)) return /** @type {number} */ (number);
  throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${String(signal)}`);
}

/** @param {number | undefined} number */
const signalName = (number) => Object.keys(signals).find((name) => signals[name] === number) ?? null;

/** @param {unknown} signal */
function toKillSignal(signal) {
  if (signal == null) return signals.SIGTERM;
  if (typeof signal === "string" || typeof signal === "number") return toSignalNumber(signal);
  throw invalidArgType("options.killSignal", ["string", "number"], signal);
}

/** @param {any} timeout @returns {number} 0 for none. */
function toTimeout(timeout) {
  validators.validateInteger(timeout ?? 0, "timeout", 0);
  return timeout ?? 0;
}

/** @param {any} size @returns {number} */
function toMaxBuffer(size = 1024 * 1024) {
  if (size === null) return Infinity;
  validators.validateNumber(size, "options.maxBuffer");
  if (size >= 0) return size;
  throw outOfRange("options.maxBuffer", "a positive number", size);
}

/** @param {any} env Inherited variables count too. */
function toPairs(env) {
  const pairs = [];
  for (const name in env) {
    if (env[name] === undefined) continue;
    for (const text of [name, `${env[name]}`]) validateText(text, `options.env['${name}']`);
    pairs.push(`${name}=${env[name]}`);
  }
  return pairs;
}

/** @param {any} cwd */
function toFolder(cwd) {
  if (cwd == null) return undefined;
  if (cwd.href !== undefined) cwd = require("node/url").fileURLToPath(cwd);
  else if (cwd instanceof Uint8Array) cwd = require("node/buffer").Buffer.from(cwd).toString();
  if (typeof cwd !== "string") throw invalidArgType("options.cwd", ["string", "Buffer", "URL"], cwd);
  validateText(cwd, "options.cwd");
  return cwd || undefined;
}

/** @param {any} options */
function validateOptions(options) {
  for (const name of ["detached", "windowsHide", "windowsVerbatimArguments"]) {
    if (options[name] != null) validators.validateBoolean(options[name], `options.${name}`);
  }
  for (const name of ["uid", "gid"]) {
    if (options[name] != null)
      validators.validateInteger(options[name], `options.${name}`, -(2 ** 31), 2 ** 31 - 1);
  }
  const { shell, argv0 } = options;
  if (typeof shell === "string") validateText(shell, "options.shell");
  else if (shell != null && typeof shell !== "boolean") {
    throw invalidArgType("options.shell", ["boolean", "string"], shell);
  }
  if (argv0 != null) validateText(argv0, "options.argv0");
}

function warnOfShell() {
  if (hasWarnedOfShell) return;
  hasWarnedOfShell = true;
  const message =
    "Passing args to a child process with shell option true can lead to security " +
    "vulnerabilities, as the arguments are not escaped, only concatenated.";
  process.emitWarning(message, "DeprecationWarning", "DEP0190");
}

/**
 * Gives the options of `ChildProcess.prototype.spawn`.
 * @param {any} file
 * @param {any} args
 * @param {any} options
 */
function toSpawnOptions(file, args, options) {
  validateText(file, "file");
  if (file === "") throw invalidArgValue("file", file, "cannot be empty");
  if (typeof (args ??= []) !== "object") throw invalidArgType("args", "object", args);
  if (!Array.isArray(args)) [args, options] = [[], args];
  /** @type {string[]} */
  let words = Array.from(args, String);
  words.forEach((word, index) => validateText(word, `args[${index}]`));
  if (options !== undefined) validators.validateObject(options, "options");
  options = { __proto__: null, ...options };
  const cwd = toFolder(options.cwd);
  validateOptions(options);
  if (options.shell) {
    if (words.length > 0) warnOfShell();
    words = ["-c", [file, ...words].join(" ")];
    file = options.shell === true ? "/bin/sh" : options.shell;
  }
  const envPairs = toPairs(options.env || process.env);
  return Object.assign(options, { file, args: [options.argv0 ?? file, ...words], cwd, envPairs });
}

/**
 * The same for `native.spawn`.
 * @param {any} options
 * @param {(number | undefined)[]} stdio
 * @returns {import("node/native").SpawnOptions}
 */
function toNativeOptions({ file, args = [], envPairs = [], cwd, uid, gid, detached }, stdio) {
  const env = envPairs
    .map((/** @type {string} */ pair) => /^(.[^=]*)=([^]*)/.exec(pair)?.slice(1))
    .filter(Boolean);
  return { file, args, env, cwd, uid, gid, detached: Boolean(detached), stdio };
}

/**
 * The forms of `execFile` and `execFileSync`: everything but the file may be left out.
 * @param {any[]} rest
 * @returns {[args: any[], options: any, callback: any]}
 */
function toExecFileArguments([args, options, callback]) {
  if (typeof args === "function") [args, options, callback] = [[], {}, args];
  else if (typeof args === "object" && args !== null && !Array.isArray(args)) {
    [args, options, callback] = [[], args, options];
  }
  if (typeof options === "function") [options, callback] = [{}, options];
  validators.validateObject((options ??= {}), "options");
  if (callback != null) validators.validateFunction(callback, "callback");
  return [args ?? [], options, callback];
}

/** @param {any} command @param {any} options The options of `exec` and `execSync`. */
function withShell(command, options) {
  validateText(command, "command");
  return { ...options, shell: typeof options?.shell === "string" ? options.shell : true };
}

module.exports = {
  signalName,
  toExecFileArguments,
  toKillSignal,
  toMaxBuffer,
  toNativeOptions,
  toSignalNumber,
  toSpawnOptions,
  toTimeout,
  validateText,
  withShell,
};
