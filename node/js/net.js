// The core module `net`, for TCP and Unix sockets.

const { defaults, toAttemptTimeout } = require("node/net/connecting");
const { Server } = require("node/net/server");
const { Socket, connect } = require("node/net/socket");
const { callable } = require("node/stream/callable");
const { validateBoolean } = require("node/validators");
const { defineLazy } = require("runtime/webidl");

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
  getDefaultAutoSelectFamilyAttemptTimeout: () => defaults.attemptTimeout,
  /** @param {number} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    defaults.attemptTimeout = toAttemptTimeout(value, "value");
  },
};
Object.assign(net, { Stream: net.Socket });
defineLazy(net, "BlockList", () => require("node/net/block-list").BlockList, true);
defineLazy(net, "SocketAddress", () => require("node/net/block-list").SocketAddress, true);

module.exports = net;
