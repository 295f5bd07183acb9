// Finds the binary, in the optional package that the package manager chose for this system.

const path = require("node:path");
const { version } = require("./package.json");
const { say } = require("./say.js");

const container = 'docker run --rm -it -v "${PWD}:/app" -v /app/node_modules -w /app node:24 bash';

function hasGlibc() {
  // Otherwise the report would look up the name of every open socket's peer.
  const report = Object.assign(process.report, { excludeNetwork: true });
  return "glibcVersionRuntime" in /** @type {{ header: object }} */ (report.getReport()).header;
}

function whyNoBinaryFits() {
  const { platform, arch } = process;
  if (platform === "darwin") return say("launcher.macos", { container });
  if (platform === "win32") return say("launcher.windows", { container });
  if (platform !== "linux" || !["x64", "arm64"].includes(arch)) {
    return say("launcher.other-system", { system: `${platform} ${arch}`, container });
  }
  return hasGlibc() ? undefined : say("launcher.musl", { container });
}

/** @param {string} name */
function manifestOf(name) {
  try {
    return require.resolve(`${name}/package.json`);
  } catch (cause) {
    throw new Error(say("launcher.no-package", { name, version }), { cause });
  }
}

exports.findBinary = () => {
  const why = whyNoBinaryFits();
  if (why) throw new Error(why);
  const name = `@tabscope/linux-${process.arch}`;
  const manifest = manifestOf(name);
  const found = require(manifest).version;
  if (found !== version) throw new Error(say("launcher.other-version", { name, version, found }));
  return path.join(path.dirname(manifest), "bin/tabscope");
};
