// The core module `dns/promises`.

const { markAbsent } = require("node/absent");
const { errorCodes } = require("node/dns/constants");
const { absent, getDefaultResultOrder, lookup: lookUp, setDefaultResultOrder } = require("node/dns/lookup");
const { isIP } = require("node/net/ip");

/** @param {any} hostname @param {any} [options] */
function lookup(hostname, options) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {unknown} error @param {unknown} address @param {number} family */
  const settle = (error, address, family) =>
    error ? reject(error) : resolve(options?.all ? address : { address, family });
  lookUp(hostname, options, settle);
  // An address needs no look-up, and unlike the callback form this one does not wait for a tick.
  const family = isIP(hostname);
  if (family) settle(null, options?.all ? [{ address: hostname, family }] : hostname, family);
  return promise;
}

const promises = { ...errorCodes, getDefaultResultOrder, lookup, setDefaultResultOrder };
markAbsent(promises, "dns.promises", absent);

module.exports = promises;
