// From the arguments of `new Worker` or `new SharedWorker` to the text of the worker's script.

const native = require("runtime/native");
const { exec } = require("runtime/intrinsics");
const { domException, failedTo, toDictionary, toEnum } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { faultOfScript } = require("runtime/modules/script-response");

/**
 * @typedef {object} WorkerOptions
 * @property {"omit" | "same-origin" | "include"} credentials
 * @property {string} name
 * @property {"classic" | "module"} type
 *
 * @typedef {{ url: string, source: string } | { fault: string }} Fetched
 */

/** @type {(options: unknown, where: string) => WorkerOptions} */
function toWorkerOptions(options, where) {
  const { credentials = "same-origin", name = "", type = "classic" } = toDictionary(options, where);
  return {
    credentials: toEnum(credentials, ["omit", "same-origin", "include"], where),
    name: `${name}`,
    type: toEnum(type, ["classic", "module"], where),
  };
}

/**
 * What traces call the worker: its name, its file's name, or "blob" or "data".
 * @type {(name: string, url: string) => string}
 */
const labelOf = (name, url) =>
  name || (exec(/^(blob|data):/, url) ?? exec(/([^/?#]*)([?#].*)?$/, url))?.[1] || url;

/**
 * Only so that the constructor throws, as Chromium's does. The browser process enforces the rule.
 * @type {(url: string) => boolean}
 */
const isOtherOrigin = (url) => !!exec(/^https?:/, url) && native.parseUrl(url)?.origin !== native.origin();

/** @type {(input: string, where: string) => string} */
function toScriptUrl(input, where) {
  const url = native.resolveUrl(input, settings.baseUrl());
  if (url === undefined)
    throw domException("SyntaxError", `${failedTo(where)}: '${input}' is not a valid URL.`);
  if (isOtherOrigin(url)) {
    const why = `Script at '${url}' cannot be accessed from origin '${native.origin()}'.`;
    throw domException("SecurityError", `${failedTo(where)}: ${why}`);
  }
  return url;
}

/**
 * Returns the request's id.
 * @type {(url: string, options: WorkerOptions, onFetched: (script: Fetched) => void) => number}
 */
function fetchWorkerScript(url, { type }, onFetched) {
  return native.load({ url, mode: "same-origin", destination: "worker" }, (response) => {
    const fault = faultOfScript(response, type === "module" ? "javascript" : "any");
    if (fault !== undefined || response.error !== undefined) return onFetched({ fault: `${fault}` });
    onFetched({ url: response.redirected ? response.url : url, source: native.decode(response.bytes) });
  });
}

module.exports = { fetchWorkerScript, labelOf, toScriptUrl, toWorkerOptions };
