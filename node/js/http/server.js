// https://nodejs.org/api/http.html#class-httpserver

const { outOfRange } = require("node/errors");
const { captureRejectionSymbol } = require("node/events/emitter");
const { Connection } = require("node/http/connection");
const { IncomingMessage } = require("node/http/incoming");
const { ServerResponse } = require("node/http/response");
const { Server: TcpServer } = require("node/net/server");
const timers = require("node/timers");
const { validateBoolean, validateFunction, validateInteger, validateObject } = require("node/validators");

/** @param {any} options @param {string} name @param {number} fallback @returns {number} */
function countOption(options, name, fallback) {
  if (options[name] !== undefined) validateInteger(options[name], name, 0);
  return options[name] ?? fallback;
}

const SWITCHES = [
  "insecureHTTPParser",
  "joinDuplicateHeaders",
  "optimizeEmptyRequests",
  "rejectNonStandardBodyWrites",
  "requireHostHeader",
];

/**
 * `http` and `https` have the same server, over TCP and over TLS.
 * @param {any} Base
 * @param {string} connectionEvent
 * @returns {any}
 */
const httpServerClass = (Base, connectionEvent) =>
  class Server extends Base {
    /** @type {number | null} */
    maxHeadersCount = null;
    timeout = 0;
    maxRequestsPerSocket = 0;
    httpAllowHalfOpen = false;
    /** @type {Set<Connection>} */
    #connections = new Set();
    /**
     * Looks for requests that take too long to arrive. It runs only while there are connections.
     * @type {any}
     */
    #patrol;

    /** @param {any} [options] @param {any} [onRequest] */
    constructor(options, onRequest) {
      if (typeof options === "function") [options, onRequest] = [{}, options];
      validateObject((options ??= {}), "options");
      super({ ...options, allowHalfOpen: true, noDelay: options.noDelay ?? true });
      this._IncomingMessage = options.IncomingMessage ?? IncomingMessage;
      this._ServerResponse = options.ServerResponse ?? ServerResponse;
      for (const name of SWITCHES) {
        if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
        this[name] = options[name];
      }
      this.requireHostHeader ??= true;
      this.uniqueHeaders = options.uniqueHeaders;
      if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, "maxHeaderSize", 0);
      this.maxHeaderSize = options.maxHeaderSize;
      this.shouldUpgradeCallback = options.shouldUpgradeCallback ?? (() => this.listenerCount("upgrade") > 0);
      validateFunction(this.shouldUpgradeCallback, "options.shouldUpgradeCallback");
      this.requestTimeout = countOption(options, "requestTimeout", 300_000);
      this.headersTimeout = countOption(options, "headersTimeout", Math.min(60_000, this.requestTimeout));
      if (this.requestTimeout > 0 && this.headersTimeout > this.requestTimeout) {
        throw outOfRange("headersTimeout", "<= requestTimeout", this.headersTimeout);
      }
      this.keepAliveTimeout = countOption(options, "keepAliveTimeout", 5000);
      this.keepAliveTimeoutBuffer = countOption(options, "keepAliveTimeoutBuffer", 1000);
      this.connectionsCheckingInterval = countOption(options, "connectionsCheckingInterval", 30_000);
      if (onRequest) this.on("request", onRequest);
      this.on(connectionEvent, (/** @type {unknown} */ socket) => this.#serve(socket));
    }

    /** @param {unknown} socket */
    #serve(socket) {
      const connections = this.#connections;
      const connection = new Connection(this, socket, () => {
        connections.delete(connection);
        if (connections.size === 0) timers.clearInterval(this.#patrol);
      });
      if (connections.add(connection).size > 1) return;
      const check = () => connections.forEach((each) => each.failIfTooSlow());
      this.#patrol = timers.setInterval(check, this.connectionsCheckingInterval).unref();
    }

    /** An async listener has failed. @param {unknown} error @param {string} event @param {any[]} args */
    [captureRejectionSymbol](error, event, ...args) {
      if (event !== "request") {
        return Base.prototype[captureRejectionSymbol]
          ? super[captureRejectionSymbol](error, event, ...args)
          : this.emit("error", error);
      }
      const [, response] = args;
      if (response.headersSent || response.writableEnded) return void response.destroy();
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      Object.assign(response, { statusCode: 500 }).end("Internal Server Error");
    }

    /** @param {unknown} [callback] */
    close(callback) {
      this.closeIdleConnections();
      return super.close(callback);
    }

    closeAllConnections() {
      for (const connection of this.#connections) connection.close();
    }

    closeIdleConnections() {
      for (const connection of this.#connections) connection.closeIfIdle();
    }

    /** @param {number} ms @param {() => void} [callback] */
    setTimeout(ms, callback) {
      this.timeout = ms;
      if (callback) this.on("timeout", callback);
      return this;
    }
  };

module.exports = { Server: httpServerClass(TcpServer, "connection"), httpServerClass };
