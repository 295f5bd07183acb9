// The old constants module has the numbers of fs and os side by side.
const constants = require('constants');

console.log(constants.O_RDONLY, constants.O_CREAT === require('fs').constants.O_CREAT, constants.ENOENT, constants.SIGINT);
console.log(constants.hasOwnProperty('O_WRONLY'), Object.isFrozen(constants));
