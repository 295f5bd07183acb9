// The core modules that tabscope lacks. Packages load many that they seldom use, so each of these loads,
// and its functions throw by name when they are called.

/** With no `url`, no debugger is listening. */
const INSPECTOR = { functions: "Session close open waitForDebugger", facts: { url: () => undefined } };

/** @type {Record<string, { functions: string, facts?: object }>} `facts` hold for every script. */
const ABSENT_MODULES = {
  _stream_wrap: { functions: "StreamWrap" },
  dgram: { functions: "Socket createSocket" },
  http2: {
    functions: `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer
      getDefaultSettings getPackedSettings getUnpackedSettings performServerHandshake`,
    facts: {
      constants: {
        HTTP2_HEADER_AUTHORITY: ":authority",
        HTTP2_HEADER_METHOD: ":method",
        HTTP2_HEADER_PATH: ":path",
        HTTP2_HEADER_PROTOCOL: ":protocol",
        HTTP2_HEADER_SCHEME: ":scheme",
        HTTP2_HEADER_STATUS: ":status",
      },
    },
  },
  inspector: INSPECTOR,
  "inspector/promises": INSPECTOR,
  "path/win32": {
    functions: `basename dirname extname format isAbsolute join matchesGlob normalize parse relative resolve
      toNamespacedPath`,
    facts: { delimiter: ";", sep: "\\" },
  },
  repl: { functions: "REPLServer Recoverable isValidSyntax start writer" },
  sea: { functions: "getAsset getAssetAsBlob getAssetKeys getRawAsset", facts: { isSea: () => false } },
  sqlite: { functions: "DatabaseSync Session StatementSync backup" },
  "test/reporters": { functions: "dot junit lcov spec tap" },
  trace_events: { functions: "createTracing getEnabledCategories" },
  wasi: { functions: "WASI" },
};

/** @type {Map<string, object>} */
const loaded = new Map();

/** @param {string} name */
function loadAbsentModule(name) {
  if (!loaded.has(name)) {
    const { functions, facts } = ABSENT_MODULES[name];
    const exports = { ...facts };
    require("node/absent").markAbsent(exports, name, functions.split(/\s+/));
    loaded.set(name, exports);
  }
  return loaded.get(name);
}

module.exports = { absentModules: Object.keys(ABSENT_MODULES), loadAbsentModule };
