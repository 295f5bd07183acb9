// https://html.spec.whatwg.org/multipage/workers.html#importing-scripts-and-libraries

const { decode, evalScript, loadSync, resolveUrl } = require("runtime/native");
const { map } = require("runtime/intrinsics");
const { domException, failedTo } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { faultOfScript } = require("runtime/modules/script-response");
const { provideFor } = require("runtime/built-ins/install");

const CONTEXT = failedTo("WorkerGlobalScope.importScripts");

/** @param {unknown} input */
function toUrl(input) {
  const text = `${input}`;
  const url = resolveUrl(text, settings.baseUrl());
  if (url === undefined) throw domException("SyntaxError", `${CONTEXT}: The URL '${text}' is invalid.`);
  return url;
}

/**
 * Blocks the worker's thread until each script has loaded and run.
 * @param {unknown[]} inputs
 */
function importScripts(inputs) {
  for (const url of map(inputs, toUrl)) {
    const response = loadSync({ url, mode: "no-cors", credentials: "include", destination: "script" });
    // The type of an opaque response is hidden from this process.
    const checksType = url.startsWith("http") && response.error === undefined && response.type !== "opaque";
    const fault = faultOfScript(response, checksType ? "javascript" : "any");
    if (fault !== undefined || response.error !== undefined) {
      throw domException("NetworkError", `${CONTEXT}: The script at '${url}' failed to load: ${fault}.`);
    }
    evalScript(provideFor(decode(response.bytes)), url);
  }
}

module.exports = { importScripts };
