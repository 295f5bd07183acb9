// events.once and events.on turn events into promises; emitters tell of their own listeners.
const EventEmitter = require('events');
const { inherits } = require('util');

function Old() {
  EventEmitter.call(this);
}
inherits(Old, EventEmitter);
const emitter = new Old();
emitter.on('removeListener', (name) => console.log('removed', name));
emitter.on('newListener', (name) => console.log('added', name));
emitter.once('a', () => {});
console.log(emitter.eventNames(), emitter.rawListeners('a')[0].listener === emitter.listeners('a')[0]);
emitter.removeAllListeners();
console.log(emitter.eventNames(), Object.assign({}, EventEmitter.prototype).on('a', console.log).emit('a', 'mixed in'));
try {
  emitter.emit('error', 'text');
} catch (error) {
  console.log(error.code, error.message);
}

process.on('warning', (warning) => console.log(warning.name, warning.count, warning.message));
emitter.setMaxListeners(1).on('b', Object).on('b', Object).on('b', Object);

let ruler = Promise.resolve();
for (let n = 1; n <= 5; n++) ruler = ruler.then(() => console.log('microtask', n));
EventEmitter.once(emitter, 'c').then((args) => console.log('once', args));
EventEmitter.once(emitter, 'never').catch((error) => console.log('once', error.message));
(async () => {
  for await (const args of EventEmitter.on(emitter, 'c')) console.log('on', args);
})().catch((error) => console.log('on', error.message));
emitter.emit('c', 1, 2);
emitter.emit('c', 3);
emitter.emit('error', new Error('failed'));

new EventEmitter({ captureRejections: true })
  .on('error', (error) => console.log('captured', error))
  .on('d', () => Promise.reject('rejection'))
  .emit('d');
