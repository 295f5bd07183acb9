// The core modules, by the names that scripts know. Each is the glue file of the same name.

const IMPLEMENTED = [
  "assert",
  "assert/strict",
  "buffer",
  "console",
  "constants",
  "crypto",
  "diagnostics_channel",
  "dns",
  "dns/promises",
  "events",
  "fs",
  "fs/promises",
  "http",
  "module",
  "net",
  "os",
  "path",
  "path/posix",
  "perf_hooks",
  "process",
  "querystring",
  "readline",
  "readline/promises",
  "stream",
  "stream/consumers",
  "stream/promises",
  "stream/web",
  "string_decoder",
  "timers",
  "timers/promises",
  "tty",
  "url",
  "util",
  "util/types",
  "zlib",
];

/** Node has these too. Knowing them keeps the error from saying that they are missing packages. */
const ABSENT = [
  "async_hooks",
  "child_process",
  "cluster",
  "dgram",
  "domain",
  "http2",
  "https",
  "inspector",
  "inspector/promises",
  "node:sea",
  "node:sqlite",
  "node:test",
  "node:test/reporters",
  "path/win32",
  "punycode",
  "repl",
  "sys",
  "tls",
  "trace_events",
  "v8",
  "vm",
  "wasi",
  "worker_threads",
];

/** @param {string} name */
const withoutScheme = (name) => (name.startsWith("node:") ? name.slice("node:".length) : name);

/** @param {string} name */
function isBuiltin(name) {
  return IMPLEMENTED.includes(withoutScheme(name));
}

/**
 * Whether the name is Node's own, so that no file or package can have it.
 * @param {string} name
 */
function isReserved(name) {
  return name.startsWith("node:") || IMPLEMENTED.includes(name) || ABSENT.includes(name);
}

/**
 * @param {string} name
 * @param {string} [whence] Words for an error that has no stack to say where it came from.
 */
function missingCoreModule(name, whence = "") {
  if (ABSENT.includes(name) || ABSENT.includes(withoutScheme(name))) {
    return require("node/absent").notImplemented(
      `The core module '${name}'`,
      whence,
      `node:${withoutScheme(name)}`,
    );
  }
  const message = `No such built-in module: ${name}${whence}`;
  return require("node/errors").codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", message);
}

/**
 * @param {string} name
 * @returns {any}
 */
function loadCoreModule(name) {
  if (!isBuiltin(name)) throw missingCoreModule(name);
  return require(`node/${withoutScheme(name)}`);
}

module.exports = {
  builtinModules: IMPLEMENTED,
  isBuiltin,
  isReserved,
  loadCoreModule,
  missingCoreModule,
  withoutScheme,
};
