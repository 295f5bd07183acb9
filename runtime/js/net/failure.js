// A page may not learn why a request failed, so the cause goes to the console, as in Chromium.
// Node does not hide it, and gives it as the error's `cause`.

const { scope } = require("runtime/native");
const { Error, TypeError, exec } = require("runtime/intrinsics");
const { urlForDisplay } = require("runtime/url/for-display");
const { print } = require("runtime/console/browser-messages");

/** @type {Record<string, RegExp>} What Node scripts look for in `error.cause.code`. */
const SYSTEM_CODES = {
  ECONNREFUSED: /connection refused/i,
  ECONNRESET: /connection reset/i,
  ENOTFOUND: /name not resolved|dns|lookup/i,
  ETIMEDOUT: /timed out/i,
};

/** @type {(url: string, cause: string) => void} */
function printFailure(url, cause) {
  print("error", `Failed to load ${urlForDisplay(url)}: ${cause}`);
}

/** @type {(stage: "head" | "body", url: string, cause: string) => TypeError} */
function networkError(stage, url, cause) {
  if (scope !== "node") {
    printFailure(url, cause);
    return new TypeError(stage === "head" ? "Failed to fetch" : "network error");
  }
  /** @type {Error & { code?: string }} */
  const error = new Error(cause);
  for (const code in SYSTEM_CODES) if (exec(SYSTEM_CODES[code], cause)) error.code ??= code;
  return new TypeError(stage === "head" ? "fetch failed" : "terminated", { cause: error });
}

module.exports = { networkError, printFailure };
