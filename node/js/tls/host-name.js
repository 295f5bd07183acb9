// Whether a certificate is for the host that was asked for.
// https://nodejs.org/api/tls.html#tlscheckserveridentityhostname-cert

const { codedError } = require("node/errors");
const { isIP, isIPv6, shortenIPv6 } = require("node/net/ip");

/** @param {string} name Only ASCII has a case here. */
const labelsOf = (name) =>
  name
    .replace(/\.$/, "")
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .split(".");

/**
 * A wildcard may stand once, in the first label, and only above a domain of two labels or more.
 * @param {string} host
 * @param {string} pattern
 */
function matches(host, pattern) {
  const [[first, ...domain], [wanted, ...wantedDomain]] = [labelsOf(host), labelsOf(pattern)];
  if (/[^!-\x7f]/.test(pattern) || [wanted, ...wantedDomain].includes("")) return false;
  if (domain.length !== wantedDomain.length || domain.join(".") !== wantedDomain.join(".")) return false;
  const parts = wanted.split("*");
  if (parts.length === 1 || wanted.includes("xn--")) return first === wanted;
  if (parts.length > 2 || domain.length < 2) return false;
  return first.length >= wanted.length - 1 && first.startsWith(parts[0]) && first.endsWith(parts[1]);
}

/** @param {string} list @param {string} kind */
function namesIn(list, kind) {
  const items = [...list.matchAll(/(?:^|, )([^:,]+):("(?:[^"\\]|\\.)*"|[^,]*)/g)].filter(
    (item) => item[1] === kind,
  );
  return items.map(([, , text]) => (text.startsWith('"') ? String(JSON.parse(text)) : text));
}

/** @param {string} address */
const toCanonical = (address) => (isIPv6(address) ? shortenIPv6(address) : address);

/** @param {string} host @param {any} certificate @returns {string | undefined} */
function mismatchOf(host, { subject, subjectaltname = "" }) {
  if (isIP(host)) {
    const addresses = namesIn(subjectaltname, "IP Address").map(toCanonical);
    return addresses.includes(toCanonical(host))
      ? undefined
      : `IP: ${host} is not in the cert's list: ${addresses.join(", ")}`;
  }
  const names = namesIn(subjectaltname, "DNS");
  if (names.length === 0 && !subject?.CN) return "Cert does not contain a DNS name";
  if ((names.length > 0 ? names : [subject.CN].flat()).some((pattern) => matches(host, pattern)))
    return undefined;
  return names.length > 0
    ? `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`
    : `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

/** @param {unknown} hostname @param {any} cert */
function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`.replace(/\.$/, "");
  const reason = mismatchOf(host, cert);
  if (reason === undefined) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return codedError(Error, "ERR_TLS_CERT_ALTNAME_INVALID", message, { reason, host, cert });
}

exports.checkServerIdentity = checkServerIdentity;
