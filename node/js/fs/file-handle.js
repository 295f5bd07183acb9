// https://nodejs.org/api/fs.html#class-filehandle

const EventEmitter = require("node/events");
const descriptors = require("node/fs/descriptors");
const { runAsPromise } = require("node/fs/plan");
const { readFile, writeFile } = require("node/fs/whole-file");

/** @typedef {import("node/fs/plan").Plan} Plan */

class FileHandle extends EventEmitter {
  #fd;
  /**
   * Closing waits for these.
   * @type {Set<Promise<unknown>>}
   */
  #operations = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  /** @param {string} syscall @param {(fd: number) => Plan} planner */
  async #run(syscall, planner) {
    if (this.#fd === -1) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    const operation = runAsPromise(`filehandle.${syscall}`, planner(this.#fd));
    this.#operations.add(operation);
    try {
      return await operation;
    } finally {
      this.#operations.delete(operation);
    }
  }

  /** @param {any[]} args */
  async read(...args) {
    const [buffer, ...rest] = descriptors.readArguments(args);
    const bytesRead = await this.#run("read", (fd) => descriptors.read(fd, buffer, ...rest));
    return { __proto__: null, bytesRead, buffer };
  }

  /** @param {unknown} buffers @param {unknown} [position] */
  async readv(buffers, position) {
    const bytesRead = await this.#run("readv", (fd) => descriptors.readv(fd, buffers, position));
    return { __proto__: null, bytesRead, buffers };
  }

  /** @param {any} buffer @param {any[]} rest */
  async write(buffer, ...rest) {
    const isEmpty = buffer?.byteLength === 0;
    const bytesWritten = isEmpty
      ? 0
      : await this.#run("write", (fd) => descriptors.write(fd, buffer, ...rest));
    return { __proto__: null, bytesWritten, buffer };
  }

  /** @param {unknown} buffers @param {unknown} [position] */
  async writev(buffers, position) {
    const bytesWritten = await this.#run("writev", (fd) => descriptors.writev(fd, buffers, position));
    return { __proto__: null, bytesWritten, buffers };
  }

  /** @param {unknown} [options] */
  readFile(options) {
    return this.#run("readFile", (fd) => readFile.call("promise", fd, options));
  }

  /** @param {unknown} data @param {unknown} [options] */
  writeFile(data, options) {
    return this.#run("writeFile", (fd) => writeFile.call("promise", fd, data, options));
  }

  /**
   * Where the data goes was settled when the file was opened.
   * @param {unknown} data
   * @param {unknown} [options]
   */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {unknown} [options] */
  stat(options) {
    return this.#run("fstat", (fd) => descriptors.fstat(fd, options));
  }

  /** @param {unknown} mode */
  chmod(mode) {
    return this.#run("fchmod", (fd) => descriptors.fchmod(fd, mode));
  }

  /** @param {unknown} uid @param {unknown} gid */
  chown(uid, gid) {
    return this.#run("fchown", (fd) => descriptors.fchown(fd, uid, gid));
  }

  /** @param {unknown} accessed @param {unknown} modified */
  utimes(accessed, modified) {
    return this.#run("futimes", (fd) => descriptors.futimes(fd, accessed, modified));
  }

  /** @param {unknown} [length] */
  truncate(length) {
    return this.#run("ftruncate", (fd) => descriptors.ftruncate(fd, length));
  }

  sync() {
    return this.#run("fsync", descriptors.fsync);
  }

  datasync() {
    return this.#run("fdatasync", descriptors.fdatasync);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return new (require("node/fs/streams").ReadStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return new (require("node/fs/streams").WriteStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require("node/readline").createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  readableWebStream() {
    return require("node/stream/readable").Readable.toWeb(this.createReadStream({ autoClose: false }));
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.#fd === -1) return Promise.resolve();
    if (this.#closing) return this.#closing;
    const closeNow = () => {
      const plan = descriptors.close(this.#fd);
      this.#fd = -1;
      return runAsPromise("filehandle.close", plan);
    };
    this.#closing =
      this.#operations.size > 0 ? Promise.allSettled(this.#operations).then(closeNow) : closeNow();
    this.emit("close");
    return this.#closing;
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}

module.exports = { FileHandle };
