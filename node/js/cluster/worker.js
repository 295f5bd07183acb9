// What a worker is on both sides of its channel. https://nodejs.org/api/cluster.html#class-worker

const EventEmitter = require("node/events");

class Worker extends EventEmitter {
  state = "none";
  /** @type {boolean | undefined} */
  exitedAfterDisconnect;

  /** @param {{ id?: number, process?: any }} [options] */
  constructor({ id = 0, process } = {}) {
    super();
    this.id = id;
    this.process = process;
    for (const event of ["error", "message"]) {
      process?.on(event, (/** @type {unknown[]} */ ...args) => this.emit(event, ...args));
    }
  }

  /** @param {unknown[]} args */
  send(...args) {
    return this.process.send(...args);
  }

  /**
   * To the other side's `cluster`. It may have gone.
   * @param {object} message
   * @param {unknown} [handle]
   */
  _tell(message, handle) {
    this.process.send({ cmd: "NODE_CLUSTER", ...message }, handle, () => {});
  }

  /** @param {Record<string, (message: any, handle: any) => unknown>} actions */
  _obey(actions) {
    this.process.on("internalMessage", (/** @type {any} */ message, /** @type {unknown} */ handle) => {
      if (message.cmd === "NODE_CLUSTER") actions[message.act]?.(message, handle);
    });
  }

  isConnected() {
    return this.process.connected;
  }

  isDead() {
    return this.process.exitCode != null || this.process.signalCode != null;
  }
}

exports.Worker = Worker;
