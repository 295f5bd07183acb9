// The core module `net`, for TCP.

const { markAbsent } = require("node/absent");
const { defaults } = require("node/net/connecting");
const { Server } = require("node/net/server");
const { Socket, connect } = require("node/net/socket");
const { callable } = require("node/stream/callable");
const { validateBoolean } = require("node/validators");

const net = {
  ...require("node/net/ip"),
  Server: callable(Server),
  Socket: callable(Socket),
  connect,
  createConnection: connect,
  /** @param {unknown} [options] @param {unknown} [onConnection] */
  createServer: (options, onConnection) => new Server(options, onConnection),
  getDefaultAutoSelectFamily: () => defaults.autoSelectFamily,
  /** @param {boolean} value */
  setDefaultAutoSelectFamily(value) {
    validateBoolean(value, "value");
    defaults.autoSelectFamily = value;
  },
};
Object.assign(net, { Stream: net.Socket });
markAbsent(net, "net", [
  "BlockList",
  "SocketAddress",
  "getDefaultAutoSelectFamilyAttemptTimeout",
  "setDefaultAutoSelectFamilyAttemptTimeout",
]);

module.exports = net;
