// A listening port keeps the process alive until either end closes, and reads what was sent first.
const { port1, port2 } = new MessageChannel();
port2.on('message', (value) => console.log('message', value));
port2.on('close', () => console.log('close'));
console.log(port1.hasRef(), port2.hasRef());
setTimeout(() => {
  port1.postMessage(1);
  port1.postMessage({ n: 2 });
  port1.close();
}, 5).unref();
process.on('exit', () => console.log('exit'));
