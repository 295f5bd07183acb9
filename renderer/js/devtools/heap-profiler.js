// https://chromedevtools.github.io/devtools-protocol/tot/HeapProfiler/

const native = require("renderer/native");
const { collectAwaited } = require("runtime/devtools/evaluation");

module.exports = { collectGarbage: () => collectAwaited(native.collectGarbage) };
