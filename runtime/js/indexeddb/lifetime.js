// The life of a transaction. https://w3c.github.io/IndexedDB/#transaction-lifecycle
//
// It takes requests only while it is active: until the microtasks of the script that made it have run, and again
// during the event of each of its requests. Once it is inactive and has no request left, it commits.

const { afterMicrotasks } = require("runtime/native");
const { create, map } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { stateOf } = require("runtime/events/event");
const { NO_SUBJECT, errorOf } = require("runtime/services");
const { callDatabase, client, refusal } = require("runtime/indexeddb/client");
const { createErrorEvent, createSuccessEvent } = require("runtime/indexeddb/events");
const { settle } = require("runtime/indexeddb/request");
const { valuesOf, writeSchema } = require("runtime/indexeddb/schema");

/** @import { Label } from "runtime/native" */
/** @import { Connection } from "runtime/indexeddb/database" */
/** @import { Request } from "runtime/indexeddb/request" */
/** @import { StoreSchema } from "runtime/indexeddb/schema" */

/**
 * @typedef {object} Work One operation on a store, which is sent when its turn comes.
 * @property {StoreSchema} store
 * @property {() => [operation: string | object, value?: Uint8Array]} prepare
 * @property {(fields: any, values: Uint8Array[]) => unknown} [finish] Makes the request's result, or throws its error.
 * @property {boolean} [awaitsEarlier] `prepare` depends on how the operations before it end.
 * @property {boolean} [holdsLater] The operations after it depend on what `finish` does.
 *
 * @typedef {object} Job
 * @property {Work} work
 * @property {number} subject
 * @property {Job | null} next
 */

class Transaction {
  /** @type {"active" | "inactive" | "committing" | "finished"} */
  state = "active";
  /** @type {Error | null} */
  error = null;
  /** @type {Record<number, number>} For each store: the last number that its key generator has used. */
  generated = create(null);
  /** @type {Record<number, any>} The handle of each store that the page has asked for. */
  handles = create(null);
  /** @type {Record<number, boolean>} True for a store that it has created and has made no request of. */
  isKnownEmpty = create(null);
  /** @type {(() => void) | undefined} For an upgrade: takes back the changes to the connection. */
  revert;
  /** @type {((hasCommitted: boolean) => void) | undefined} For an upgrade: runs after its last event. */
  afterEnd;

  #id = 0;
  #hasStarted = false;
  #hasSentEnd = false;
  /** @type {Job | null} The jobs that have not been sent. */
  #first = null;
  /** @type {Job | null} */
  #last = null;
  #unanswered = 0;
  #isHeld = false;

  /**
   * @param {object} object The IDBTransaction.
   * @param {Connection} connection
   * @param {"readonly" | "readwrite" | "versionchange"} mode
   * @param {Record<string, StoreSchema> | null} scope Null for an upgrade, which has every store.
   * @param {string} durability
   */
  constructor(object, connection, mode, scope, durability) {
    this.object = object;
    this.connection = connection;
    this.mode = mode;
    this.scope = scope;
    this.durability = durability;
    /** What traces call it. */
    this.title = scope ? `${map(valuesOf(scope), (store) => store.name)}` : connection.name;
  }

