// What a process can learn about its own time and memory.

const native = require("node/native");
const { validateArray, validateNumber, validateObject } = require("node/validators");
const { now } = require("runtime/native");

const nanoseconds = () => Math.round(now() * 1e6);

/** @param {[number, number]} [since] */
function hrtime(since = [0, 0]) {
  validateArray(since, "time");
  if (since.length !== 2) throw require("node/errors").outOfRange("time", "2", since.length);
  const elapsed = nanoseconds() - since[0] * 1e9 - since[1];
  const seconds = Math.floor(elapsed / 1e9);
  return [seconds, elapsed - seconds * 1e9];
}
hrtime.bigint = () => BigInt(nanoseconds());

/** The engine has one heap, which also holds what Node counts as external. */
function memoryUsage() {
  const { rss, heap } = native.resourceUsage();
  return { rss, heapTotal: heap, heapUsed: heap, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => native.resourceUsage().rss;

/** @param {number} user @param {number} system @param {any} since */
function usageSince(user, system, since) {
  if (!since) return { user, system };
  validateObject(since, "prevValue");
  for (const key of ["user", "system"]) {
    validateNumber(since[key], `prevValue.${key}`);
    if (since[key] >= 0 && since[key] <= Number.MAX_SAFE_INTEGER) continue;
    const { codedError, invalidArgValue } = require("node/errors");
    const { code, message } = invalidArgValue(`prevValue.${key}`, since[key]);
    throw codedError(RangeError, code, message);
  }
  return { user: user - since.user, system: system - since.system };
}

/** @param {unknown} [since] */
function cpuUsage(since) {
  const { userMicros, systemMicros } = native.resourceUsage();
  return usageSince(userMicros, systemMicros, since);
}

/** @param {unknown} [since] */
function threadCpuUsage(since) {
  const { threadUserMicros, threadSystemMicros } = native.resourceUsage();
  return usageSince(threadUserMicros, threadSystemMicros, since);
}

/** Linux leaves several of the fields at 0. */
function resourceUsage() {
  const { userMicros, systemMicros, maxRss, pageFaults, blocks, switches } = native.resourceUsage();
  return {
    userCPUTime: userMicros,
    systemCPUTime: systemMicros,
    maxRSS: maxRss,
    sharedMemorySize: 0,
    unsharedDataSize: 0,
    unsharedStackSize: 0,
    minorPageFault: pageFaults[0],
    majorPageFault: pageFaults[1],
    swappedOut: 0,
    fsRead: blocks[0],
    fsWrite: blocks[1],
    ipcSent: 0,
    ipcReceived: 0,
    signalsCount: 0,
    voluntaryContextSwitches: switches[0],
    involuntaryContextSwitches: switches[1],
  };
}

/** The limit of the process's control group, or 0 if it has none. */
function constrainedMemory() {
  const fs = require("node/fs");
  const group = /^0::(.*)/m.exec(fs.readFileSync("/proc/self/cgroup", "utf8"))?.[1];
  const limit = `/sys/fs/cgroup${group}/memory.max`;
  return (fs.existsSync(limit) && Number(fs.readFileSync(limit, "utf8"))) || 0;
}

function availableMemory() {
  return Math.min(native.systemInfo().freemem, (constrainedMemory() || Infinity) - memoryUsage.rss());
}

const uptime = () => now() / 1000;

module.exports = {
  availableMemory,
  constrainedMemory,
  cpuUsage,
  hrtime,
  memoryUsage,
  resourceUsage,
  threadCpuUsage,
  uptime,
};
