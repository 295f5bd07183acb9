const { notImplemented } = require("node/absent");

/**
 * Normalizes the argument forms of `connect` and `listen`: (options), (port, host), each with a callback.
 * @param {any[]} args
 * @returns {[options: any, callback: any]}
 */
function toOptionsAndCallback(args) {
  const [first, second] = args;
  const callback = typeof args.at(-1) === "function" ? args.at(-1) : undefined;
  let options = first;
  if (typeof first === "string" && !(Number(first) >= 0)) options = { path: first };
  else if (typeof first !== "object" || first === null) {
    options = {
      port: first === callback ? undefined : first,
      host: typeof second === "string" ? second : undefined,
    };
  }
  if (options.path) throw notImplemented(`A Unix domain socket (${options.path})`);
  return [options, callback];
}

module.exports = { toOptionsAndCallback };
