// rustls's errors, under the codes and words that Node has from OpenSSL. Programs test for those.

/** By the start of rustls's name for the error: OpenSSL's reason, and its number. */
const REASONS = Object.entries({
  "InvalidMessage(InvalidContentType": ["wrong version number", 267],
  "InvalidMessage(UnknownProtocolVersion": ["wrong version number", 267],
  "InvalidMessage(MessageTooLarge": ["packet length too long", 198],
  "PeerIncompatible(NoCipherSuitesInCommon": ["no shared cipher", 193],
  "PeerIncompatible(NoKxGroupsInCommon": ["no suitable key share", 101],
  "PeerIncompatible(NoSignatureSchemesInCommon": ["no shared signature algorithms", 376],
  PeerIncompatible: ["unsupported protocol", 258],
  'General("no server certificate': ["no shared cipher", 193],
  'General("no usable cipher suites': ["no protocols available", 191],
  Inappropriate: ["unexpected message", 244],
  DecryptError: ["decryption failed or bad record mac", 281],
  NoApplicationProtocol: ["no application protocol", 235],
  NoCertificatesPresented: ["peer did not return a certificate", 199],
});

/** OpenSSL names an alert after the version that brought it. The others came with TLS 1.0. */
const OLDEST_ALERTS =
  /^(UnexpectedMessage|BadRecordMac|HandshakeFailure|BadCertificate|IllegalParameter|Certificate(Rev|Exp|Unk))/;

/**
 * @param {string} reason
 * @param {number} [number]
 */
function sslError(reason, number) {
  const id = number === undefined ? "" : (0x0a000000 + number).toString(16).toUpperCase().padStart(8, "0");
  const code = `ERR_SSL_${reason.toUpperCase().replaceAll(" ", "_")}`;
  return Object.assign(new Error(`error:${id}:SSL routines::${reason}`), {
    library: "SSL routines",
    reason,
    code,
  });
}

/** @param {string} fault @param {string} text */
function errorOfFault(fault, text) {
  const alert = /^AlertReceived\((\w+)/.exec(fault)?.[1];
  if (alert) {
    const version = OLDEST_ALERTS.test(alert)
      ? "ssl/tls"
      : alert === "CertificateRequired"
        ? "tlsv13"
        : "tlsv1";
    return sslError(`${version} alert ${alert.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase()}`);
  }
  const [reason, number] = REASONS.find(([start]) => fault.startsWith(start))?.[1] ?? [];
  if (reason !== undefined) return sslError(String(reason), Number(number));
  return Object.assign(sslError(text), { code: "EPROTO" });
}

/** @param {string} message */
const connectionReset = (message) => Object.assign(new Error(message), { code: "ECONNRESET" });

/** @param {string} code @param {string} message One from outside OpenSSL's TLS library. */
const opensslError = (code, message) => Object.assign(new Error(`error:${message}`), { code });

const noStartLine = () => opensslError("ERR_OSSL_PEM_NO_START_LINE", "0480006C:PEM routines::no start line");

module.exports = { connectionReset, errorOfFault, noStartLine, opensslError, sslError };
