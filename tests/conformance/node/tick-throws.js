// When a tick throws between two immediates, the second runs before the queues drain on.
process.on('uncaughtException', (error) => console.log('caught', error));
setImmediate(() => {
  process.nextTick(() => {
    throw 'from a tick';
  });
  process.nextTick(() => console.log('next tick'));
  Promise.resolve().then(() => console.log('microtask'));
});
setImmediate(() => console.log('second immediate'));
setImmediate(() => console.log('third immediate'));
