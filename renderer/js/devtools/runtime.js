// https://chromedevtools.github.io/devtools-protocol/tot/Runtime/

require("renderer/devtools/worlds");

module.exports = require("runtime/devtools/domain");
