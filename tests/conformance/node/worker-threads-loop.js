// A worker has a loop of its own, whose poll phase runs its script: so there an immediate always precedes a timer.
const { SHARE_ENV, Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
if (isMainThread) {
  const shared = new Int32Array(new SharedArrayBuffer(4));
  const { port1, port2 } = new MessageChannel();
  const options = { workerData: { shared, port: port2 }, transferList: [port2], env: SHARE_ENV, stdout: true };
  const worker = new Worker(__filename, options);
  let printed = '';
  worker.stdout.on('data', (chunk) => (printed += chunk));
  // The worker goes on while this thread is blocked.
  Atomics.wait(shared, 0, 0);
  console.log('woken with', shared[0], process.env.SET_BY_WORKER);
  port1.on('message', (order) => console.log(order));
  port1.on('close', () => {
    console.log('its port has closed');
    worker.postMessage('fail');
  });
  worker.on('error', (error) => console.log(error.name, error.code, error instanceof TypeError));
  worker.on('exit', (code) => setImmediate(() => console.log('exit', code, JSON.stringify(printed))));
} else {
  const order = [];
  console.log('from the worker');
  setTimeout(() => {
    process.env.SET_BY_WORKER = 'yes';
    Atomics.store(workerData.shared, 0, 7);
    Atomics.notify(workerData.shared, 0);
    workerData.port.postMessage([...order, 'timer']);
    workerData.port.close();
  });
  setImmediate(() => order.push('immediate'));
  Promise.resolve().then(() => order.push('promise'));
  process.nextTick(() => order.push('tick'));
  parentPort.once('message', () => {
    throw Object.assign(new TypeError('x'), { name: 'Custom', code: 'MINE' });
  });
}
