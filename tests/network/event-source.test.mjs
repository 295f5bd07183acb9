import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { openPage } from "../support/engine.mjs";
import { serve } from "../support/server.mjs";
import { inPage } from "../support/shell.mjs";

const STREAM = { "content-type": "text/event-stream", "access-control-allow-origin": "*" };

test("it reconnects across origins with the last id, until the server says 204", async (t) => {
  const requests = [];
  const other = await serve(t, {
    "/events": ({ method, headers }, response) => {
      const count = requests.push(`${method} ${headers["last-event-id"]}`);
      if (count === 3) return response.writeHead(204, STREAM).end();
      response.writeHead(200, STREAM).end(`retry: 1\nid: ${count}\ndata: 第${count}次\n\n`);
    },
  });
  const tab = await openPage(t, (await serve(t, {})).origin);
  const listen = (url) =>
    new Promise((resolve) => {
      const events = [];
      const source = new EventSource(url);
      source.onmessage = ({ data }) => events.push(data);
      source.onerror = () => {
        events.push(source.readyState);
        if (source.readyState === EventSource.CLOSED) resolve(events);
      };
    });
  assert.deepEqual(await inPage(tab, listen, `${other.origin}/events`), ["第1次", 0, "第2次", 0, 2]);
  assert.deepEqual(requests, ["GET undefined", "GET 1", "GET 2"]);
});

test("events arrive while the stream is open, and close() hangs up", async (t) => {
  const bytes = Buffer.from("data: one\n\ndata: 二\n\n");
  const insideCharacter = bytes.length - 3;
  let stream;
  let closed;
  const { origin } = await serve(t, {
    "/events": (request, response) => {
      stream = response.writeHead(200, STREAM);
      closed = once(stream, "close");
      stream.write(bytes.subarray(0, insideCharacter));
    },
    "/more": (request, response) => stream.write(bytes.subarray(insideCharacter), () => response.end()),
  });
  const received = await inPage(await openPage(t, origin), async () => {
    const source = new EventSource("/events");
    const next = () => new Promise((resolve) => (source.onmessage = ({ data }) => resolve(data)));
    const first = await next();
    const [second] = await Promise.all([next(), fetch("/more")]);
    source.close();
    return [first, second];
  });
  assert.deepEqual(received, ["one", "二"]);
  await closed;
});
