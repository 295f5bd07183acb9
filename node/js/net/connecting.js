// From a host's name to a connection: the look-up, then one attempt for each address.

const { notImplemented } = require("node/absent");
const { codedError, invalidArgType, isFailure, missingArgs, networkError } = require("node/errors");
const native = require("node/native");
const { isIP } = require("node/net/ip");
const { nextTick } = require("node/process/next-tick");
const { validateFunction, validatePort, validateString } = require("node/validators");

/** @typedef {import("node/net/socket").Socket} Socket */
/** @typedef {{address: string, family: number}} Address */

const defaults = { autoSelectFamily: true };

/** @param {any} options @returns {{host: string, port: number}} */
function toTarget(options) {
  const { port } = options;
  const host = options.host || "localhost";
  if (port === undefined) throw missingArgs(["options", "port", "path"]);
  if (typeof port !== "number" && typeof port !== "string") {
    throw invalidArgType("options.port", ["number", "string"], port);
  }
  validateString(host, "options.host");
  if (options.lookup != null) validateFunction(options.lookup, "options.lookup");
  if (options.localAddress || options.localPort)
    throw notImplemented("Connecting from a localAddress or localPort");
  return { host, port: validatePort(port) };
}

/** @param {Socket} socket @param {{host: string, port: number}} target @param {any} options */
function lookUpAndConnect(socket, { host, port }, options) {
  const family = isIP(host);
  if (family)
    return nextTick(() => socket.connecting && attempt(socket, [{ address: host, family }], port, []));

  const all = !options.family && (options.autoSelectFamily ?? defaults.autoSelectFamily);
  const lookup = options.lookup ?? require("node/dns").lookup;
  /** @param {unknown} error @param {any} found @param {number} foundFamily */
  function onLookup(error, found, foundFamily) {
    if (!socket.connecting) return;
    /** @type {Address[]} */
    const addresses = Array.isArray(found) ? found : [{ address: found, family: foundFamily }];
    for (const entry of addresses) socket.emit("lookup", error, entry.address, entry.family, host);
    const usable = addresses.filter((entry) => isIP(entry.address));
    if (!error && usable.length === 0) {
      error = codedError(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${addresses[0]?.address}`);
    }
    if (error) nextTick(() => socket.destroy(error));
    else if (socket.connecting) attempt(socket, usable, port, []);
  }
  lookup(host, all ? { family: options.family, all } : { family: options.family }, onLookup);
}

/**
 * Node also gives up on an address after half a second if there is another. Here only failure does.
 * @param {Socket} socket
 * @param {Address[]} addresses
 * @param {number} port
 * @param {any[]} errors
 */
function attempt(socket, [{ address, family }, ...others], port, errors) {
  socket.emit("connectionAttempt", address, port, family);
  const handle = socket._handle;
  if (!handle) return;

  /** @param {import("node/native").SystemFailure | undefined} failure */
  const onOutcome = (failure) => {
    if (socket._handle !== handle) return;
    if (!failure) return socket._onConnected();
    const error = networkError(failure, "connect", address, port);
    errors.push(error);
    if (others.length === 0) socket.connecting = false;
    socket.emit("connectionAttemptFailed", address, port, family, error);
    if (others.length > 0) {
      handle.close();
      attempt(socket, others, port, errors);
    } else if (errors.length === 1) socket.destroy(error);
    else socket.destroy(Object.assign(new AggregateError(errors), { code: errors[0].code }));
  };
  const id = native.connect(address, port, onOutcome);
  if (isFailure(id)) onOutcome(id);
  else handle.adopt(id);
}

module.exports = { defaults, lookUpAndConnect, toTarget };
