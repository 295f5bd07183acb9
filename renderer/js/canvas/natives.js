// The natives that `drawing-natives.d.ts` describes.

module.exports = require("renderer/native").drawingNatives();
