const native = require("node/native");
const { process } = require("node/process/object");
const { validateFunction } = require("node/validators");

/**
 * https://nodejs.org/api/process.html#processnexttickcallback-args
 * @param {(...args: any[]) => unknown} callback
 * @param {...any} args
 */
function nextTick(callback, ...args) {
  validateFunction(callback, "callback");
  if (!process._exiting) native.nextTick(args.length === 0 ? callback : () => callback(...args));
}

exports.nextTick = nextTick;
