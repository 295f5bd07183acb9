// https://nodejs.org/api/os.html#os-constants

const { systemErrors } = require("node/os/error-numbers");

/** In the order of their numbers on Linux, from 1. */
const SIGNALS =
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
  "CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

/** @type {(entries: [string, number][]) => Record<string, number>} */
const table = (entries) => Object.assign(Object.create(null), Object.fromEntries(entries));

exports.signals = table(SIGNALS.split(" ").map((name, index) => [`SIG${name}`, index + 1]));
exports.errno = table(Object.entries(systemErrors).map(([name, [number]]) => [name, number]));