  /** Asks for its stores. The browser process answers once no earlier transaction, of any tab, is in the way. */
  begin() {
    this.#id = client.expect(["transaction-start", this.title], (_, { generated }) => {
      this.start(this.#id, generated);
      this.#advance();
    });
    const scope = map(valuesOf(this.scope ?? {}), (store) => store.id);
    this.#call(this.#id, {
      Begin: { connection: this.connection.id, scope, is_writing: this.mode !== "readonly" },
    });
    afterMicrotasks(() => this.#deactivate());
  }

  /** @type {(id: number, generated: [store: number, last: number][]) => void} */
  start(id, generated) {
    this.#id = id;
    this.#hasStarted = true;
    for (let i = 0; i < generated.length; i++) this.generated[generated[i][0]] = generated[i][1];
  }

  /** @param {string} where */
  requireActive(where) {
    if (this.state === "active") return;
    const why =
      this.state === "inactive" ? "The transaction is not active." : "The transaction has finished.";
    throw refusal("TransactionInactiveError", where, why);
  }

  /**
   * https://w3c.github.io/IndexedDB/#asynchronously-execute-a-request
   * @type {(request: Request, method: string, work: Work) => object}
   */
  execute(request, method, work) {
    request.isDone = this.isKnownEmpty[work.store.id] = false;
    this.#append(this.#plan(["database-request", `${work.store.name}.${method}`], work, request));
    return request.object;
  }

  /**
   * For a change of the schema that cannot fail by itself. If it meets the quota, the commit fails.
   * @type {(store: StoreSchema, operation: string | object) => void}
   */
  change(store, operation) {
    this.#append({ work: { store, prepare: () => [operation] }, subject: NO_SUBJECT, next: null });
  }

  /**
   * For work that the page has no request for. If it fails, the transaction aborts.
   * @type {(label: Label, work: Work) => void}
   */
  executeUnseen(label, work) {
    this.#append(this.#plan(label, work, null));
  }

  /**
   * The same from `finish` of work that holds the later ones, which this then precedes.
   * @type {(label: Label, work: Work) => void}
   */
  executeNext(label, work) {
    const job = this.#plan(label, work, null);
    job.next = this.#first;
    this.#first = job;
    this.#last ??= job;
  }

  /**
   * Dispatches an event with the transaction active, and aborts if a listener throws or an error is not canceled.
   * @type {(target: object, event: object, error?: Error | null) => void}
   */
  dispatchActive(target, event, error = null) {
    const wasCommitting = this.state === "committing";
    if (this.state === "inactive") this.state = "active";
    const isUncanceled = dispatchTrusted(target, event);
    if (this.state === "active" && stateOf(event).hasListenerThrown)
      this.abort(domException("AbortError", "Uncaught exception in event handler."));
    else if (error && (isUncanceled || wasCommitting)) this.abort(error);
    else this.#deactivate();
  }

  commit() {
    this.state = "committing";
    this.#advance();
  }

  /**
   * https://w3c.github.io/IndexedDB/#abort-transaction. Each request that is left fails in a task of its own.
   * @param {Error | null} error
   */
  abort(error) {
    if (this.#hasSentEnd) return;
    this.#hasSentEnd = true;
    this.#markAborted(error);
    const unsent = [];
    for (let job = this.#first; job; job = job.next) unsent[unsent.length] = job.subject;
    this.#first = this.#last = null;
    if (!this.#hasStarted) client.forget(this.#id);
    const subject = client.expect(["transaction-abort", this.title], () => this.#end(false));
    this.#call(subject, { Abort: { transaction: this.#id, unsent } });
  }

  /** @param {Error | null} error */
  #markAborted(error) {
    this.state = "finished";
    this.error = error;
    this.revert?.();
  }

  /** @type {(subject: number, request: object, value?: Uint8Array) => void} */
  #call(subject, request, value) {
    callDatabase(this.connection.name, subject, request, value);
  }

  /** @type {(label: Label, work: Work, request: Request | null) => Job} */
  #plan(label, work, request) {
    const subject = client.expect(label, (type, fields, values) => {
      this.#unanswered--;
      this.#isHeld &&= !work.holdsLater;
      let result;
      let error = null;
      try {
        if (this.state === "finished" || type === "Failed")
          error = errorOf(this.state === "finished" ? "Aborted" : fields);
        else result = work.finish?.(fields, values);
      } catch (thrown) {
        error = /** @type {Error} */ (thrown);
      }
      if (request) {
        settle(request, result, error);
        this.dispatchActive(request.object, error ? createErrorEvent() : createSuccessEvent(), error);
      } else if (error) this.abort(error);
      else this.#advance();
    });
    return { work, subject, next: null };
  }

  /** @param {Job} job */
  #append(job) {
    if (this.#last) this.#last.next = job;
    else this.#first = job;
    this.#last = job;
    this.#advance();
  }

  #deactivate() {
    if (this.state === "active") this.state = "inactive";
    this.#advance();
  }

  /** Sends what can be sent, and commits if nothing is left and nothing more can come. */
  #advance() {
    if (!this.#hasStarted || this.#hasSentEnd) return;
    while (this.#first && !this.#isHeld && !(this.#first.work.awaitsEarlier && this.#unanswered > 0)) {
      const { work, subject, next } = this.#first;
      this.#first = next;
      if (!next) this.#last = null;
      this.#send(work, subject);
    }
    if (!this.#hasSentEnd && this.state !== "active" && !this.#first && this.#unanswered === 0)
      this.#sendCommit();
  }

  /** @type {(work: Work, subject: number) => void} */
  #send(work, subject) {
    try {
      const { 0: operation, 1: value } = work.prepare();
      this.#call(subject, { Operate: { transaction: this.#id, store: work.store.id, operation } }, value);
    } catch (error) {
      // It is too large to send. It goes back, to fail with the others.
      this.#first = { work, subject, next: this.#first };
      return this.abort(/** @type {Error} */ (error));
    }
    if (subject !== NO_SUBJECT) this.#unanswered++;
    this.#isHeld = !!work.holdsLater;
  }

  /** https://w3c.github.io/IndexedDB/#commit-transaction */
  #sendCommit() {
    this.state = "committing";
    this.#hasSentEnd = true;
    const subject = client.expect(["transaction-commit", this.title], (type, failure) => {
      if (type === "Failed") this.#markAborted(errorOf(failure));
      this.#end(type !== "Failed");
    });
    const schema = this.scope ? null : writeSchema(this.connection.schema);
    this.#call(subject, { Commit: { transaction: this.#id, schema } });
  }

  /** @param {boolean} hasCommitted */
  #end(hasCommitted) {
    this.state = "finished";
    if (this.connection.upgrade === this) this.connection.upgrade = null;
    fireEvent(this.object, hasCommitted ? "complete" : "abort", { bubbles: !hasCommitted });
    this.afterEnd?.(hasCommitted);
  }
}

module.exports = { Transaction };
