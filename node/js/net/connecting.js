// From a host's name to a connection: the look-up, then one attempt for each address.

const { codedError, invalidArgType, isFailure, networkError } = require("node/errors");
const native = require("node/native");
const { isIP } = require("node/net/ip");
const { nextTick } = require("node/process/next-tick");
const timers = require("node/timers");
const validators = require("node/validators");

/** @typedef {import("node/net/socket").Socket} Socket */
/** @typedef {{address: string, family: number}} Address */
/** @typedef {{host: string, port: number, attemptTimeout: number, options: any}} Target */

const SHORTEST_ATTEMPT = 10;
const BIND_ERRORS = ["EADDRINUSE", "EADDRNOTAVAIL", "EACCES", "EINVAL"];
const TIMED_OUT = /** @type {const} */ ({ failed: true, code: "ETIMEDOUT", errno: -110, description: "" });

const defaults = { autoSelectFamily: true, attemptTimeout: 250 };

/** @param {any} ms @param {string} name */
function toAttemptTimeout(ms, name) {
  validators.validateInteger(ms, name, 1, 2 ** 31 - 1);
  return Math.max(ms, SHORTEST_ATTEMPT);
}

/** @param {unknown} address */
const invalidAddress = (address) =>
  codedError(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${address}`);

/** @param {any} options @returns {Target} */
function toTarget(options) {
  const { port, localAddress, localPort, autoSelectFamily, autoSelectFamilyAttemptTimeout } = options;
  const host = options.host || "localhost";
  validators.validateString(host, "options.host");
  if (localAddress && !isIP(localAddress)) throw invalidAddress(localAddress);
  if (localPort) validators.validateNumber(localPort, "options.localPort");
  if (port !== undefined && typeof port !== "number" && typeof port !== "string") {
    throw invalidArgType("options.port", ["number", "string"], port);
  }
  if (autoSelectFamily != null) validators.validateBoolean(autoSelectFamily, "options.autoSelectFamily");
  const attemptTimeout = toAttemptTimeout(
    autoSelectFamilyAttemptTimeout ?? defaults.attemptTimeout,
    "options.autoSelectFamilyAttemptTimeout",
  );
  if (options.lookup != null) validators.validateFunction(options.lookup, "options.lookup");
  return { host, port: validators.validatePort(port ?? 0), attemptTimeout, options };
}

/** @param {Address[]} addresses Gives them with the two families in turn, each address once. */
function alternateFamilies(addresses) {
  const distinct = [...new Map(addresses.map((entry) => [entry.address, entry])).values()];
  const first = distinct.filter((entry) => entry.family === distinct[0].family);
  const others = distinct.filter((entry) => !first.includes(entry));
  return distinct.flatMap((_, index) => [first[index], others[index]]).filter(Boolean);
}

/** @param {Address} unusable @param {Target} target */
function refusalOf({ address, family }, { host, port }) {
  if (typeof address !== "string" || !isIP(address)) return invalidAddress(address);
  const message = `Invalid address family: ${family} ${host}:${port}`;
  return codedError(RangeError, "ERR_INVALID_ADDRESS_FAMILY", message, { host, port });
}

/** @param {Socket} socket @param {Target} target */
function lookUpAndConnect(socket, target) {
  const { host, options } = target;
  const family = isIP(host);
  if (family)
    return nextTick(() => socket.connecting && attempt(socket, [{ address: host, family }], target, []));

  const isSelecting = options.autoSelectFamily ?? defaults.autoSelectFamily;
  const all = isSelecting && options.family !== 4 && options.family !== 6 && !options.localAddress;
  const lookup = options.lookup ?? require("node/dns").lookup;
  /** @param {unknown} error @param {any} found @param {number} foundFamily */
  function onLookup(error, found, foundFamily) {
    if (!socket.connecting) return;
    /** @type {Address[]} */
    const addresses = all && Array.isArray(found) ? found : [{ address: found, family: foundFamily }];
    for (const entry of addresses) socket.emit("lookup", error, entry.address, entry.family, host);
    const usable = addresses.filter(
      (entry) => typeof entry.address === "string" && isIP(entry.address) && [4, 6].includes(entry.family),
    );
    if (!error && usable.length === 0) error = refusalOf(addresses[0] ?? {}, target);
    if (error) nextTick(() => socket.destroy(error));
    else if (socket.connecting) attempt(socket, alternateFamilies(usable), target, []);
  }
  socket._host = host;
  lookup(host, { family: options.family, hints: options.hints ?? 0, ...(all && { all }) }, onLookup);
}

/**
 * Gives up on an address after a while if there is another.
 * @param {Socket} socket
 * @param {Address[]} addresses
 * @param {Target} target
 * @param {any[]} errors
 */
function attempt(socket, [{ address, family }, ...others], target, errors) {
  const { port, options } = target;
  const handle = socket._handle?.system;
  if (!handle) return;
  if (others.length > 0) socket.autoSelectFamilyAttemptedAddresses ??= [];
  socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);

  /** @param {any} error */
  const goOn = (error) => {
    errors.push(error);
    if (others.length > 0) {
      handle.close();
      attempt(socket, others, target, errors);
    } else if (errors.length === 1) socket.destroy(error);
    else socket.destroy(Object.assign(new AggregateError(errors), { code: errors[0].code }));
  };
  if (socket._blockList?.check(address, `ipv${family}`)) {
    return goOn(codedError(Error, "ERR_IP_BLOCKED", `IP(${address}) is blocked by net.BlockList`));
  }
  socket.emit("connectionAttempt", address, port, family);
  if (socket._handle?.system !== handle) return;

  /** @type {any} */
  let timer;
  /** @param {import("node/native").SystemFailure | undefined} failure */
  const onOutcome = (failure) => {
    timers.clearTimeout(timer);
    if (socket._handle?.system !== handle) return;
    if (!failure) return socket._onConnected();
    const error = networkError(failure, "connect", address, port);
    if (others.length === 0) socket.connecting = false;
    if (failure === TIMED_OUT) socket.emit("connectionAttemptTimeout", address, port, family);
    else socket.emit("connectionAttemptFailed", address, port, family, error);
    goOn(error);
  };
  const localAddress = options.localAddress || (family === 4 ? "0.0.0.0" : "::");
  /** @type {[string, number] | undefined} */
  const from = options.localAddress || options.localPort ? [localAddress, options.localPort || 0] : undefined;
  const id = native.connect(address, port, onOutcome, from);
  if (!isFailure(id)) {
    handle.adopt(id);
    if (others.length > 0) timer = timers.setTimeout(onOutcome, target.attemptTimeout, TIMED_OUT).unref();
  } else if (from && BIND_ERRORS.includes(id.code)) goOn(networkError(id, "bind", ...from));
  else onOutcome(id);
}

/** @param {Socket} socket @param {string} path */
function connectToPath(socket, path) {
  const handle = socket._handle?.system;
  if (!handle) return;
  handle.kind = "PipeWrap";
  /** @param {import("node/native").SystemFailure | undefined} failure */
  const onOutcome = (failure) => {
    if (socket._handle?.system !== handle) return;
    if (failure) socket.destroy(networkError(failure, "connect", path));
    else socket._onConnected();
  };
  const id = native.connect(path, undefined, onOutcome);
  if (isFailure(id)) onOutcome(id);
  else handle.adopt(id);
}

module.exports = { connectToPath, defaults, lookUpAndConnect, toAttemptTimeout, toTarget };
