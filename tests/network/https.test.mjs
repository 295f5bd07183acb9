import assert from "node:assert/strict";
import { createServer } from "node:https";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { BINARY, run, runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { inPage, startShellWith } from "../support/shell.mjs";
import { certificateFor } from "../support/tls.mjs";

async function serveSecurely(t, name, routes = {}) {
  const { key, cert, authority } = certificateFor(t, name);
  const { server, host } = await serve(t, routes, { server: createServer({ key, cert }) });
  return { server, origin: `https://${host}`, env: { SSL_CERT_FILE: authority } };
}

test("SSL_CERT_FILE makes a private authority trusted, for pages, fetch and sockets", async (t) => {
  const { server, origin, env } = await serveSecurely(t, "IP:127.0.0.1", {
    "/echo": (request, response) => response.end(request.headers.cookie),
  });
  new WebSocketServer({ server }).on("connection", (socket) => socket.close(4000));
  const tab = await (await startShellWith(t, { env })).open(origin);
  const result = await inPage(tab, async () => {
    document.cookie = "id=1; Secure";
    const { code } = await new Promise((resolve) => (new WebSocket("/").onclose = resolve));
    return [isSecureContext, await (await fetch("/echo")).text(), code];
  });
  assert.deepEqual(result, [true, "id=1", 4000]);
});

test("an unknown authority is refused in one line", async (t) => {
  const { origin } = await serveSecurely(t, "IP:127.0.0.1");
  const { code, stderr } = await runTabscope("run", origin);
  assert.equal(code, 1);
  assert.match(stderr, /^.*certificate.*\n$/);
});

test("a certificate for another name is refused in one line", async (t) => {
  const { origin, env } = await serveSecurely(t, "DNS:other.test");
  const { code, stderr } = await run(BINARY, ["run", origin], { env });
  assert.equal(code, 1);
  assert.match(stderr, /^.*certificate.*\n$/);
});
