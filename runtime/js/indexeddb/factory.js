// https://w3c.github.io/IndexedDB/#factory-interface

const { origin } = require("runtime/native");
const { Number, Promise, TypeError, exec, map } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  requireArguments,
  toIntegerInRange,
} = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { errorOf, unescapeName } = require("runtime/services");
const { callDatabase, client, refusal } = require("runtime/indexeddb/client");
const { createConnection } = require("runtime/indexeddb/database");
const { createErrorEvent, createSuccessEvent, createVersionEvent } = require("runtime/indexeddb/events");
const { toKey } = require("runtime/indexeddb/keys");
const { createOpenRequest, settle } = require("runtime/indexeddb/request");
const { saveSchema } = require("runtime/indexeddb/schema");
const { createTransaction } = require("runtime/indexeddb/transaction");

/** @import { Connection } from "runtime/indexeddb/database" */
/** @import { Request } from "runtime/indexeddb/request" */

/** @type {Brand<true>} */
const brand = new Brand("IDBFactory");

/**
 * Only so that the method throws, as the standard says. The browser process enforces the rule.
 * @param {string} where
 */
function requireOrigin(where) {
  const url = settings.url();
  if (exec(/^data:/, url) || (origin() === "null" && !exec(/^(about:(?!srcdoc)|blob:)/, url)))
    throw refusal("SecurityError", where, "Access to the Indexed Database API is denied in this context.");
}

/** @type {(request: Request, error: Error) => void} */
function fail(request, error) {
  settle(request, undefined, error);
  dispatchTrusted(request.object, createErrorEvent());
}

/**
 * https://w3c.github.io/IndexedDB/#upgrade-transaction-steps
 * @type {(request: Request, connection: Connection, oldVersion: number, generated: [number, number][]) => void}
 */
function upgrade(request, connection, oldVersion, generated) {
  const transaction = createTransaction(connection, "versionchange", null);
  const restoreSchema = saveSchema(connection.schema);
  transaction.start(connection.id, generated);
  transaction.revert = () => {
    restoreSchema();
    connection.version = oldVersion;
    connection.isClosed = true;
  };
  transaction.afterEnd = (hasCommitted) => {
    request.transaction = null;
    request.isDone = hasCommitted;
  };
  connection.upgrade = transaction;
  request.transaction = transaction.object;
  settle(request, connection.object);
  transaction.dispatchActive(
    request.object,
    createVersionEvent("upgradeneeded", oldVersion, connection.version),
  );
}

/** @type {(connection: Connection, versions: { old: number, new: number | null }) => void} */
function askToClose(connection, versions) {
  if (!connection.isClosed)
    dispatchTrusted(connection.object, createVersionEvent("versionchange", versions.old, versions.new));
  if (!connection.isClosed) callDatabase(connection.name, connection.id, "StayOpen");
}

/**
 * https://w3c.github.io/IndexedDB/#opening
 * @type {(name: string, version: number | null) => object}
 */
function open(name, version) {
  const request = createOpenRequest();
  /** @type {Connection | undefined} */
  let connection;
  const id = client.listen(["database-open", name], (type, fields) => {
    if (type === "Blocked") {
      dispatchTrusted(request.object, createVersionEvent("blocked", fields.old, fields.new));
    } else if (type === "UpgradeNeeded") {
      connection = createConnection(id, name, fields.new, fields.schema);
      upgrade(request, connection, fields.old, fields.generated);
    } else if (type === "VersionChange") {
      askToClose(/** @type {Connection} */ (connection), fields);
    } else if (type === "Opened" && !connection?.isClosed) {
      connection ??= createConnection(id, name, fields.version, fields.schema);
      connection.isOpening = false;
      settle(request, connection.object);
      dispatchTrusted(request.object, createSuccessEvent());
    } else {
      client.forget(id);
      const why = "The upgrade was aborted, or its connection was closed.";
      fail(request, connection ? domException("AbortError", why) : errorOf(fields));
    }
  });
  callDatabase(name, id, { Open: { version } });
  return request.object;
}

/**
 * https://w3c.github.io/IndexedDB/#deleting-a-database
 * @type {(name: string) => object}
 */
function deleteDatabase(name) {
  const request = createOpenRequest();
  const subject = client.listen(["database-delete", name], (type, fields) => {
    if (type === "Blocked")
      return dispatchTrusted(request.object, createVersionEvent("blocked", fields.old, null));
    client.forget(subject);
    if (type === "Failed") return fail(request, errorOf(fields));
    settle(request, undefined);
    dispatchTrusted(request.object, createVersionEvent("success", fields.old, null));
  });
  callDatabase(name, subject, "Delete");
  return request.object;
}

class IDBFactory {
  constructor() {
    throw illegalConstructor();
  }

  /** @param {string} name */
  open(name, version = undefined) {
    const where = "IDBFactory.open";
    brand.of(this);
    requireArguments(arguments.length, 1, where);
    const text = `${name}`;
    const wanted =
      version === undefined ? null : toIntegerInRange(version, 0, Number.MAX_SAFE_INTEGER, where);
    if (wanted === 0) throw new TypeError(`${failedTo(where)}: The version provided must not be 0.`);
    requireOrigin(where);
    return open(text, wanted);
  }

  /** @param {string} name */
  deleteDatabase(name) {
    brand.of(this);
    requireArguments(arguments.length, 1, "IDBFactory.deleteDatabase");
    const text = `${name}`;
    requireOrigin("IDBFactory.deleteDatabase");
    return deleteDatabase(text);
  }

  databases() {
    return brand.promise(
      this,
      () =>
        new Promise((resolve, reject) => {
          requireOrigin("IDBFactory.databases");
          const subject = client.expect("database-list", (type, /** @type {any} */ list) => {
            if (type === "Failed") return reject(errorOf(list));
            resolve(
              map(list, (/** @type {any} */ each) => ({ name: unescapeName(each[0]), version: each[1] })),
            );
          });
          client.call(subject, "ListDatabases");
        }),
    );
  }

  /**
   * @param {unknown} first
   * @param {unknown} second
   */
  cmp(first, second) {
    brand.of(this);
    requireArguments(arguments.length, 2, "IDBFactory.cmp");
    const a = toKey(first, "IDBFactory.cmp");
    const b = toKey(second, "IDBFactory.cmp");
    return a < b ? -1 : a > b ? 1 : 0;
  }
}

module.exports = {
  IDBFactory: defineInterface(IDBFactory),
  indexedDB: brand.wrap(IDBFactory.prototype, true),
};
