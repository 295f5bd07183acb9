import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { openPage } from "../support/engine.mjs";
import { serve } from "../support/server.mjs";
import { inPage } from "../support/shell.mjs";

async function openBesideServer(t, onConnection, options) {
  const { server, origin } = await serve(t, {});
  const sockets = new WebSocketServer({ server, ...options }).on("connection", onConnection);
  t.after(() => sockets.clients.forEach((socket) => socket.terminate()));
  return { tab: await openPage(t, origin), origin, sockets };
}

function eventsUntilClose() {
  const events = [];
  const socket = new WebSocket("/socket");
  socket.onopen = socket.onerror = ({ type }) => events.push(type);
  socket.onmessage = ({ data }) => events.push(data);
  return new Promise((resolve) => {
    socket.onclose = ({ code, reason, wasClean }) => resolve([...events, [code, reason, wasClean]]);
  });
}

test("text and bytes come back whole and in order", async (t) => {
  const { tab } = await openBesideServer(t, (socket) =>
    socket.on("message", (data, binary) => socket.send(data, { binary })),
  );
  const result = await inPage(tab, async () => {
    const socket = new WebSocket("/socket", ["chat", "other"]);
    socket.binaryType = "arraybuffer";
    await new Promise((resolve) => (socket.onopen = resolve));
    const sent = [
      "你好😀",
      "",
      new Blob(["ab"]),
      new Uint8Array([1, 2, 3]).subarray(1),
      new ArrayBuffer(3e6),
    ];
    for (const data of sent) socket.send(data);
    const buffered = socket.bufferedAmount;
    const received = [];
    socket.onmessage = ({ data }) => {
      if (received.push(data.byteLength ?? data) === sent.length) socket.close(4001, "再见");
    };
    const { code, reason, wasClean } = await new Promise((resolve) => (socket.onclose = resolve));
    return [socket.protocol, buffered, received, socket.bufferedAmount, code, reason, wasClean];
  });
  assert.deepEqual(result, ["chat", 3_000_014, ["你好😀", "", 2, 2, 3e6], 0, 4001, "再见", true]);
});

test("the handshake carries the origin and the cookies", async (t) => {
  const { tab, origin } = await openBesideServer(t, (socket, { headers }) => {
    socket.send(`${headers.origin} ${headers.cookie}`);
    socket.close();
  });
  await tab.eval("document.cookie = 'user=li'");
  assert.deepEqual(await inPage(tab, eventsUntilClose), ["open", `${origin} user=li`, [1005, "", true]]);
});

test("a ping is answered, and fragments are joined", async (t) => {
  const { tab } = await openBesideServer(t, async (socket) => {
    socket.send("first ", { fin: false });
    socket.ping();
    await once(socket, "pong");
    socket.send("second", { fin: true });
    socket.close(1001, "going away");
  });
  assert.deepEqual(await inPage(tab, eventsUntilClose), ["open", "first second", [1001, "going away", true]]);
});

test("a connection that drops closes uncleanly, with no error event", async (t) => {
  const { tab } = await openBesideServer(t, (socket, request) => request.socket.end());
  assert.deepEqual(await inPage(tab, eventsUntilClose), ["open", [1006, "", false]]);
});

test("a refused handshake is an error", async (t) => {
  const { tab } = await openBesideServer(t, () => {}, { verifyClient: () => false });
  assert.deepEqual(await inPage(tab, eventsUntilClose), ["error", [1006, "", false]]);
});

test("a worker has sockets, and they end with it", async (t) => {
  const { tab, sockets } = await openBesideServer(t, (socket) => socket.send("hello"));
  const closed = once(sockets, "connection").then(([socket]) => once(socket, "close"));
  const greeting = await inPage(tab, async () => {
    const source = `new WebSocket("ws://${location.host}").onmessage = ({ data }) => postMessage(data)`;
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    worker.terminate();
    return data;
  });
  assert.equal(greeting, "hello");
  await closed;
});
