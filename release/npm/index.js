// On a system that has no binary, loading this throws. An undefined path would make Playwright start Chromium instead.

exports.executablePath = require("./binary.js").findBinary();
