// The primary process: it starts workers, and holds the listening sockets that they share.

const { Worker } = require("node/cluster/worker");
const native = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { process } = require("node/process/object");

/** @typedef {import("node/net/server").Place} Place */

/** @type {Map<string, { handle: import("node/net/handle").Handle, place: Place, users: Set<Worker> }>} */
const listeners = new Map();

/** @param {Worker} worker @param {{ key: string, place: Place, seq: number }} request */
function share(worker, { key, place, seq }) {
  if (!listeners.has(key)) {
    const handle = require("node/net/server").bind(place, () => {});
    if (handle instanceof Error)
      return worker._tell({ act: "shared", seq, error: { ...handle, message: handle.message } });
    native.stopReading(Number(handle.id));
    listeners.set(key, { handle, place, users: new Set() });
  }
  listeners.get(key)?.users.add(worker);
  worker._tell({ act: "shared", seq }, listeners.get(key)?.handle);
}

/** @param {Worker} worker @param {Iterable<string>} keys */
function release(worker, keys) {
  for (const key of keys) {
    const shared = listeners.get(key);
    if (!shared?.users.delete(worker) || shared.users.size > 0) continue;
    if (shared.place.port === undefined) native.runNow("unlink", [String(shared.place.address)]);
    shared.handle.close();
    listeners.delete(key);
  }
}

class ChildWorker extends Worker {
  disconnect() {
    this.exitedAfterDisconnect = true;
    this._tell({ act: "disconnect" });
    return this;
  }

  kill(signal = "SIGTERM") {
    this.process.kill(signal);
  }

  destroy(signal = "SIGTERM") {
    this.kill(signal);
  }
}

/** @param {any} cluster @param {ChildWorker} worker */
function watch(cluster, worker) {
  /** @param {string} event @param {string} state @param {unknown[]} args */
  const announce = (event, state, ...args) => {
    worker.state = state;
    worker.emit(event, ...args);
    cluster.emit(event, worker, ...args);
  };
  /** @param {string} event @param {string} state @param {unknown[]} args */
  const announceEnd = (event, state, ...args) => {
    release(worker, listeners.keys());
    if (worker.isDead() && !worker.isConnected()) delete cluster.workers[worker.id];
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    announce(event, state, ...args);
  };
  worker.on("message", (/** @type {unknown[]} */ ...args) => cluster.emit("message", worker, ...args));
  worker.process.once("exit", (/** @type {unknown[]} */ ...args) => announceEnd("exit", "dead", ...args));
  worker.process.once("disconnect", () => announceEnd("disconnect", "disconnected"));
  worker._obey({
    online: () => announce("online", "online"),
    listening: ({ address }) => announce("listening", "listening", address),
    share: (request) => share(worker, request),
    close: ({ key }) => release(worker, [key]),
    leaving: () => (worker.exitedAfterDisconnect = true),
  });
}

/** @param {any} cluster */
function becomePrimary(cluster) {
  let lastId = 0;

  /** @param {object} [options] */
  function setupPrimary(options) {
    const [, exec, ...args] = process.argv;
    const settings = {
      args,
      exec,
      execArgv: process.execArgv,
      silent: false,
      ...cluster.settings,
      ...options,
    };
    cluster.settings = settings;
    nextTick(() => cluster.emit("setup", settings));
  }

  /** @param {object} [variables] */
  function fork(variables) {
    setupPrimary();
    const { exec, args, ...options } = cluster.settings;
    const env = { ...process.env, ...variables, NODE_UNIQUE_ID: ++lastId };
    const worker = new ChildWorker({
      id: lastId,
      process: require("node/child_process").fork(exec, args, { ...options, env }),
    });
    watch(cluster, worker);
    nextTick(() => cluster.emit("fork", worker));
    return (cluster.workers[worker.id] = worker);
  }

  /** @param {unknown} [callback] */
  function disconnect(callback) {
    const connected = Object.values(cluster.workers).filter((worker) => worker.isConnected());
    let left = connected.length + 1;
    const onGone = () => --left === 0 && typeof callback === "function" && callback();
    for (const worker of connected) worker.disconnect().once("disconnect", onGone);
    nextTick(onGone);
  }

  const state = { schedulingPolicy: cluster.SCHED_NONE, settings: {}, workers: {} };
  Object.assign(cluster, state, { disconnect, fork, setupMaster: setupPrimary, setupPrimary });
}

exports.becomePrimary = becomePrimary;
