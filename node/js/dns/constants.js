// https://nodejs.org/api/dns.html#error-codes

const CODES = `ADDRGETNETWORKPARAMS BADFAMILY BADFLAGS BADHINTS BADNAME BADQUERY BADRESP BADSTR CANCELLED
  CONNREFUSED DESTRUCTION FILE FORMERR LOADIPHLPAPI NODATA NOMEM NONAME NOTFOUND NOTIMP NOTINITIALIZED REFUSED
  SERVFAIL TIMEOUT`;

/** The flags of `getaddrinfo`, as Linux numbers them. */
exports.hints = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };

exports.errorCodes = {
  EOF: "EOF",
  ...Object.fromEntries(CODES.split(/\s+/).map((name) => [name, `E${name}`])),
};
