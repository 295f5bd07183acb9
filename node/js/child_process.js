// https://nodejs.org/api/child_process.html

const { toSpawnOptions, toTimeout, validateText } = require("node/child_process/arguments");
const { codedError, invalidArgType } = require("node/errors");
const { process } = require("node/process/object");
const { validateArray, validateObject } = require("node/validators");
const { defineLazy } = require("runtime/webidl");

/** @param {any} modulePath @param {any} [args] @param {any} [options] */
function fork(modulePath, args, options) {
  if (modulePath?.href !== undefined) modulePath = require("node/url").fileURLToPath(modulePath);
  if (typeof modulePath !== "string")
    throw invalidArgType("modulePath", ["string", "Buffer", "URL"], modulePath);
  validateText(modulePath, "modulePath");
  if (typeof args === "object" && args !== null && !Array.isArray(args)) [args, options] = [[], args];
  validateArray((args ??= []), "args");
  validateObject((options ??= {}), "options");

  const { execPath = process.execPath, execArgv = withoutEval(process.execArgv), silent } = options;
  validateText(execPath, "options.execPath");
  let stdio = options.stdio ?? (silent ? "pipe" : "inherit");
  if (!Array.isArray(stdio)) stdio = [...require("node/child_process/stdio").toEntries(stdio), "ipc"];
  if (!stdio.includes("ipc")) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
  }
  return spawn(execPath, [...execArgv, modulePath, ...args], { ...options, stdio, shell: false });
}

/** @param {string[]} words A fork that kept `-e` would run its parent's code again, and so fork for ever. */
function withoutEval(words) {
  const isEval = (/** @type {string} */ word) => /^(-e|-p|-pe|--eval|--print)$/.test(word);
  return words.filter((word, at) => !isEval(word.split("=")[0]) && !isEval(words[at - 1]));
}

/** @param {any} file @param {any} [args] @param {any} [options] */
function spawn(file, args, options) {
  const checked = toSpawnOptions(file, args, options);
  return require("node/child_process/child").start(checked, toTimeout(checked.timeout));
}

const childProcess = { fork, spawn };
for (const [path, names] of Object.entries({
  "node/child_process/child": ["ChildProcess"],
  "node/child_process/exec": ["exec", "execFile"],
  "node/child_process/sync": ["execFileSync", "execSync", "spawnSync"],
})) {
  for (const name of names) defineLazy(childProcess, name, () => require(path)[name], true);
}

module.exports = childProcess;
