// The old core module `constants`, which gathers those of `os` and `fs`. graceful-fs still asks for it.

const { errno, signals } = require("node/os/constants");

module.exports = Object.freeze({ ...errno, ...signals, ...require("node/fs/constants") });
