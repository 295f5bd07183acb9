// The handles of the Runtime domain, for the other domains.

require("renderer/devtools/worlds");

const { contextFor, handleFor } = require("runtime/devtools/contexts");
const { toRemoteObject } = require("runtime/devtools/remote-object");

/** @type {(objectId: string) => any} */
const objectFor = (objectId) => handleFor(objectId).value;

/**
 * A RemoteObject with a new handle. With no `contextId`, that is in the main world.
 * @type {(value: unknown, contextId?: number, objectGroup?: string) => object}
 */
const describe = (value, contextId, objectGroup) =>
  toRemoteObject(value, contextFor(contextId), { objectGroup });

module.exports = { describe, objectFor };
