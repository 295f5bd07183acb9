// https://nodejs.org/api/https.html#class-httpsserver

const { httpServerClass } = require("node/http/server");
const { Server: TlsServer } = require("node/tls/server");
const { validateObject } = require("node/validators");

class Server extends httpServerClass(TlsServer, "secureConnection") {
  /** @param {any} [options] @param {any} [onRequest] */
  constructor(options, onRequest) {
    if (typeof options === "function") [options, onRequest] = [{}, options];
    validateObject((options ??= {}), "options");
    const hasProtocols = options.ALPNProtocols || options.ALPNCallback;
    super(hasProtocols ? options : { ...options, ALPNProtocols: ["http/1.1"] }, onRequest);
    // Unlike `http`, Node's `https` does not keep a connection half open.
    this.allowHalfOpen = Boolean(options.allowHalfOpen);
    this.on("tlsClientError", (/** @type {Error} */ error, /** @type {any} */ socket) => {
      if (!this.emit("clientError", error, socket)) socket.destroy();
    });
  }
}

exports.Server = Server;
