// Atomics.waitAsync blocks no thread, is woken from any thread, the oldest first, and does not keep the process alive.
const { Worker, isMainThread, workerData } = require('node:worker_threads');
async function main() {
  const shared = new Int32Array(new SharedArrayBuffer(16), 4);
  const alive = setInterval(() => {}, 1000);
  console.log(Atomics.waitAsync(shared, 0, 1), Atomics.waitAsync(shared, 0, 0, 0));
  console.log(await Atomics.waitAsync(shared, 0, 0, 5).value, Atomics.notify(shared, 0));
  const [first, second] = [1, 2].map((name) => Atomics.waitAsync(shared, 1, 0).value.then((result) => [name, result]));
  console.log(Atomics.notify(shared, 0), Atomics.notify(shared, 1, 1), await Promise.race([second, first]));
  new Worker(__filename, { workerData: shared.buffer });
  console.log(await second);
  Atomics.waitAsync(shared, 2, 0).value.then(() => console.log('never'));
  clearInterval(alive);
}
if (isMainThread) main();
else Atomics.notify(new Int32Array(workerData), 2);
