// https://nodejs.org/api/globals.html#navigator

const { systemInfo } = require("node/native");
const { process } = require("node/process/object");
const { cores } = require("runtime/native");
const { settings } = require("runtime/settings");

class Navigator {
  get hardwareConcurrency() {
    return cores;
  }
  get language() {
    return settings.language;
  }
  get languages() {
    return [settings.language];
  }
  get platform() {
    const { type, machine } = systemInfo();
    return `${type} ${machine}`;
  }
  get userAgent() {
    return `Node.js/${parseInt(process.versions.node)}`;
  }
}

module.exports = { Navigator, navigator: new Navigator() };
