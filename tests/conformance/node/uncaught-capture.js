// A capture callback gets uncaught errors in place of the uncaughtException listeners, until it is taken away.
process.on('uncaughtException', (error) => console.log('listener', error.message));
process.on('uncaughtExceptionMonitor', (error) => console.log('monitor', error.message));
process.setUncaughtExceptionCaptureCallback((error) => console.log('captured', error.message));
try {
  process.setUncaughtExceptionCaptureCallback(() => {});
} catch (error) {
  console.log(error.code, process.hasUncaughtExceptionCaptureCallback());
}
setImmediate(() => {
  process.setUncaughtExceptionCaptureCallback(null);
  throw new Error('second');
});
throw new Error('first');
