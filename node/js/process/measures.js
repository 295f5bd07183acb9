// What a process can learn about its own time and memory.

const { resourceUsage } = require("node/native");
const { validateArray } = require("node/validators");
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
  const { rss, heap } = resourceUsage();
  return { rss, heapTotal: heap, heapUsed: heap, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => resourceUsage().rss;

function cpuUsage(since = { user: 0, system: 0 }) {
  const { userMicros, systemMicros } = resourceUsage();
  return { user: userMicros - since.user, system: systemMicros - since.system };
}

const uptime = () => now() / 1000;

module.exports = { cpuUsage, hrtime, memoryUsage, uptime };
