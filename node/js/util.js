// https://nodejs.org/api/util.html

const { markAbsent } = require("node/absent");
const { process } = require("node/process/object");
const { callbackify, promisify } = require("node/util/promisify");
const { validateInteger } = require("node/validators");
const { defineLazy } = require("runtime/webidl");

/** Each deprecation code is warned of once, however many functions have it. */
const warnedCodes = new Set();

/** @type {(constructor: Function, base: Function) => void} */
function inherits(constructor, base) {
  const { invalidArgType } = require("node/errors");
  if (constructor == null) throw invalidArgType("ctor", "Function", constructor);
  if (base == null) throw invalidArgType("superCtor", "Function", base);
  if (base.prototype === undefined) throw invalidArgType("superCtor.prototype", "Object", base.prototype);
  Object.defineProperty(constructor, "super_", { value: base, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, base.prototype);
}

/** @type {(original: Function, message: string, code?: string) => Function} */
function deprecate(original, message, code) {
  let warned = false;
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  const deprecated = function (...args) {
    if (!warned && !warnedCodes.has(code)) process.emitWarning(message, "DeprecationWarning", code);
    warned = true;
    if (code !== undefined) warnedCodes.add(code);
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  };
  deprecated.prototype = original.prototype ?? deprecated.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** @param {string} section */
function debuglog(section) {
  const patterns = String(process.env.NODE_DEBUG ?? "")
    .split(",")
    .filter(Boolean);
  /** @param {string} pattern */
  const matches = (pattern) =>
    new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`, "i").test(section);
  const enabled = patterns.some(matches);
  /** @param {...unknown} args */
  const log = (...args) => {
    if (!enabled) return;
    const text = require("runtime/inspect/format").format(...args);
    require("node/process/stdio").print(2, `${section.toUpperCase()} ${process.pid}: ${text}\n`);
  };
  return Object.assign(log, { enabled });
}

function getSystemErrorMap() {
  const entries = Object.entries(require("node/os/error-numbers").systemErrors);
  return new Map(entries.map(([name, [number, description]]) => [-number, [name, description]]));
}

/** @param {number} errno */
function describeErrno(errno) {
  validateInteger(errno, "err", Number.MIN_SAFE_INTEGER, -1);
  const unknown = `Unknown system error ${errno}`;
  return getSystemErrorMap().get(errno) ?? [unknown, unknown];
}

/** @param {unknown} signal */
async function aborted(signal) {
  await new Promise((resolve) => require("node/events/waiting").addAbortListener(signal, resolve));
}

module.exports = {
  _extend: Object.assign,
  aborted,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  getSystemErrorMap,
  /** @param {number} errno */
  getSystemErrorMessage: (errno) => describeErrno(errno)[1],
  /** @param {number} errno */
  getSystemErrorName: (errno) => describeErrno(errno)[0],
  inherits,
  isArray: Array.isArray,
  promisify,
  /** @param {unknown} value */
  toUSVString: (value) => `${value}`.toWellFormed(),
};

const ELSEWHERE = {
  "node/util/call-sites": ["getCallSites"],
  "node/util/deep-equal": ["isDeepStrictEqual"],
  "node/util/env-file": ["parseEnv"],
  "node/util/parse-args": ["parseArgs"],
  "node/util/terminal-text": ["stripVTControlCharacters", "styleText"],
  "runtime/encoding": ["TextDecoder", "TextEncoder"],
  "runtime/inspect/format": ["format", "formatWithOptions"],
  "runtime/inspect/inspect": ["inspect"],
};
for (const [path, names] of Object.entries(ELSEWHERE)) {
  for (const name of names) defineLazy(module.exports, name, () => require(path)[name], true);
}
defineLazy(module.exports, "types", () => require("node/util/types"), true);
markAbsent(module.exports, "util", [
  "MIMEParams",
  "MIMEType",
  "convertProcessSignalToExitCode",
  "diff",
  "setTraceSigInt",
  "transferableAbortController",
  "transferableAbortSignal",
]);
