// A client: it connects, and then decides whether the server is who it should be.
// https://nodejs.org/api/tls.html#tlsconnectoptions-callback

const { toOptionsAndCallback } = require("node/net/arguments");
const { isIP } = require("node/net/ip");
const { process } = require("node/process/object");
const { connectionReset } = require("node/tls/errors");
const { validateFunction, validateNumber } = require("node/validators");

let hasWarned = false;

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") return true;
  if (!hasWarned) {
    process.emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS " +
        "requests insecure by disabling certificate verification.",
    );
  }
  hasWarned = true;
  return false;
}

/** @param {any} socket @param {any} options */
function checkServer(socket, options) {
  const host = options.servername || options.host || options.socket?._host || "localhost";
  const error =
    socket.ssl.verifyError() ?? options.checkServerIdentity(host, socket.getPeerCertificate(true));
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code || error.message;
  if (error && options.rejectUnauthorized !== false) return socket.destroy(error);
  socket.secureConnecting = false;
  socket.emit("secureConnect");
}

/** @param {any[]} args */
function connect(...args) {
  const tls = require("node/tls");
  const [target, callback] = toOptionsAndCallback(args);
  const options = {
    rejectUnauthorized: rejectsByDefault(),
    ciphers: tls.DEFAULT_CIPHERS,
    checkServerIdentity: tls.checkServerIdentity,
    ...target,
    ...args.slice(1, 3).find((each) => typeof each === "object" && each !== null),
    isServer: false,
  };
  const { host, port, path, localAddress, servername } = options;
  validateFunction(options.checkServerIdentity, "options.checkServerIdentity");
  if (options.minDHSize !== undefined) validateNumber(options.minDHSize, "options.minDHSize", 1);
  if (servername && isIP(servername)) {
    const message =
      "Setting the TLS ServerName to an IP address is not permitted by RFC 6066. This will be ignored in a future version.";
    process.emitWarning(message, "DeprecationWarning", "DEP0123");
  }
  const secureContext = options.secureContext || tls.createSecureContext(options);
  const socket = new tls.TLSSocket(options.socket, { ...options, secureContext });
  socket._releaseControl();
  if (servername) socket.setServername(servername);
  if (callback) socket.once("secureConnect", callback);

  const onEarlyEnd = () => {
    const error = connectionReset(
      "Client network socket disconnected before secure TLS connection was established",
    );
    socket.destroy(Object.assign(error, { path, host, port, localAddress }));
  };
  socket.prependListener("end", onEarlyEnd);
  socket.once("secure", () => checkServer(socket.off("end", onEarlyEnd), options));
  if (options.socket) socket._start();
  if (!options.socket && options.timeout) socket.setTimeout(options.timeout);
  if (!options.socket && !socket.destroyed) socket.connect(options);
  return socket;
}

exports.connect = connect;
