// IndexedDB's link to the browser process, which keeps the records and decides when a transaction may start.
// Key paths and key generators are worked out on this side, since the browser process never reads a value.

const { domException, failedTo } = require("runtime/webidl");
const { Client, escapeName } = require("runtime/services");

const client = new Client("database");

/** @type {(name: string, subject: number, request: string | object, value?: Uint8Array) => void} */
function callDatabase(name, subject, request, value) {
  client.call(subject, { Database: [escapeName(name), request] }, value);
}

/**
 * A DOMException for a method, worded as Chromium does.
 * @type {(name: string, where: string, why: string) => Error}
 */
const refusal = (name, where, why) => domException(name, `${failedTo(where)}: ${why}`);

module.exports = { callDatabase, client, refusal };
