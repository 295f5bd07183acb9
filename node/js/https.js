// The core module `https`: that of `http`, over TLS. https://nodejs.org/api/https.html

const { callable } = require("node/stream/callable");
const { defineLazy } = require("runtime/webidl");

/** @param {any[]} args As for `http.request`. */
function request(...args) {
  const { ClientRequest } = /** @type {any} */ (require("node/http"));
  const given = args.filter((arg) => typeof arg !== "function" && arg !== undefined);
  const isUrl = typeof given[0] === "string" || given[0] instanceof require("runtime/url/url").URL;
  const options = {
    ...given[isUrl ? 1 : 0],
    ...(isUrl ? undefined : given[1]),
    _defaultAgent: https.globalAgent,
  };
  const callback = args.filter((arg) => typeof arg === "function");
  return new ClientRequest(...(isUrl ? [given[0]] : []), options, ...callback);
}

/** @type {Record<string, any>} */
const https = {
  createServer: (/** @type {unknown[]} */ ...args) => new https.Server(...args),
  get: (/** @type {unknown[]} */ ...args) => request(...args).end(),
  request,
};
defineLazy(https, "Agent", () => callable(require("node/https/agent").Agent), true);
defineLazy(https, "Server", () => callable(require("node/https/server").Server), true);
defineLazy(
  https,
  "globalAgent",
  () => new https.Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }),
  true,
);

module.exports = https;
