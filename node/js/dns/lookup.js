// `dns.lookup` asks the C library, which blocks, so it shares the thread pool with `fs` and `crypto`.

const { invalidArgType, invalidArgValue, isFailure } = require("node/errors");
const native = require("node/native");
const { isIP } = require("node/net/ip");
const { nextTick } = require("node/process/next-tick");
const { countedRequest } = require("node/process/resources");
const { validateFunction, validateOneOf, validateString } = require("node/validators");

const ORDERS = ["verbatim", "ipv4first", "ipv6first"];
/** libuv's number for "no such name". */
const EAI_NONAME = -3008;
let defaultOrder = "verbatim";

/** @param {any} options */
function toLookupOptions(options) {
  if (typeof options === "number") options = { family: options };
  else if (options != null && typeof options !== "object") {
    throw invalidArgType("options", ["integer", "object"], options);
  }
  const family = /^IPv[46]$/.test(options?.family) ? Number(options.family[3]) : (options?.family ?? 0);
  validateOneOf(family, "options.family", [0, 4, 6]);
  const order = options?.order ?? (options?.verbatim === false ? "ipv4first" : defaultOrder);
  validateOneOf(order, "options.order", ORDERS);
  return { family, order, all: Boolean(options?.all) };
}

/** @param {any} hostname @param {any} options @param {any} [callback] */
function lookup(hostname, options, callback) {
  if (hostname) validateString(hostname, "hostname");
  if (typeof options === "function") [options, callback] = [undefined, options];
  validateFunction(callback, "callback");
  const { family, order, all } = toLookupOptions(options);
  if (hostname?.includes("\0"))
    throw invalidArgValue("hostname", hostname, "must be a string without null bytes");

  /** @param {{address: string | null, family: number}[]} found */
  const answer = (found) => (all ? callback(null, found) : callback(null, found[0].address, found[0].family));
  if (!hostname) return nextTick(answer, all ? [] : [{ address: null, family: family || 4 }]);
  if (isIP(hostname)) return nextTick(answer, [{ address: hostname, family: isIP(hostname) }]);

  /** @param {import("node/native").Outcome<"getaddrinfo">} outcome */
  const onOutcome = (outcome) => {
    const found = [...new Set(isFailure(outcome) ? [] : outcome)]
      .map((address) => ({ address, family: isIP(address) }))
      .filter((entry) => family === 0 || entry.family === family);
    if (order !== "verbatim") found.sort((a, b) => (a.family - b.family) * (order === "ipv4first" ? 1 : -1));
    if (found.length > 0) return answer(found);
    const details = { errno: EAI_NONAME, code: "ENOTFOUND", syscall: "getaddrinfo", hostname };
    callback(Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), details));
  };
  native.runOnPool(
    `dns.lookup ${hostname}`,
    "getaddrinfo",
    [hostname],
    countedRequest("GetAddrInfoReqWrap", onOutcome),
  );
}

const getDefaultResultOrder = () => defaultOrder;

/** @param {string} order */
function setDefaultResultOrder(order) {
  validateOneOf(order, "dnsOrder", ORDERS);
  defaultOrder = order;
}

/** The functions that speak the DNS protocol themselves, which tabscope lacks. */
const absent = ["Resolver", "getServers", "lookupService", "reverse", "setServers"].concat(
  ["", "4", "6", "Any", "Caa", "Cname", "Mx", "Naptr", "Ns", "Ptr", "Soa", "Srv", "Tlsa", "Txt"].map(
    (type) => `resolve${type}`,
  ),
);

module.exports = { absent, getDefaultResultOrder, lookup, setDefaultResultOrder };
