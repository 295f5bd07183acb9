// The core module `dns`.

const { markAbsent } = require("node/absent");
const { errorCodes, hints } = require("node/dns/constants");
const { absent, getDefaultResultOrder, lookup, setDefaultResultOrder } = require("node/dns/lookup");
const { customArguments } = require("node/util/promisify");
const { defineLazy } = require("runtime/webidl");

const dns = { ...errorCodes, ...hints, getDefaultResultOrder, lookup, setDefaultResultOrder };
Object.defineProperty(lookup, customArguments, { value: ["address", "family"] });
defineLazy(dns, "promises", () => require("node/dns/promises"), true);
markAbsent(dns, "dns", absent);

module.exports = dns;
