// A page may run a script from another origin, but may not read it, so its errors show no text.
// https://html.spec.whatwg.org/multipage/webappapis.html#muted-errors

const { create } = require("runtime/intrinsics");

/** @type {Record<string, true> | undefined} By URL. */
let mutedScripts;

/** @param {import("runtime/native").ResponseHead} response That of a classic script. */
function muteIfOpaque({ type, url }) {
  if (type === "opaque") (mutedScripts ??= create(null))[url] = true;
}

/**
 * Whether the innermost page code among the engine's call sites is of a muted script.
 * @param {() => any[]} findSites
 */
function isInMutedScript(findSites) {
  if (mutedScripts === undefined) return false;
  const frame = require("runtime/errors/stack").framesFromSites(findSites(), 1, false)[0];
  return frame !== undefined && frame.url in mutedScripts;
}

module.exports = { isInMutedScript, muteIfOpaque };
