// Splits a readable stream in two. The faster branch sets the pace, and the source is canceled only
// when both are. https://streams.spec.whatwg.org/#readable-stream-tee

const { queueMicrotask, then } = require("runtime/intrinsics");
const { ByteController } = require("runtime/streams/byte-controller");
const { DefaultController } = require("runtime/streams/default-controller");
const { Deferred, resolveAtOnce, resolvedWith } = require("runtime/streams/promises");
const { Reader } = require("runtime/streams/readable");
const { copyBytes } = require("runtime/streams/views");

/** @typedef {import("runtime/streams/readable").Readable} Readable */
/** @typedef {import("runtime/streams/views").View} View */
/** @typedef {{ controller: any, canceled: boolean, reason: unknown, readAgain: boolean }} Branch */

class Tee {
  #source;
  #isBytes;
  #reader;
  #reading = false;
  #canceled = new Deferred();

  /** @param {Readable} source */
  constructor(source) {
    this.#source = source;
    this.#isBytes = source.controller.isBytes;
    this.#reader = new Reader(source);
    this.first = this.#createBranch();
    this.second = this.#createBranch();
    this.#forwardErrors(this.#reader);
  }

  #createBranch() {
    const controller = this.#isBytes ? new ByteController() : new DefaultController();
    /** @type {Branch} */
    const branch = { controller, canceled: false, reason: undefined, readAgain: false };
    controller.start({
      start: resolveAtOnce,
      pull: () => this.#pull(branch),
      cancel: (reason) => this.#cancel(branch, reason),
    });
    return branch;
  }

  /** @param {Reader} reader */
  #forwardErrors(reader) {
    then(reader.closed.promise, undefined, (/** @type {unknown} */ error) => {
      if (reader !== this.#reader) return;
      this.first.controller.error(error);
      this.second.controller.error(error);
      this.#sourceEnded();
    });
  }

  /** @param {Branch} branch */
  #pull(branch) {
    if (this.#reading) {
      branch.readAgain = true;
      return resolvedWith();
    }
    this.#reading = true;
    /** @type {View | undefined} */
    const view = branch.controller.byobRequest?.view;
    if (this.#reader.byob !== (view !== undefined)) {
      this.#reader.release();
      this.#reader = new Reader(this.#source, view !== undefined);
      this.#forwardErrors(this.#reader);
    }
    const lender = view && branch;
    /** @type {import("runtime/streams/readable").ReadRequest} */
    const request = {
      // An error of the source takes a microtask to arrive, and a chunk must not overtake it.
      chunk: (chunk) => queueMicrotask(() => this.#distribute(chunk, lender)),
      close: (emptyView) => this.#close(emptyView, lender),
      error: () => (this.#reading = false),
    };
    if (view) /** @type {ByteController} */ (this.#source.controller).readInto(view, 1, request);
    else this.#reader.read(request);
    return resolvedWith();
  }

  /**
   * @param {any} chunk
   * @param {Branch} [lender] The branch whose own buffer the chunk was read into.
   */
  #distribute(chunk, lender) {
    const { first, second } = this;
    first.readAgain = second.readAgain = false;
    const owner = lender ?? first;
    const other = owner === first ? second : first;
    const copy = this.#isBytes && !owner.canceled && !other.canceled ? copyBytes(chunk) : chunk;
    if (!lender) owner.controller.enqueue(chunk);
    else if (owner.controller.byobRequest) owner.controller.respondWithNewView(chunk);
    other.controller.enqueue(copy);
    this.#reading = false;
    if (first.readAgain) this.#pull(first);
    else if (second.readAgain) this.#pull(second);
  }

  /** @type {(emptyView: View | undefined, lender: Branch | undefined) => void} */
  #close(emptyView, lender) {
    this.#reading = false;
    const owner = lender ?? this.first;
    const branches = [owner, owner === this.first ? this.second : this.first];
    for (let i = 0; i < 2; i++) {
      const { controller } = branches[i];
      try {
        controller.close();
      } catch {
        // This branch was in the middle of an element, and is now errored. The other goes on.
        continue;
      }
      if (controller.stream.state !== "closed" || !controller.byobRequest) continue;
      if (branches[i] === lender) controller.respondWithNewView(emptyView);
      else controller.respond(0);
    }
    this.#sourceEnded();
  }

  #sourceEnded() {
    if (!this.first.canceled || !this.second.canceled) this.#canceled.resolve();
  }

  /** @type {(branch: Branch, reason: unknown) => Promise<void>} */
  #cancel(branch, reason) {
    branch.canceled = true;
    branch.reason = reason;
    const { first, second } = this;
    if (first.canceled && second.canceled) {
      this.#canceled.resolve(this.#source.cancel([first.reason, second.reason]));
    }
    return this.#canceled.promise;
  }
}

/** @type {(source: Readable) => [Readable, Readable]} */
function tee(source) {
  const { first, second } = new Tee(source);
  return [first.controller.stream, second.controller.stream];
}

module.exports = { tee };
