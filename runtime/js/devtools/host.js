// What the Runtime domain needs from the document or the worker that it serves. Each fills it in.

const host = {
  /** The id of the document or of the worker. */
  id: "",
  /** @type {(method: string, params: object) => void} Sends an event. */
  emit() {},
  /** @type {(message: string) => unknown} What to throw for an error of the protocol. */
  protocolError: (message) => message,
  /** @type {(value: object) => string | undefined} Undefined for anything but a node. */
  describeNode: () => undefined,
};

module.exports = { host };
