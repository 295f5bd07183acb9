// One shared worker for the tabs of an origin: when it starts, when it ends, and what it can reach.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const ROUTES = {
  "/page": `<script>
    function connect(options) {
      window.worker = new SharedWorker("worker.js", options);
      worker.port.start();
    }
    /** Has the worker evaluate the code. */
    const ask = (code, ...transfer) => new Promise((resolve) => {
      worker.port.addEventListener("message", ({ data }) => resolve(data), { once: true });
      worker.port.postMessage(code, transfer);
    });
    connect();
  </script>`,
  "/worker.js": `
    var count = 0;
    onconnect = ({ source }) => {
      source.onmessage = async ({ data, ports }) => source.postMessage(await eval(data));
    };`,
};

async function setUp(t) {
  const [{ origin }, shell] = [await serve(t, ROUTES), await startShell(t)];
  const workers = async () => (await shell.command("ps")).tabs.filter(({ url }) => url.endsWith("worker.js"));
  return { shell, workers, open: () => shell.open(`${origin}/page`) };
}

test("a worker outlives the tab that started it, and ends with the last", async (t) => {
  const { shell, open, workers } = await setUp(t);
  const first = await open();
  assert.equal(await first.eval("ask('++count')"), 1);
  const second = await open();
  assert.equal(await second.eval("ask('++count')"), 2);
  const [worker, ...others] = await workers();
  assert.deepEqual([others, [first.pid, second.pid].includes(worker.pid)], [[], false]);

  await shell.command(`kill ${first.number}`);
  assert.equal(await second.eval("ask('++count')"), 3);
  await shell.command(`close ${second.number}`);
  assert.equal(await (await open()).eval("ask('++count')"), 1);
});

test("another name or another origin has another worker", async (t) => {
  const { shell, open } = await setUp(t);
  const tab = await open();
  await tab.eval("ask('++count')");
  assert.deepEqual(await tab.eval("connect('other'); ask('[name, ++count]')"), ["other", 1]);
  const stranger = await shell.open(`${(await serve(t, ROUTES)).origin}/page`);
  assert.equal(await stranger.eval("ask('++count')"), 1);
});

test("a worker that has closed or crashed is started anew, and loses its locks", async (t) => {
  const { shell, open, workers } = await setUp(t);
  const tab = await open();
  const endings = [
    () => tab.eval("worker.port.postMessage('close()')"),
    async () => shell.command(`kill ${(await workers()).at(-1).tab}`),
  ];
  for (const end of endings) {
    const takeLock =
      "new Promise((done) => navigator.locks.request('door', () => new Promise(() => done(++count))))";
    assert.equal(await tab.eval(`ask("${takeLock}")`), 1);
    await end();
    await tab.eval("navigator.locks.request('door', () => connect())");
  }
  assert.equal(await tab.eval("ask('++count')"), 1);
});

test("a worker takes ports, broadcasts and requests for its origin", async (t) => {
  const tab = await (await setUp(t)).open();
  const throughPort = `const { port1, port2 } = new MessageChannel();
    await ask("ports[0].postMessage(location.pathname)", port2);
    new Promise((end) => (port1.onmessage = ({ data }) => end(data)))`;
  assert.equal(await tab.eval(throughPort.replaceAll("\n", "")), "/worker.js");
  await tab.eval(
    "heard = new Promise((end) => (new BroadcastChannel('news').onmessage = ({ data }) => end(data))); 0",
  );
  await tab.eval(
    `ask("fetch('page').then(({ status }) => new BroadcastChannel('news').postMessage(status))")`,
  );
  assert.equal(await tab.eval("heard"), 200);
});

test("a missing script, or another type than the running worker's, is an error event", async (t) => {
  const tab = await (await setUp(t)).open();
  await tab.eval("ask('0')");
  for (const parameters of ["'missing.js'", "'worker.js', { type: 'module' }"]) {
    const failure = `new Promise((end) => (new SharedWorker(${parameters}).onerror = ({ type }) => end(type)))`;
    assert.equal(await tab.eval(failure), "error");
  }
});
