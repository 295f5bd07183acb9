// https://nodejs.org/api/tty.html

const { markAbsent } = require("node/absent");
const { isTerminal } = require("node/native");

/** @param {number} fd */
exports.isatty = (fd) => Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && isTerminal(fd);
markAbsent(exports, "tty", ["ReadStream", "WriteStream"]);
