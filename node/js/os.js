// https://nodejs.org/api/os.html

const { markAbsent } = require("node/absent");
const { systemInfo } = require("node/native");
const { process } = require("node/process/object");
const { cores } = require("runtime/native");
const { defineLazy } = require("runtime/webidl");

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

function userInfo() {
  const { uid, gid, username, homedir, shell } = systemInfo();
  return { uid, gid, username, homedir, shell };
}

module.exports = {
  EOL: "\n",
  devNull: "/dev/null",
  arch: () => process.arch,
  availableParallelism: () => cores,
  /** Only its length is meaningful, which is what scripts use. A core's model and times are not known. */
  cpus: () => Array.from({ length: cores }, () => ({ model: "unknown", speed: 0 })),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? "LE" : "BE"),
  freemem: () => systemInfo().freemem,
  homedir: () => process.env.HOME || systemInfo().homedir,
  hostname: () => systemInfo().hostname,
  loadavg: () => systemInfo().loadavg,
  machine: () => systemInfo().machine,
  platform: () => process.platform,
  release: () => systemInfo().release,
  tmpdir,
  totalmem: () => systemInfo().totalmem,
  type: () => systemInfo().type,
  uptime: () => systemInfo().uptime,
  userInfo,
  version: () => systemInfo().version,
};
defineLazy(module.exports, "constants", () => require("node/os/constants"), true);
markAbsent(module.exports, "os", ["getPriority", "networkInterfaces", "setPriority"]);
