// The channel between a parent and its fork. Each side's `send`, `disconnect` and `message` events come from here.
// https://nodejs.org/api/child_process.html#subprocesssendmessage-sendhandle-options-callback

const framings = require("node/child_process/framing");
const { codedError, invalidArgType, isFailure, missingArgs, networkError } = require("node/errors");
const native = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { validateObject } = require("node/validators");

/** @typedef {import("node/net/handle").Handle} Handle */
/** @typedef {(error: Error | null) => void} Callback */

/** `send` returns false once this much is waiting to be written. */
const HIGH_WATER_MARK = 128 * 1024;

/** @param {any} message */
const isInternal = (message) => typeof message?.cmd === "string" && /^NODE_./.test(message.cmd);

class Channel {
  #target;
  #handle;
  #framing;
  #onClose;
  #isOpen = true;
  #unwrittenBytes = 0;
  /** @type {(() => void)[] | undefined} What waits until the other side has taken a descriptor. */
  #held;
  /** @type {[message: unknown, passed: unknown][]} Those that came while no one listened. */
  #unheard = [];
  /** @type {import("node/child_process/passing").Passing | undefined} */
  #passing;

  /**
   * @param {any} target A ChildProcess, or in the child `process`.
   * @param {Handle} handle
   * @param {string | undefined} serialization
   * @param {() => void} onClose
   */
  constructor(target, handle, serialization, onClose) {
    this.#target = target;
    this.#handle = handle;
    this.#framing = serialization === "advanced" ? framings.advanced : framings.json;
    this.#onClose = onClose;
    const read = this.#framing.createReader();
    handle.read((data) => {
      if (data === null || isFailure(data)) return this.#close();
      for (const message of read(data)) this.#receive(message);
    });
    target.on("newListener", (/** @type {unknown} */ name) => {
      if (name === "message" && this.#unheard.length > 0) nextTick(() => this.#emitUnheard());
    });
  }

  get #sockets() {
    const { Passing } = require("node/child_process/passing");
    return (this.#passing ??= new Passing((message) => this.sendInternal(message)));
  }

  // ---- Receiving ----

  /** @param {any} message */
  #receive(message) {
    if (message?.cmd === "NODE_HANDLE_ACK") return this.#release();
    if (message?.cmd === "NODE_SOCKET_CLOSED") return this.#sockets.noteClosed(message.key);
    if (message?.cmd !== "NODE_HANDLE") return this.#emitSoon(message, undefined);
    this.#write({ cmd: "NODE_HANDLE_ACK" }, () => {});
    const fd = native.takeDescriptor(Number(this.#handle.id));
    this.#emitSoon(message.msg, fd === undefined ? undefined : this.#sockets.adopt(fd, message));
  }

  /**
   * Each has a tick of its own, so that a listener that throws loses no other.
   * @param {unknown} message
   * @param {unknown} passed
   */
  #emitSoon(message, passed) {
    nextTick(() => {
      if (isInternal(message)) return void this.#target.emit("internalMessage", message, passed);
      this.#unheard.push([message, passed]);
      this.#emitUnheard();
    });
  }

  #emitUnheard() {
    while (this.#unheard.length > 0 && this.#target.listenerCount("message") > 0) {
      this.#target.emit("message", ...(this.#unheard.shift() ?? []));
    }
  }

  // ---- Sending ----

  /** @param {any} message @param {any} [passed] @param {any} [options] @param {any} [callback] */
  send(message, passed, options, callback) {
    if (typeof passed === "function") [passed, options, callback] = [undefined, undefined, passed];
    else if (typeof options === "function") [options, callback] = [undefined, options];
    else if (options !== undefined) validateObject(options, "options");
    /** @type {Callback} */
    const done =
      typeof callback === "function" ? callback : (error) => error && this.#target.emit("error", error);
    if (!this.#target.connected) {
      nextTick(done, codedError(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
      return false;
    }
    if (message === undefined) throw missingArgs("message");
    if (!["string", "object", "number", "boolean"].includes(typeof message)) {
      throw invalidArgType("message", ["string", "object", "number", "boolean"], message);
    }
    const type = passed ? this.#sockets.typeOf(passed) : undefined;
    const isHeld = this.#held !== undefined;
    this.#inOrder(() => {
      const fd = type ? (passed._handle ?? passed).fd : undefined;
      if (fd === undefined || native.sendDescriptor(Number(this.#handle.id), fd))
        return this.#write(message, done);
      const key = this.#sockets.giveAway(passed, options?.keepOpen);
      this.#write({ cmd: "NODE_HANDLE", type, msg: message, key }, done);
      this.#held = [];
    });
    return isHeld ? this.#held?.length === 1 : this.#unwrittenBytes < HIGH_WATER_MARK;
  }

  /** @param {object} message A failure to send it is no error of the script's. */
  sendInternal(message) {
    this.send(message, () => {});
  }

  /** @param {() => void} step */
  #inOrder(step) {
    if (this.#held) this.#held.push(step);
    else step();
  }

  #release() {
    const steps = this.#held ?? [];
    this.#held = undefined;
    for (const step of steps) this.#inOrder(step);
  }

  /** @param {unknown} message @param {Callback} done */
  #write(message, done) {
    const bytes = this.#framing.encode(message);
    const outcome = this.#handle.write(bytes, () => {
      this.#unwrittenBytes -= bytes.length;
      // As in Node, a write that fails later means only that the other side has gone.
      done(null);
      if (!this.#target.connected) this.#closeWhenWritten();
    });
    if (outcome === false) this.#unwrittenBytes += bytes.length;
    else nextTick(done, isFailure(outcome) ? networkError(outcome, "write") : null);
  }

  // ---- Closing ----

  disconnect() {
    if (!this.#target.connected) {
      const error = codedError(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected");
      return void this.#target.emit("error", error);
    }
    this.#target.connected = false;
    this.#inOrder(() => nextTick(() => this.#closeWhenWritten()));
  }

  #closeWhenWritten() {
    if (this.#unwrittenBytes === 0 && !this.#held) this.#close();
  }

  #close() {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    Object.assign(this.#target, { connected: false, channel: null });
    this.#handle.close();
    this.#release();
    this.#passing?.noteAllClosed();
    nextTick(() => {
      this.#target.emit("disconnect");
      this.#onClose();
    });
  }
}

/**
 * The channel keeps the process alive while its count is above 0, until the script calls `ref` or `unref`.
 * Node does not document the counted pair, but packages such as execa call it.
 * @param {Handle} handle
 */
function createControl(handle) {
  let [count, isChosen] = [0, false];
  /** @param {boolean} isReferenced */
  const choose = (isReferenced) => {
    isChosen = true;
    handle.setReferenced(isReferenced);
  };
  return {
    fd: handle.fd,
    ref: () => choose(true),
    unref: () => choose(false),
    refCounted: () => void (++count === 1 && !isChosen && handle.setReferenced(true)),
    unrefCounted: () => void (--count === 0 && !isChosen && handle.setReferenced(false)),
  };
}

/** @type {(target: any, handle: Handle, serialization: string | undefined, onClose: () => void) => void} */
function openChannel(target, handle, serialization, onClose) {
  const channel = new Channel(target, handle, serialization, onClose);
  Object.assign(target, {
    connected: true,
    send: channel.send.bind(channel),
    disconnect: () => channel.disconnect(),
    channel: createControl(handle),
  });
}

exports.openChannel = openChannel;
