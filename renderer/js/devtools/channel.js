// How the domains speak to the test driver.

const native = require("renderer/native");
const { toJson } = require("runtime/devtools/by-value");

/** Its message becomes the protocol's error. */
class ProtocolError extends Error {}

/** @type {(method: string, params: object) => void} */
const emit = (method, params) => native.tellDriver(method, toJson(params));

module.exports = { ProtocolError, emit, toJson };
