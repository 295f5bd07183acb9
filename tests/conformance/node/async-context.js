// Each reaction and callback runs in the store that asked for it, whoever settles the promise, and in the usual order.
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { EventEmitterAsyncResource } = require('node:events');
const { channel } = require('node:diagnostics_channel');
const fs = require('node:fs');
const http = require('node:http');
const vm = require('node:vm');

const storage = new AsyncLocalStorage();
const say = (where) => console.log(`${where}: ${storage.getStore()}`);
const inside = (store, steps) => storage.run(store, steps);
const turn = () => new Promise((resolve) => setImmediate(resolve));

// These wait from before the first store.
const early = Promise.withResolvers();
early.promise.catch(() => say('early catch'));
(async () => {
  try { await early.promise; } catch { say('early await'); }
})();

async function promises() {
  inside('rejecter', () => early.reject());
  const shared = Promise.withResolvers();
  for (const name of ['a', 'b']) {
    inside(name, async () => {
      shared.promise.then(() => say('then')).finally(() => say('finally'));
      queueMicrotask(() => say('microtask'));
      await 0;
      say('value');
      await shared.promise;
      say('shared');
      storage.enterWith(`${name} again`);
      for await (const _ of [1]) say('for await');
      await Promise.all([1, shared.promise]);
      say('all');
    });
  }
  shared.promise.then(() => say('outside'));
  await turn();
  inside('resolver', shared.resolve);
  await turn();
  class Sub extends Promise {}
  let resolve;
  const sub = new Sub((given) => (resolve = given));
  inside('sub', async () => { sub.then(() => say('subclass then')); await sub; say('subclass await'); });
  await turn();
  inside('resolver', resolve);
  async function* numbers() { await turn(); say('generator'); yield 1; say('generator again'); }
  const generator = numbers();
  await inside('first', () => generator.next());
  await inside('second', () => generator.next());
  await inside('vm', () => vm.runInNewContext('(async () => { await turn(); say("other realm") })()', { say, turn }));
  console.log(Promise.resolve(1), Promise.prototype.constructor === Promise);
}

async function callbacks() {
  const wait = (store, start) => new Promise((done) => inside(store, () => start(() => done(say('callback')))));
  await wait('file', (done) => fs.readFile(__filename, done));
  await wait('zlib', (done) => require('node:zlib').gzip('text', done));
  await wait('port', (done) => {
    const { port1, port2 } = new MessageChannel();
    inside('listener', () => port1.once('message', done));
    inside('sender', () => port2.postMessage(1));
  });
  await wait('tick', process.nextTick);
  await wait('timer', (done) => {
    const timer = setTimeout(done, 1);
    inside('refresher', () => timer.refresh());
  });
  await wait('thrower', (done) => {
    process.once('uncaughtException', done);
    setImmediate(() => { throw new Error(); });
  });
  await wait('rejection', (done) => {
    process.once('unhandledRejection', done);
    Promise.reject(new Error());
  });
  const server = http.createServer((request, response) => response.end('hi'));
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const options = { port: server.address().port, host: '127.0.0.1', agent: new http.Agent({ keepAlive: true, maxSockets: 1 }) };
  const get = (done) => http.get(options, (response) => response.resume().on('end', done));
  await Promise.all([wait('first request', get), wait('same socket', get)]);
  options.agent.destroy();
  server.close();
}

function bindings() {
  const other = new AsyncLocalStorage({ defaultValue: 'default', name: 'other' });
  inside('outer', () => other.run('x', () => storage.exit(() => say(`exit, ${other.getStore()}`))));
  console.log(other.getStore(), other.name);
  inside('snapshot', AsyncLocalStorage.snapshot)(say, 'restored');
  inside('resource', () => new AsyncResource('job')).runInAsyncScope(say, null, 'scope');
  inside('emitter', () => new EventEmitterAsyncResource({ name: 'bus' })).on('x', say).emit('x', 'listener');
  channel('jobs').bindStore(storage, (job) => job.id);
  channel('jobs').runStores({ id: 7 }, say, null, 'channel');
}

promises().then(callbacks).then(bindings);
