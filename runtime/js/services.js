// Calls to the browser process, which keeps an origin's locks and databases, and the notices that come back as tasks.
// protocol/src/service.rs says what each request and each notice holds.

const native = require("runtime/native");
const { create, keys, parseJson, slice, stringifyJson } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");

/** @import { Label, TaskSource } from "runtime/native" */

/** @typedef {(type: string, fields: any, values: Uint8Array[]) => void} OnNotice */

/** The subject of a call that wants no answer. */
const NO_SUBJECT = 0;

/** @type {Record<number, Client>} */
const clients = create(null);

/** This realm's use of one API. Its notices keep their order. */
class Client {
  #id;
  /** @type {Record<number, OnNotice>} By subject. */
  #listeners = create(null);

  /** @param {TaskSource} source */
  constructor(source) {
    this.#id = native.connectToServices(source);
    clients[this.#id] = this;
  }

  /**
   * Plans a task, and returns its subject. `onNotice` gets every notice about that, until `forget`.
   * @type {(label: Label, onNotice: OnNotice) => number}
   */
  listen(label, onNotice) {
    const subject = native.planNotice(this.#id, label);
    this.#listeners[subject] = onNotice;
    return subject;
  }

  /**
   * The same for a subject that has one notice.
   * @type {(label: Label, onNotice: OnNotice) => number}
   */
  expect(label, onNotice) {
    const subject = this.listen(label, (type, fields, values) => {
      delete this.#listeners[subject];
      onNotice(type, fields, values);
    });
    return subject;
  }

  /** @param {number} subject */
  forget(subject) {
    delete this.#listeners[subject];
    native.cancelNotice(this.#id, subject);
  }

  /** @type {(subject: number, request: string | object, value?: Uint8Array) => void} */
  call(subject, request, value) {
    native.callService(this.#id, subject, stringifyJson(request), value);
  }

  /** @type {(subject: number, json: string, values: Uint8Array[]) => void} */
  receive(subject, json, values) {
    const notice = parseJson(json);
    const type = typeof notice === "string" ? notice : keys(notice)[0];
    this.#listeners[subject]?.(type, typeof notice === "string" ? undefined : notice[type], values);
  }
}

native.setHooks({
  receiveNotice: (client, subject, json, values) => clients[client]?.receive(subject, json, values),
});

/**
 * A name may hold lone surrogates, which Rust's strings cannot.
 * @param {string} name
 */
const escapeName = (name) => slice(stringifyJson(name), 1, -1);
/** @type {(escaped: string) => string} */
const unescapeName = (escaped) => parseJson(`"${escaped}"`);

/** @type {Record<string, [name: string, message: string]>} */
const FAILURES = {
  Denied: ["SecurityError", "Storage is not available to this document."],
  Aborted: ["AbortError", "The transaction was aborted, so the request cannot be fulfilled."],
  Version: ["VersionError", "The requested version is less than the existing version."],
  KeyExists: ["ConstraintError", "Key already exists in the object store."],
  NotUnique: [
    "ConstraintError",
    "At least one key does not satisfy the uniqueness requirements of an index.",
  ],
  OverQuota: ["QuotaExceededError", "The origin's databases have reached their quota."],
  NotStarted: ["UnknownError", "It got no process."],
  TooLarge: ["UnknownError", "A key, a name or the result is too large."],
};

/** @type {(failure: string) => Error} */
const errorOf = (failure) => domException(FAILURES[failure][0], FAILURES[failure][1]);

module.exports = { Client, NO_SUBJECT, errorOf, escapeName, unescapeName };
