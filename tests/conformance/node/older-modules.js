// The deprecated modules that older packages still require: domain and punycode. And v8's serializer.
const { EventEmitter } = require('node:events');
const domain = require('node:domain');
const punycode = require('node:punycode');
const v8 = require('node:v8');

console.log(punycode.toASCII('me@例子.example'), punycode.toUnicode('xn--fsqu00a.example'), punycode.encode('mañana'));
console.log(v8.deserialize(v8.serialize({ when: new Date(0), set: new Set([1n]) })));

const job = domain.create().on('error', (error) => console.log(error.message, error.domainThrown, error.domain === job));
const emitter = new EventEmitter();
job.add(emitter);
emitter.emit('error', new Error('emitted'));
job.intercept(console.log)(new Error('passed'));
job.intercept(console.log)(null, 'result');
job.run(() => setTimeout(() => {
  console.log(process.domain === job);
  throw new Error('thrown');
}));
console.log(domain.active === job);
