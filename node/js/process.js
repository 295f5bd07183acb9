// https://nodejs.org/api/process.html

const { markAbsent } = require("node/absent");
const native = require("node/native");
const { exit } = require("node/process/exit");
const { nextTick } = require("node/process/next-tick");
const { process } = require("node/process/object");
const { thread } = require("node/process/thread");
const { validateInteger, validateString } = require("node/validators");
const { version } = require("runtime/native");
const { defineLazy } = require("runtime/webidl");

const { script, args, node10, execPath, env, pid, ppid, arch } = native.launch();
/** The releases whose behaviour tabscope is compared with. Packages choose their code by it. */
const nodeVersion = node10 ? "10.22.0" : "24.16.0";

const errors = () => require("node/errors");
const stdio = () => require("node/process/stdio");
const warnings = () => require("node/process/warnings");

/** @param {string} directory */
function chdir(directory) {
  validateString(directory, "directory");
  const from = native.cwd();
  const failure = native.chdir(directory);
  if (failure) throw errors().systemError(failure, "chdir", from, directory);
}

/**
 * @param {number} target
 * @param {string | number} signal
 */
function kill(target, signal = "SIGTERM") {
  validateInteger(target, "pid");
  if (typeof signal !== "number" && !Object.hasOwn(require("node/os/constants").signals, signal)) {
    throw errors().codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  }
  const failure = native.kill(target, signal);
  if (failure) throw errors().networkError(failure, "kill");
  return true;
}

/** @param {unknown} [mask] */
function umask(mask) {
  // The system tells the mask only to one who replaces it.
  const old = native.setUmask(
    mask === undefined ? 0 : require("node/fs/arguments").toMode(mask, undefined, "mask"),
  );
  if (mask === undefined) native.setUmask(old);
  return old;
}

/** @param {"ref" | "unref"} name @returns {(handle: any) => void} */
const forwarding = (name) => (handle) =>
  void (handle?.[Symbol.for(`nodejs.${name}`)] ?? handle?.[name])?.call(handle);

/** Whatever is assigned to a variable becomes a string. @type {ProxyHandler<Record<string, string>>} */
const asEnvironment = {
  set(variables, name, value) {
    const [key, text] = [`${/** @type {string} */ (name)}`, `${value}`];
    return key === "" || Reflect.set(variables, key, text);
  },
  defineProperty(variables, name, descriptor) {
    const { configurable, enumerable, writable, value } = descriptor;
    if (configurable && enumerable && writable) return Reflect.set(variables, name, `${value}`);
    const reason =
      "get" in descriptor || "set" in descriptor
        ? "does not accept an accessor(getter/setter) descriptor"
        : "only accepts a configurable, writable, and enumerable data descriptor";
    throw errors().codedError(TypeError, "ERR_INVALID_OBJECT_DEFINE_PROPERTY", `'process.env' ${reason}`);
  },
};

/** @param {string} name */
function getBuiltinModule(name) {
  validateString(name, "id");
  const { isBuiltin, loadCoreModule } = require("node/modules/core");
  return isBuiltin(name) ? loadCoreModule(name) : undefined;
}

Object.assign(process, {
  title: "tabscope",
  version: `v${nodeVersion}`,
  versions: { node: nodeVersion, tabscope: version },
  release: { name: "node" },
  features: { inspector: false, ipv6: true, require_module: true, tls: true, typescript: "strip", uv: true },
  arch,
  pid,
  ppid,
  execPath,
  execArgv: [],
  argv0: execPath,
  argv: [execPath, script, ...args],
  env: new Proxy(env, asEnvironment),
  cwd: native.cwd,
  chdir,
  exit,
  kill,
  nextTick,
  getActiveResourcesInfo: () => require("node/process/resources").getActiveResourcesInfo(),
  getBuiltinModule,
  openStdin: () => process.stdin.resume(),
  ref: forwarding("ref"),
  unref: forwarding("unref"),
  umask,
  abort: () => process.kill(pid, "SIGABRT"),
  reallyExit: (code = 0) => thread.exit(code),
  _rawDebug(/** @type {unknown[]} */ ...values) {
    native.writeOutput(2, `${require("runtime/inspect/format").format(...values)}\n`);
  },
  _getActiveHandles: () => [...require("node/process/resources").activeHandles],
  // There is no build of Node to tell about.
  config: Object.freeze({ target_defaults: Object.freeze({}), variables: Object.freeze({}) }),
  getgroups() {
    const { gid, groups } = native.systemInfo();
    return groups.includes(gid) ? groups : [...groups, gid];
  },
  getuid: () => native.systemInfo().uid,
  getgid: () => native.systemInfo().gid,
  // Nothing here can make the effective ids differ from the real ones.
  geteuid: () => native.systemInfo().uid,
  getegid: () => native.systemInfo().gid,
});

defineLazy(process, "platform", () => native.systemInfo().type.toLowerCase(), true);
defineLazy(process, "stdin", () => stdio().createInput(), true);
defineLazy(process, "stdout", () => stdio().outputStream(1), true);
defineLazy(process, "stderr", () => stdio().outputStream(2), true);
defineLazy(process, "loadEnvFile", () => require("node/util/env-file").loadEnvFile, true);
defineLazy(process, "emitWarning", () => warnings().emitWarning, true);
for (const name of /** @type {const} */ ([
  "availableMemory",
  "constrainedMemory",
  "cpuUsage",
  "hrtime",
  "memoryUsage",
  "resourceUsage",
  "threadCpuUsage",
  "uptime",
])) {
  defineLazy(process, name, () => require("node/process/measures")[name], true);
}
for (const name of /** @type {const} */ ([
  "hasUncaughtExceptionCaptureCallback",
  "setUncaughtExceptionCaptureCallback",
])) {
  defineLazy(process, name, () => require("node/process/uncaught")[name], true);
}
markAbsent(process, "process", [
  "execve",
  "initgroups",
  "setegid",
  "seteuid",
  "setgroups",
  "binding",
  "dlopen",
  "setgid",
  "setuid",
  "_getActiveRequests",
]);

process.on("warning", (warning) => warnings().printWarning(warning));
for (const event of ["newListener", "removeListener"]) {
  process.on(event, (name) => {
    if (typeof name !== "string" || !name.startsWith("SIG") || process.listenerCount(name) > 0) return;
    require("node/process/signals").setCaught(name, event === "newListener");
  });
}

module.exports = process;
