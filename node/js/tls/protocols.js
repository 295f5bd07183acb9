// The `ALPNProtocols` option: a list of names, or their form on the wire, where each follows its length.

const { Buffer } = require("node/buffer");
const { codedError } = require("node/errors");
const { asBuffer } = require("node/stream/side");

/** @param {unknown} protocols @param {{ ALPNProtocols?: unknown }} target Gets them in the form of the wire. */
function convertALPNProtocols(protocols, target) {
  if (ArrayBuffer.isView(protocols)) target.ALPNProtocols = Buffer.from(asBuffer(protocols));
  if (!Array.isArray(protocols)) return;
  const parts = protocols.flatMap((protocol, index) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Buffer.of(name.length), name];
    const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${name.length}`;
    throw codedError(RangeError, "ERR_OUT_OF_RANGE", message);
  });
  target.ALPNProtocols = Buffer.concat(parts);
}

/** @param {unknown} protocols @returns {Uint8Array[]} */
function toProtocolNames(protocols) {
  const converted = { ALPNProtocols: new Uint8Array(0) };
  convertALPNProtocols(protocols, converted);
  const wire = converted.ALPNProtocols;
  const names = [];
  for (let at = 0; at < wire.length; at += wire[at] + 1) names.push(wire.subarray(at + 1, at + 1 + wire[at]));
  return names.filter((name) => name.length > 0);
}

module.exports = { convertALPNProtocols, toProtocolNames };
