// When a top-level await never settles, exit listeners see code 13 and may change it.
process.on('beforeExit', (code) => console.log('beforeExit', code));
process.on('exit', (code) => {
  console.log('exit', code, process.exitCode);
  process.exitCode = 0;
});
await new Promise(() => {});
