// The core modules, by the names that scripts know. Each is the glue file of the same name.

const { absentModules, loadAbsentModule } = require("node/modules/absent-modules");

const IMPLEMENTED = [
  "assert",
  "assert/strict",
  "async_hooks",
  "buffer",
  "child_process",
  "cluster",
  "console",
  "constants",
  "crypto",
  "diagnostics_channel",
  "dns",
  "dns/promises",
  "domain",
  "events",
  "fs",
  "fs/promises",
  "http",
  "https",
  "module",
  "net",
  "os",
  "path",
  "path/posix",
  "perf_hooks",
  "process",
  "punycode",
  "querystring",
  "readline",
  "readline/promises",
  "stream",
  "stream/consumers",
  "stream/promises",
  "stream/web",
  "string_decoder",
  "test",
  "timers",
  "timers/promises",
  "tls",
  "tty",
  "url",
  "util",
  "util/types",
  "v8",
  "vm",
  "worker_threads",
  "zlib",
];

/** @type {Record<string, () => unknown>} Older names for a module, or for a part of one. */
const ALIASES = {
  _http_agent: () => require("node/http"),
  _http_client: () => require("node/http"),
  _http_common: () => ({ methods: require("node/http").METHODS }),
  _http_incoming: () => require("node/http"),
  _http_outgoing: () => require("node/http"),
  _http_server: () => require("node/http"),
  _stream_duplex: () => require("node/stream").Duplex,
  _stream_passthrough: () => require("node/stream").PassThrough,
  _stream_readable: () => require("node/stream").Readable,
  _stream_transform: () => require("node/stream").Transform,
  _stream_writable: () => require("node/stream").Writable,
  _tls_common: () => loadCoreModule("tls"),
  _tls_wrap: () => loadCoreModule("tls"),
  sys: () => require("node/util"),
};

/** Packages had these names first, so the core modules need their `node:`. */
const ONLY_WITH_SCHEME = ["sea", "sqlite", "test", "test/reporters"];

const NAMES = new Set([...IMPLEMENTED, ...absentModules, ...Object.keys(ALIASES)]);

/** @param {string} name */
const withoutScheme = (name) => (name.startsWith("node:") ? name.slice("node:".length) : name);

/** @param {string} name */
function isBuiltin(name) {
  return NAMES.has(withoutScheme(name)) && !ONLY_WITH_SCHEME.includes(name);
}

/**
 * Whether the name is Node's own, so that no file or package can have it.
 * @param {string} name
 */
function isReserved(name) {
  return name.startsWith("node:") || isBuiltin(name);
}

/**
 * @param {string} name
 * @param {string} [whence] Words for an error that has no stack to say where it came from.
 */
function missingCoreModule(name, whence = "") {
  const message = `No such built-in module: ${name}${whence}`;
  return require("node/errors").codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", message);
}

/**
 * @param {string} request
 * @returns {any}
 */
function loadCoreModule(request) {
  if (!isBuiltin(request)) throw missingCoreModule(request);
  const name = withoutScheme(request);
  if (IMPLEMENTED.includes(name)) return require(`node/${name}`);
  return name in ALIASES ? ALIASES[name]() : loadAbsentModule(name);
}

function listCoreModules() {
  return Array.from(NAMES, (name) => (ONLY_WITH_SCHEME.includes(name) ? `node:${name}` : name)).sort();
}

module.exports = { isBuiltin, isReserved, listCoreModules, loadCoreModule, missingCoreModule, withoutScheme };
