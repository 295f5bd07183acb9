// https://nodejs.org/api/util.html#utilgetcallsitesframecount-options

const { validateInteger, validateObject } = require("node/validators");
const { framesFromSites, traceOf } = require("runtime/errors/stack");

const MOST_FRAMES = 200;

/** @type {(frameCount?: any, options?: { sourceMap?: boolean }) => object[]} */
function getCallSites(frameCount = 10, options = {}) {
  if (typeof frameCount === "object") return getCallSites(undefined, frameCount);
  validateInteger(frameCount, "frameCount", 1, MOST_FRAMES);
  validateObject(options, "options");
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", frameCount);
  const sites = traceOf(new Error())?.sites ?? [];
  Reflect.set(Error, "stackTraceLimit", limit);
  return framesFromSites(sites, frameCount, options.sourceMap === true).map(
    ({ name, url, line, column }) => ({
      functionName: name,
      scriptName: url,
      lineNumber: line,
      columnNumber: column,
      column,
    }),
  );
}

exports.getCallSites = getCallSites;
