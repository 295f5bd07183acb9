// A worker process: its servers get their listening sockets from the primary.

const { Worker } = require("node/cluster/worker");
const { process } = require("node/process/object");

/** @typedef {import("node/net/server").Server} Server */

/** @type {Map<string, Server>} Workers that use the same key share one socket. */
const servers = new Map();
/** @type {Map<number, (outcome: any) => void>} */
const awaited = new Map();
let lastRequest = 0;

class OwnWorker extends Worker {
  /** Closes its servers first. */
  disconnect() {
    if (this.state === "disconnecting") return this;
    Object.assign(this, { state: "disconnecting", exitedAfterDisconnect: true });
    this._tell({ act: "leaving" });
    let left = servers.size + 1;
    const onClosed = () => --left === 0 && process.connected && process.disconnect();
    for (const server of servers.values()) server.close(onClosed);
    onClosed();
    return this;
  }

  kill() {
    this.exitedAfterDisconnect = true;
    if (!process.connected) process.exit(0);
    this._tell({ act: "leaving" });
    process.once("disconnect", () => process.exit(0)).disconnect();
  }

  destroy() {
    this.kill();
  }
}

/** @type {(worker: Worker, server: Server, place: import("node/net/server").Place, done: (outcome: any) => void) => void} */
function askForListener(worker, server, place, done) {
  const keyOf = (/** @type {number} */ index) => `${place.address}:${place.port}:${index}`;
  let index = 0;
  while (servers.has(keyOf(index))) index++;
  const key = keyOf(index);
  servers.set(key, server);
  awaited.set(++lastRequest, (outcome) => {
    const release = () => servers.delete(key) && worker._tell({ act: "close", key });
    done(outcome);
    if (!server.listening) return release();
    server.once("close", release);
    const { address = null, port = -1 } = { ...place, port: /** @type {any} */ (server.address())?.port };
    worker.state = "listening";
    worker._tell({
      act: "listening",
      address: { addressType: port < 0 ? -1 : address?.includes(":") ? 6 : 4, address, port },
    });
  });
  worker._tell({ act: "share", key, place, seq: lastRequest });
}

/** @param {any} cluster @param {number} id */
function becomeWorker(cluster, id) {
  delete process.env.NODE_UNIQUE_ID;
  const worker = (cluster.worker = Object.assign(new OwnWorker({ id, process }), { state: "online" }));
  require("node/net/server").cluster.share = (...args) => askForListener(worker, ...args);
  process.once("disconnect", () => {
    worker.emit("disconnect");
    // The primary has gone.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  worker._obey({
    disconnect: () => worker.disconnect(),
    shared({ seq, error }, handle) {
      awaited.get(seq)?.(handle ?? Object.assign(new Error(error.message), error));
      awaited.delete(seq);
    },
  });
  worker._tell({ act: "online" });
}

exports.becomeWorker = becomeWorker;
