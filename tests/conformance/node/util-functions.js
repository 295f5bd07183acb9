// promisify and callbackify cross between the two styles, and util.types sees through disguises.
const util = require('util');

const object = { n: 2, double(value, callback) { callback(value < 0 ? new Error('negative') : null, value * this.n); } };
object.promised = util.promisify(object.double);
object.promised(4).then((value) => console.log(object.promised.name, value));
object.promised(-1).catch((error) => console.log(error.message));
util.callbackify(async (value) => value)(1, (...args) => console.log('callback', args));
util.callbackify(() => Promise.reject(null))((error) => console.log(error.code, error.reason));
util.promisify(setTimeout)(1, 'slept').then(console.log);

process.on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate((value) => value, 'too old', 'OLD1');
console.log(old(1), old(2));

const values = [async () => {}, function* () {}, (function* () {})(), new Map().keys(), Promise.resolve(), Object.create(Promise.prototype), new Proxy({}, {}), new TypeError(), Object(1), Buffer.of(), new Date()];
const checks = ['isAsyncFunction', 'isGeneratorFunction', 'isGeneratorObject', 'isMapIterator', 'isPromise', 'isProxy', 'isNativeError', 'isBoxedPrimitive', 'isTypedArray', 'isDate'];
for (const check of checks) console.log(check, values.findIndex(util.types[check]), values.filter(util.types[check]).length);
const red = util.styleText(['bold', 'red'], 'text', { validateStream: false });
console.log(JSON.stringify(red), util.stripVTControlCharacters(red), util.getSystemErrorName(-2), util.format('%s:%d', 'a', '1'));
