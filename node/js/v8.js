// The little of https://nodejs.org/api/v8.html that does not need V8.

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { resourceUsage, systemInfo } = require("node/native");
const { decodeClone, encodeClone } = require("runtime/native");

/** The engine takes memory as it needs it, so all that it has is in use. */
function getHeapStatistics() {
  const { heap } = resourceUsage();
  const { freemem, totalmem } = systemInfo();
  return {
    total_heap_size: heap,
    total_available_size: freemem,
    used_heap_size: heap,
    heap_size_limit: totalmem,
  };
}

module.exports = {
  /** @param {ArrayBufferView} view */
  deserialize: (view) => decodeClone(new Uint8Array(view.buffer, view.byteOffset, view.byteLength)),
  getHeapStatistics,
  promiseHooks: {},
  /** @param {unknown} value */
  serialize: (value) => Buffer.from(encodeClone(value)),
  startupSnapshot: { isBuildingSnapshot: () => false },
};

const ABSENT = `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer cachedDataVersionTag
  getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics
  isStringOneByteRepresentation queryObjects setFlagsFromString setHeapSnapshotNearHeapLimit startCpuProfile
  stopCoverage takeCoverage writeHeapSnapshot`;
markAbsent(module.exports, "v8", ABSENT.split(/\s+/));
markAbsent(module.exports.promiseHooks, "v8.promiseHooks", [
  "createHook",
  "onAfter",
  "onBefore",
  "onInit",
  "onSettled",
]);
