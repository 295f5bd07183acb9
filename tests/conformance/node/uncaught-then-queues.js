// After a handled exception in a tick or a microtask, the rest of the queue still runs.
process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', origin));
process.on('uncaughtException', (error) => console.log('caught', error.code ?? error.message));
queueMicrotask(() => {
  throw new Error('from microtask');
});
queueMicrotask(() => console.log('next microtask'));
setImmediate(() => {
  Promise.reject(new Error('from rejection'));
  Promise.reject('not an error');
  setImmediate(() => {
    process.nextTick(() => {
      throw new Error('from tick');
    });
    process.nextTick(() => console.log('next tick'));
  });
});
