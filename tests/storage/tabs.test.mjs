// Locks and databases between tabs, and what becomes of them when a tab goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const PAGE = `<script>
  const result = (request) => new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
  const finished = (transaction) => new Promise((resolve) => {
    transaction.oncomplete = transaction.onabort = ({ type }) => resolve(transaction.error?.name ?? type);
  });
  async function connect() {
    const request = indexedDB.open("notes");
    request.onupgradeneeded = () => request.result.createObjectStore("notes");
    window.database = await result(request);
  }
  const notes = (mode) => database.transaction("notes", mode).objectStore("notes");
  const write = (value, key) => finished(notes("readwrite").put(value, key).transaction);
  const read = (key) => result(notes().get(key));
  /** Takes a lock, and writes in a transaction that never ends. */
  const holdBoth = () => new Promise((resolve) => navigator.locks.request("door", () => new Promise(() => {
    const store = notes("readwrite");
    const spin = () => (store.get(1).onsuccess = spin);
    store.put("uncommitted", 1).onsuccess = () => (resolve(), spin());
  })));
</script>`;

async function openTabs(t, count) {
  const [{ origin }, shell] = [await serve(t, { "*": PAGE }), await startShell(t)];
  const tabs = [];
  while (tabs.length < count) {
    tabs.push(await shell.open(`${origin}/page`));
    await tabs.at(-1).eval("connect()");
  }
  return { shell, tabs };
}

for (const command of ["kill", "close", "reload"]) {
  test(`${command} releases a tab's lock and aborts its transaction`, async (t) => {
    const { shell, tabs } = await openTabs(t, 2);
    const [holder, waiter] = tabs;
    await holder.eval("write('committed', 1).then(holdBoth)");
    await waiter.eval("both = Promise.all([navigator.locks.request('door', () => 'granted'), read(1)]); 0");
    assert.equal(await waiter.eval("navigator.locks.query().then(({ pending }) => pending.length)"), 1);
    await shell.command(`${command} ${holder.number}`);
    assert.deepEqual(await waiter.eval("both"), ["granted", "committed"]);
  });
}

test("a frame that is removed releases its lock and aborts its transaction", async (t) => {
  const [tab] = (await openTabs(t, 1)).tabs;
  await tab.eval(
    "frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: 'frame' })); 0",
  );
  await tab.wait("frame.contentWindow.connect");
  await tab.eval("frame.contentWindow.eval('connect().then(holdBoth)')");
  const both = "Promise.all([navigator.locks.request('door', () => 'granted'), result(notes().count())])";
  assert.deepEqual(await tab.eval(`both = ${both}; frame.remove(); both`), ["granted", 0]);
});

test("an upgrade waits for another tab's connection, until that tab dies", async (t) => {
  const { shell, tabs } = await openTabs(t, 2);
  const [old, young] = tabs;
  await old.eval("database.onversionchange = ({ newVersion }) => (window.asked = newVersion); 0");
  await young.eval(
    `database.close(); request = indexedDB.open("notes", 2); new Promise((end) => (request.onblocked = () => end()))`,
  );
  assert.equal(await old.eval("asked"), 2);
  await young.eval("opened = result(request); 0");
  await shell.command(`kill ${old.number}`);
  assert.equal(await young.eval("opened.then(({ version }) => version)"), 2);
});

test("databases and locks belong to the origin, and an opaque one has none", async (t) => {
  const { shell, tabs } = await openTabs(t, 1);
  await tabs[0].eval("new Promise((end) => navigator.locks.request('door', () => new Promise(() => end())))");
  const stranger = await shell.open((await serve(t, {})).origin);
  assert.deepEqual(await stranger.eval("indexedDB.databases()"), []);
  assert.deepEqual(await stranger.eval("navigator.locks.query()"), { held: [], pending: [] });
  assert.deepEqual(await tabs[0].eval("indexedDB.databases()"), [{ name: "notes", version: 1 }]);

  const opaque = await shell.open("data:text/html,");
  await assert.rejects(opaque.eval("indexedDB.open('notes')"), /SecurityError/);
  await assert.rejects(opaque.eval("navigator.locks.request('door', () => {})"), /SecurityError/);
});

test("a transaction that passes the quota aborts, and deleting makes room", async (t) => {
  const [tab] = (await openTabs(t, 1)).tabs;
  assert.equal(await tab.eval("navigator.storage.estimate().then(({ quota }) => quota / 2 ** 20)"), 256);
  await tab.eval("block = new ArrayBuffer(60 * 2 ** 20); 0");
  for (const key of [1, 2, 3, 4]) assert.equal(await tab.eval(`write(block, ${key})`), "complete");
  assert.equal(await tab.eval("write(block, 5)"), "QuotaExceededError");
  await assert.rejects(tab.eval("write(new ArrayBuffer(65 * 2 ** 20), 5)"), /DataCloneError/);
  assert.equal(await tab.eval("finished(notes('readwrite').clear().transaction)"), "complete");
  assert.ok((await tab.eval("navigator.storage.estimate().then(({ usage }) => usage)")) < 10_000);
});
