// Whether a peer's certificate is trusted. The path to an authority is found here, so that each failure has the code
// that OpenSSL gives it. webpki then has the last word on every path that it can read.

const native = require("node/native");

/** @typedef {import("node/tls/certificate").Certificate} Certificate */
/** @typedef {{ authorities: Certificate[], revocationLists: Uint8Array[], allowsPartialChain: boolean }} Trust */

const LONGEST_PATH = 10;
const [FOR_SERVERS, FOR_CLIENTS] = ["1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2"];
const NAME_CONSTRAINTS = "2.5.29.30";
/** Key usage, alternative names, basic constraints and extended key usage. */
const UNDERSTOOD = ["2.5.29.15", "2.5.29.17", "2.5.29.19", "2.5.29.37"];

const REASONS = {
  CERT_HAS_EXPIRED: "certificate has expired",
  CERT_NOT_YET_VALID: "certificate is not yet valid",
  CERT_REJECTED: "certificate rejected",
  CERT_REVOKED: "certificate revoked",
  DEPTH_ZERO_SELF_SIGNED_CERT: "self-signed certificate",
  INVALID_CA: "invalid CA certificate",
  INVALID_PURPOSE: "unsuitable certificate purpose",
  PATH_LENGTH_EXCEEDED: "path length constraint exceeded",
  SELF_SIGNED_CERT_IN_CHAIN: "self-signed certificate in certificate chain",
  UNABLE_TO_GET_CRL: "unable to get certificate CRL",
  UNABLE_TO_GET_ISSUER_CERT: "unable to get issuer certificate",
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: "unable to get local issuer certificate",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: "unable to verify the first certificate",
};
/** @typedef {keyof typeof REASONS | undefined} Fault */

/** @param {Certificate} certificate @param {Certificate[]} list */
const isAmong = (certificate, list) =>
  list.some((other) => other.subjectKey === certificate.subjectKey && other.der.equals(certificate.der));

/**
 * From the first certificate to its issuers, as far as they are known. Each is signed by the next.
 * @param {Certificate[]} presented
 * @param {Certificate[]} authorities They are preferred to what the peer has sent.
 */
function findPath([leaf, ...others], authorities) {
  const path = [leaf];
  for (let last = leaf; path.length < LONGEST_PATH && !(last.isSelfIssued && isAmong(last, authorities));) {
    const issuer = [...authorities, ...others].find((each) => !isAmong(each, path) && last.isSignedBy(each));
    if (!issuer) break;
    path.push((last = issuer));
  }
  return path;
}

/** @param {Certificate[]} path @param {Trust} trust @returns {Fault} */
function faultOfEnd(path, { authorities, allowsPartialChain }) {
  const last = path[path.length - 1];
  if (isAmong(last, authorities))
    return last.isSelfIssued || allowsPartialChain ? undefined : "UNABLE_TO_GET_ISSUER_CERT";
  if (last.isSelfIssued)
    return path.length === 1 ? "DEPTH_ZERO_SELF_SIGNED_CERT" : "SELF_SIGNED_CERT_IN_CHAIN";
  return path.length === 1 ? "UNABLE_TO_VERIFY_LEAF_SIGNATURE" : "UNABLE_TO_GET_ISSUER_CERT_LOCALLY";
}

/** @param {Certificate[]} path @param {string} purpose @returns {Fault} */
function faultOfFields(path, purpose) {
  const now = native.calendarTime();
  for (const [index, { fields }] of path.entries()) {
    // A root of version 1 has no way to say that it is an authority.
    const isAuthority =
      fields.isAuthority ?? (fields.version === 1 && index === path.length - 1 && path[index].isSelfIssued);
    if (index > 0 && (!isAuthority || fields.maySignCertificates === false)) return "INVALID_CA";
    if (index - 1 > (fields.pathLength ?? Infinity)) return "PATH_LENGTH_EXCEEDED";
    if (fields.purposes?.includes(purpose) === false) return "INVALID_PURPOSE";
    if (now < fields.notBefore) return "CERT_NOT_YET_VALID";
    if (now > fields.notAfter) return "CERT_HAS_EXPIRED";
  }
  return undefined;
}

/** @param {Certificate[]} path @param {Uint8Array[]} lists @returns {Fault} */
function faultOfRevocation(path, lists) {
  if (lists.length === 0) return undefined;
  for (const [index, { der }] of path.entries()) {
    const verdicts = lists.map((list) => native.isRevoked(list, der, (path[index + 1] ?? path[index]).der));
    if (verdicts.includes(true)) return "CERT_REVOKED";
    if (!verdicts.includes(false)) return "UNABLE_TO_GET_CRL";
  }
  return undefined;
}

/** @param {Certificate[]} path @param {boolean} isOfAServer @returns {Fault} */
function faultOfConstraints(path, isOfAServer) {
  const extensions = path.flatMap(({ fields }) => fields.extensions);
  const isConstrained = extensions.some(([oid]) => oid === NAME_CONSTRAINTS);
  const { altNames, isAuthority } = path[0].fields;
  // webpki applies a constraint to alternative names only, and without one of DNS the common name would count.
  if (isConstrained && isOfAServer && !altNames?.some(([kind]) => kind === "DNS")) return "CERT_REJECTED";
  if (path.length > 1 && !isAuthority && path.slice(0, -1).every(({ fields }) => fields.version === 3)) {
    return native.faultOfPath(
      path.map(({ der }) => der),
      isOfAServer,
    )
      ? "CERT_REJECTED"
      : undefined;
  }
  const isUnknown = extensions.some(([oid, isCritical]) => isCritical && !UNDERSTOOD.includes(oid));
  return isConstrained || isUnknown ? "CERT_REJECTED" : undefined;
}

/**
 * Null if it is trusted.
 * @param {Certificate[]} presented
 * @param {Trust} trust
 * @param {boolean} isOfAServer
 */
function verifyChain(presented, trust, isOfAServer) {
  /** @type {Fault} */
  let code = "UNABLE_TO_GET_ISSUER_CERT";
  if (presented.length > 0) {
    const path = findPath(presented, trust.authorities);
    if (trust.allowsPartialChain)
      path.length = path.findIndex((it) => isAmong(it, trust.authorities)) + 1 || path.length;
    code =
      faultOfEnd(path, trust) ??
      faultOfFields(path, isOfAServer ? FOR_SERVERS : FOR_CLIENTS) ??
      faultOfRevocation(path, trust.revocationLists) ??
      faultOfConstraints(path, isOfAServer);
  }
  return code ? Object.assign(new Error(REASONS[code]), { code }) : null;
}

module.exports = { findPath, verifyChain };
