// Idioms from older tutorials still work: openStdin, fs.F_OK, and ending an interval through _repeat.
const fs = require('fs');

console.log(fs.F_OK, fs.R_OK, require('util').types.isKeyObject({}));
console.log(process.openStdin().pause() === process.stdin, process.geteuid() === process.getuid());

const interval = setInterval(() => {
  console.log('once');
  interval._repeat = null;
});
process.unref(interval);
console.log(interval.hasRef());
process.ref(interval);
