// After an immediate throws, the next one runs before the ticks that it left.
process.on('uncaughtException', (error) => console.log('caught', error.message));
setImmediate(() => {
  process.nextTick(() => console.log('tick'));
  throw new Error('first');
});
setImmediate(() => console.log('second'));
