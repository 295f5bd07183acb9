// https://html.spec.whatwg.org/multipage/workers.html#importing-scripts-and-libraries

const { decode, evalScript, loadSync, resolveUrl } = require("runtime/native");
const { exec, map } = require("runtime/intrinsics");
const { domException, failedTo } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { muteIfOpaque } = require("runtime/errors/muted");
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
    // As in Chromium, what the page has made itself may have any type.
    const fault = faultOfScript(response, exec(/^(blob|data):/, url) ? "any" : "javascript");
    if (fault !== undefined || response.error !== undefined) {
      throw domException("NetworkError", `${CONTEXT}: The script at '${url}' failed to load: ${fault}.`);
    }
    muteIfOpaque(response);
    try {
      evalScript(provideFor(decode(response.bytes)), response.url);
    } catch (error) {
      if (response.type !== "opaque") throw error;
      throw domException("NetworkError", `${CONTEXT}: The script at '${url}' failed to load.`);
    }
  }
}

module.exports = { importScripts };
