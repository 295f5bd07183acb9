// What an EventTarget's listener throws is raised in a tick, after the other listeners and the caller.
process.on('uncaughtException', (error, origin) => console.log(origin, error.message));

const controller = new AbortController();
controller.signal.addEventListener('abort', () => {
  throw new Error('from the first listener');
});
controller.signal.addEventListener('abort', () => console.log('second listener'));
process.nextTick(() => console.log('earlier tick'));
controller.abort();
console.log('after abort');
