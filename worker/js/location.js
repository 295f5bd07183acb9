// https://html.spec.whatwg.org/multipage/workers.html#worker-locations

const { parseUrl } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { settings } = require("runtime/settings");

/** @type {import("runtime/native").UrlPart[]} */
const PARTS = ["href", "origin", "protocol", "host", "hostname", "port", "pathname", "search", "hash"];

const url = parseUrl(settings.url());

class WorkerLocation {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  toString() {
    return settings.url();
  }
}
for (const part of PARTS) {
  defineProperty(WorkerLocation.prototype, part, { get: () => url?.[part], configurable: true });
}

module.exports = { WorkerLocation: defineInterface(WorkerLocation), location: new WorkerLocation(INTERNAL) };
