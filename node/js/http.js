// The core module `http`. The server's half and the client's half load when they are first used.

const { markAbsent } = require("node/absent");
const { isValidHeaderName, validateHeaderName, validateHeaderValue } = require("node/http/headers");
const { METHODS, STATUS_CODES } = require("node/http/vocabulary");
const { callable } = require("node/stream/callable");
const { defineLazy } = require("runtime/webidl");

/** @type {Record<string, any>} */
const http = {
  METHODS,
  STATUS_CODES,
  maxHeaderSize: require("node/http/parser").MAX_HEADER_SIZE,
  isValidHeaderName,
  validateHeaderName,
  validateHeaderValue,
  createServer: (/** @type {unknown[]} */ ...args) => new http.Server(...args),
  request: (/** @type {unknown[]} */ ...args) => new http.ClientRequest(...args),
  get: (/** @type {unknown[]} */ ...args) => new http.ClientRequest(...args).end(),
  get globalAgent() {
    return require("node/http/agent").defaults.agent;
  },
  set globalAgent(agent) {
    require("node/http/agent").defaults.agent = agent;
  },
};

const classModules = {
  Agent: "agent",
  ClientRequest: "request",
  IncomingMessage: "incoming",
  OutgoingMessage: "outgoing",
  Server: "server",
  ServerResponse: "response",
};
for (const [name, file] of Object.entries(classModules)) {
  defineLazy(http, name, () => callable(require(`node/http/${file}`)[name]), true);
}
for (const name of ["CloseEvent", "MessageEvent", "WebSocket"]) {
  defineLazy(http, name, () => Reflect.get(globalThis, name), true);
}
markAbsent(http, "http", ["setGlobalProxyFromEnv", "setMaxIdleHTTPParsers"]);

module.exports = http;
