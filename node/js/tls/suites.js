// The versions, cipher suites and groups that rustls has, under OpenSSL's names.

const { sslError } = require("node/tls/errors");

/**
 * @typedef {object} Suite
 * @property {number} id
 * @property {string} name
 * @property {string} standardName
 * @property {"TLSv1.2" | "TLSv1.3"} version
 * @property {string[]} aliases The words of a cipher list that select it.
 */

const VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
/** @param {number} id */
const versionNamed = (id) => VERSIONS[id - 0x301];

/** @type {(id: number, cipher: string) => Suite} */
const ofTls13 = (id, cipher) => ({
  id,
  name: `TLS_${cipher}`,
  standardName: `TLS_${cipher}`,
  version: "TLSv1.3",
  aliases: [],
});

/** @type {(id: number, key: string, cipher: string) => Suite} */
function ofTls12(id, key, cipher) {
  const short = cipher.startsWith("AES")
    ? cipher.replace("AES_", "AES").replaceAll("_", "-")
    : "CHACHA20-POLY1305";
  const name = `ECDHE-${key}-${short}`;
  const ofCipher = cipher.startsWith("AES") ? ["AES", "AESGCM", short.split("-")[0]] : ["CHACHA20"];
  const common = "ALL DEFAULT HIGH TLSv1.2 ECDH ECDHE EECDH kECDHE kEECDH".split(" ");
  const aliases = [name, `a${key}`, ...(key === "ECDSA" ? [key] : []), ...ofCipher, ...common];
  return { id, name, standardName: `TLS_ECDHE_${key}_WITH_${cipher}`, version: "TLSv1.2", aliases };
}

const SUITES = [
  ofTls13(0x1302, "AES_256_GCM_SHA384"),
  ofTls13(0x1303, "CHACHA20_POLY1305_SHA256"),
  ofTls13(0x1301, "AES_128_GCM_SHA256"),
  ofTls12(0xc02f, "RSA", "AES_128_GCM_SHA256"),
  ofTls12(0xc02b, "ECDSA", "AES_128_GCM_SHA256"),
  ofTls12(0xc030, "RSA", "AES_256_GCM_SHA384"),
  ofTls12(0xc02c, "ECDSA", "AES_256_GCM_SHA384"),
  ofTls12(0xcca8, "RSA", "CHACHA20_POLY1305_SHA256"),
  ofTls12(0xcca9, "ECDSA", "CHACHA20_POLY1305_SHA256"),
];

/** What OpenSSL's other names are made of. A list of them is valid, though it selects nothing here. */
const OPENSSL_WORD =
  /^([kae]?(EC)?(DHE?|DSA|RSA|DSS|PSK|SRP|NULL)|AE?C?DH|EDH|3?DES|CBC3?|CCM8?|GCM|AES\d*|ARIA\d*|CAMELLIA\d*|CHACHA20|POLY1305|SHA\d*|MD5|RC4|HIGH|MEDIUM|LOW)$/;

/** The first name is the one that Node reports. */
const GROUPS = [
  { id: 29, names: ["X25519", "x25519"], size: 253 },
  { id: 23, names: ["prime256v1", "P-256", "secp256r1"], size: 256 },
  { id: 24, names: ["secp384r1", "P-384"], size: 384 },
];

/**
 * https://docs.openssl.org/master/man1/openssl-ciphers/#cipher-list-format
 * @param {string[]} entries
 */
function selectTls12(entries) {
  /** @type {Suite[]} */
  let chosen = [];
  const banned = new Set();
  let isValid = false;
  for (const entry of entries) {
    const [, sign, words] = /^([!+-]?)([^@]*)/.exec(entry) ?? [];
    const named = SUITES.filter((suite) => words.split("+").every((word) => suite.aliases.includes(word)));
    const [others, present] = [
      chosen.filter((it) => !named.includes(it)),
      chosen.filter((it) => named.includes(it)),
    ];
    if (sign === "!") named.forEach((suite) => banned.add(suite));
    if (sign) chosen = sign === "+" ? [...others, ...present] : others;
    else chosen = [...new Set([...chosen, ...named.filter((suite) => !banned.has(suite))])];
    isValid ||= !sign && (named.length > 0 || words.split(/[-+]/).every((word) => OPENSSL_WORD.test(word)));
  }
  if (entries.length > 0 && !isValid) throw sslError("no cipher match");
  return chosen;
}

/** @param {string} list A list that names no suite of TLS 1.3 allows them all. */
function selectSuites(list) {
  const entries = list.split(/[:, ]/).filter(Boolean);
  const names = entries.filter((entry) => entry.startsWith("TLS_"));
  const ofNewest = SUITES.filter((suite) => suite.version === "TLSv1.3");
  const newest =
    names.length === 0 ? ofNewest : names.flatMap((name) => ofNewest.filter((it) => it.name === name));
  if (newest.length === 0 && !names.some((name) => name.includes("_CCM_"))) throw sslError("no cipher match");
  return [...newest, ...selectTls12(entries.filter((entry) => !/^!?TLS_/.test(entry)))];
}

/** @param {string} list */
function selectGroups(list) {
  const chosen =
    list === "auto"
      ? GROUPS
      : list.split(":").flatMap((name) => GROUPS.filter((it) => it.names.includes(name)));
  if (chosen.length > 0) return chosen.map((group) => group.id);
  throw require("node/errors").codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to set ECDH curve");
}

module.exports = { GROUPS, SUITES, VERSIONS, selectGroups, selectSuites, versionNamed };
