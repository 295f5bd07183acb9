// Sockets and servers that travel over a channel, as descriptors.

const { codedError, isFailure } = require("node/errors");
const { Server, Socket } = require("node/net");
const { Handle } = require("node/net/handle");

class Passing {
  /** @type {Map<number, any>} The server of each socket that was given away. It counts the socket until that closes. */
  #servers = new Map();
  #lastKey = 0;
  #send;

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {any} passed */
  typeOf(passed) {
    if (passed instanceof Handle) return "net.Native";
    if (passed instanceof Server) return "net.Server";
    if (passed instanceof Socket && !("encrypted" in passed)) return "net.Socket";
    throw codedError(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
  }

  /**
   * Gives the key under which the other side tells of the socket's end, if a server waits for that.
   * @param {any} passed
   * @param {boolean | undefined} keepOpen
   */
  giveAway(passed, keepOpen) {
    if (keepOpen || !(passed instanceof Socket)) return undefined;
    const server = passed._server;
    passed._handOver();
    if (!server) return undefined;
    this.#servers.set(++this.#lastKey, server);
    return this.#lastKey;
  }

  /** @param {number} key */
  noteClosed(key) {
    this.#servers.get(key)?._onConnectionClosed();
    this.#servers.delete(key);
  }

  noteAllClosed() {
    for (const key of this.#servers.keys()) this.noteClosed(key);
  }

  /** @param {number} fd @param {{ type: string, key?: number }} description */
  adopt(fd, { type, key }) {
    const handle = Handle.open(fd, type === "net.Socket" ? "stream" : "listener");
    if (isFailure(handle)) return undefined;
    if (type === "net.Native") return handle;
    if (type === "net.Server") {
      const server = new Server();
      server._serveWith(handle);
      return server;
    }
    const socket = new Socket({ handle });
    if (key !== undefined) socket.once("close", () => this.#send({ cmd: "NODE_SOCKET_CLOSED", key }));
    return socket;
  }
}

exports.Passing = Passing;
