// https://nodejs.org/api/net.html#class-netblocklist

const { codedError, invalidArgType, invalidArgValue } = require("node/errors");
const { isIPv4, isIPv6, shortenIPv6 } = require("node/net/ip");
const { validateInteger, validateObject, validatePort, validateString } = require("node/validators");
const { parseUrl } = require("runtime/native");

/** @param {SocketAddress} socketAddress */
function toNumber({ address, family }) {
  const [head, tail = []] = shortenIPv6(family === "ipv4" ? `::ffff:${address}` : address)
    .split("::")
    .map((half) => (half ? half.split(":") : []));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
}

/** @param {SocketAddress} socketAddress */
const familyName = ({ family }) => (family === "ipv4" ? "IPv4" : "IPv6");

class SocketAddress {
  #fields;

  /** @param {any} options */
  constructor(options = {}) {
    validateObject(options, "options");
    const family = options.family?.toLowerCase?.() ?? options.family ?? "ipv4";
    if (family !== "ipv4" && family !== "ipv6") throw invalidArgValue("options.family", options.family);
    const { address = family === "ipv4" ? "127.0.0.1" : "::", port = 0, flowlabel = 0 } = options;
    validateString(address, "options.address");
    validateInteger(flowlabel, "options.flowlabel", 0, 2 ** 32 - 1);
    if (!(family === "ipv4" ? isIPv4 : isIPv6)(address)) {
      throw codedError(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
    }
    this.#fields = {
      address: family === "ipv4" || address.includes(".") ? address : shortenIPv6(address),
      port: validatePort(port, "options.port"),
      family,
      flowlabel: family === "ipv4" ? 0 : flowlabel,
    };
  }

  /** @param {any} value */
  static isSocketAddress(value) {
    return Object(value) === value && #fields in value;
  }

  /** @param {string} text Such as `1.2.3.4:80` or `[::1]:80`. */
  static parse(text) {
    validateString(text, "input");
    const url = parseUrl(`http://${text}`);
    const [address, port] = [url?.hostname.replace(/^\[(.*)\]$/, "$1") ?? "", Number(url?.port)];
    const family = isIPv4(address) ? "ipv4" : isIPv6(address) ? "ipv6" : undefined;
    return family && new SocketAddress({ address, port, family });
  }

  get address() {
    return this.#fields.address;
  }
  get port() {
    return this.#fields.port;
  }
  get family() {
    return this.#fields.family;
  }
  get flowlabel() {
    return this.#fields.flowlabel;
  }

  toJSON() {
    return { ...this.#fields };
  }
}

/** @type {(address: any, name: string, family: any) => SocketAddress} */
function toSocketAddress(address, name, family) {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, "family");
  return new SocketAddress({ address, family });
}

class BlockList {
  /** @type {{ first: bigint, last: bigint, text: string }[]} The newest comes first. */
  #rules = [];

  /** @param {any} value */
  static isBlockList(value) {
    return Object(value) === value && #rules in value;
  }

  /** @param {unknown} address */
  addAddress(address, family = "ipv4") {
    const only = toSocketAddress(address, "address", family);
    const text = `Address: ${familyName(only)} ${only.address}`;
    this.#rules.unshift({ first: toNumber(only), last: toNumber(only), text });
  }

  /** @param {unknown} start @param {unknown} end */
  addRange(start, end, family = "ipv4") {
    const [from, to] = [toSocketAddress(start, "start", family), toSocketAddress(end, "end", family)];
    const [first, last] = [toNumber(from), toNumber(to)];
    if (first > last) throw invalidArgValue("start", from, "must come before end");
    this.#rules.unshift({ first, last, text: `Range: ${familyName(from)} ${from.address}-${to.address}` });
  }

  /** @param {unknown} network @param {number} prefix */
  addSubnet(network, prefix, family = "ipv4") {
    const base = toSocketAddress(network, "network", family);
    const bits = base.family === "ipv4" ? 32 : 128;
    validateInteger(prefix, "prefix", 0, bits);
    const hosts = (1n << BigInt(bits - prefix)) - 1n;
    const text = `Subnet: ${familyName(base)} ${base.address}/${prefix}`;
    this.#rules.unshift({ first: toNumber(base) & ~hosts, last: toNumber(base) | hosts, text });
  }

  /** @param {any} address */
  check(address, family = "ipv4") {
    if (!SocketAddress.isSocketAddress(address)) {
      validateString(address, "address");
      validateString(family, "family");
      if (!(family.toLowerCase() === "ipv4" ? isIPv4 : isIPv6)(address)) return false;
    }
    const number = toNumber(toSocketAddress(address, "address", family));
    return this.#rules.some(({ first, last }) => first <= number && number <= last);
  }

  get rules() {
    return this.#rules.map((rule) => rule.text);
  }

  toJSON() {
    return this.rules;
  }

  /** @param {unknown} data What `toJSON` gave, or its text. */
  fromJSON(data) {
    const rules = typeof data === "string" ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== "string")) {
      throw invalidArgType("data", ["string", "string[]"], data);
    }
    for (const rule of rules) {
      const [, kind, family, first, second] = /^(\w+): (IPv[46]) ([^-/]+)[-/]?(.*)$/.exec(rule) ?? [];
      if (kind === "Address") this.addAddress(first, family);
      if (kind === "Range") this.addRange(first, second, family);
      if (kind === "Subnet") this.addSubnet(first, Number(second), family);
    }
  }
}

/** @param {unknown} list An option of a socket or a server. */
function validateBlockList(list) {
  if (!BlockList.isBlockList(list)) throw invalidArgType("options.blockList", "net.BlockList", list);
  return /** @type {BlockList} */ (list);
}

module.exports = { BlockList, SocketAddress, validateBlockList };
