// https://nodejs.org/api/async_hooks.html

const { markAbsent } = require("node/absent");

module.exports = { ...require("node/async_hooks/local-storage"), ...require("node/async_hooks/resource") };

markAbsent(module.exports, "async_hooks", ["createHook"]);
