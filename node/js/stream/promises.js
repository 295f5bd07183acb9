// The core module `stream/promises`.

const { finished: watch } = require("node/stream/finished");
const { runPipeline } = require("node/stream/pipeline");
const status = require("node/stream/status");
const { validateBoolean } = require("node/validators");

/** @param {any} value */
function isOptions(value) {
  if (typeof value !== "object" || value === null) return false;
  const { isNodeStream, isIterable, isWebWritable, isWebTransform } = status;
  return ![isNodeStream, isIterable, isWebWritable, isWebTransform].some((isStage) => isStage(value));
}

/** @param {any[]} stages They may be followed by options. */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : undefined;
    runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

/** @param {any} stream @param {any} [options] @returns {Promise<void>} */
function finished(stream, options) {
  if (options?.cleanup) validateBoolean(options.cleanup, "cleanup");
  return new Promise((resolve, reject) => {
    const stopWatching = watch(stream, options, (/** @type {unknown} */ error) => {
      if (options?.cleanup) stopWatching();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
