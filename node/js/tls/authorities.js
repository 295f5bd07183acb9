// The certificates that are trusted when a script names none. Node bundles Mozilla's; here they are the system's.
// https://nodejs.org/api/tls.html#tlsgetcacertificatestype

const { codedError, invalidArgType, invalidArgValue } = require("node/errors");
const native = require("node/native");
const { asBuffer } = require("node/stream/side");
const { Certificate } = require("node/tls/certificate");
const { validateArray, validateString } = require("node/validators");

function readExtra() {
  const path = native.launch().env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? Certificate.allIn(require("node/fs").readFileSync(path, "utf8")) : [];
  } catch (error) {
    const { code, message } = /** @type {any} */ (error);
    const reason = code === "ENOENT" ? "No such file or directory" : message;
    native.writeOutput(2, `Warning: Ignoring extra certs from \`${path}\`, load failed: ${reason}\n`);
    return [];
  }
}

const extra = readExtra();
/** @type {Certificate[] | undefined} */
let system;
/** @type {Certificate[] | undefined} */
let chosen;
/** @type {WeakMap<Certificate[], readonly string[]>} */
const texts = new WeakMap();

const systemAuthorities = () =>
  (system ??= native.systemCertificates().flatMap((der) => Certificate.read(der) ?? []));
const defaultAuthorities = () =>
  (chosen ??= extra.length > 0 ? [...systemAuthorities(), ...extra] : systemAuthorities());

function getCACertificates(type = "default") {
  validateString(type, "type");
  /** @type {Record<string, (() => Certificate[]) | null>} */
  const lists = {
    __proto__: null,
    default: defaultAuthorities,
    bundled: systemAuthorities,
    system: systemAuthorities,
    extra: () => extra,
  };
  const list = lists[type]?.();
  if (!list) throw invalidArgValue("type", type);
  if (!texts.has(list)) texts.set(list, Object.freeze(list.map((it) => it.toPem().trimEnd())));
  return texts.get(list);
}

/** @param {any[]} certificates */
function setDefaultCACertificates(certificates) {
  validateArray(certificates, "certs");
  const read = certificates.flatMap((each, index) => {
    if (typeof each !== "string" && !ArrayBuffer.isView(each))
      throw invalidArgType(`certs[${index}]`, ["string", "ArrayBufferView"], each);
    return Certificate.allIn(typeof each === "string" ? each : asBuffer(each).toString());
  });
  if (read.length === 0 && certificates.length > 0) {
    throw codedError(
      Error,
      "ERR_CRYPTO_OPERATION_FAILED",
      "No valid certificates found in the provided array",
    );
  }
  chosen = [...new Map(read.map((certificate) => [certificate.toPem(), certificate])).values()];
}

module.exports = { defaultAuthorities, getCACertificates, setDefaultCACertificates };
