/**
 * Normalizes the argument forms of `connect` and `listen`: (options), (path), (port, host), each with a callback.
 * @param {any[]} args
 * @returns {[options: any, callback: any]}
 */
function toOptionsAndCallback(args) {
  const [first, second] = args;
  // `net.connect` passes on what this has given, as Node's does. Packages that wrap `Socket#connect` expect that.
  if (Array.isArray(first)) return [first[0], first[1] ?? undefined];
  const callback = typeof args.at(-1) === "function" ? args.at(-1) : undefined;
  if (typeof first === "object" && first !== null) return [first, callback];
  if (typeof first === "string" && !(Number(first) >= 0)) return [{ path: first }, callback];
  const port = first === callback ? undefined : first;
  return [typeof second === "string" ? { port, host: second } : { port }, callback];
}

module.exports = { toOptionsAndCallback };
