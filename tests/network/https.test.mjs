// Needs `openssl` on PATH, to make a certificate that lasts for the test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import path from "node:path";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { runTabscope, startShell } from "../support/shell.mjs";
import { folderWith, inPage, serve } from "./support.mjs";

/** Serves with a certificate for `name`, from an authority of its own whose file is `authority`. */
async function serveSecurely(t, name, routes = {}) {
  const cwd = folderWith(t, {});
  const issue = (stem, options) => {
    const common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    const words = `${common} -subj /CN=${stem} -keyout ${stem}.key -out ${stem}.pem ${options}`;
    execFileSync("openssl", words.trim().split(" "), { cwd, stdio: "pipe" });
  };
  issue("ca", "");
  issue("site", `-CA ca.pem -CAkey ca.key -addext subjectAltName=${name} -addext basicConstraints=CA:FALSE`);
  const [key, cert] = ["site.key", "site.pem"].map((file) => readFileSync(path.join(cwd, file)));
  const { server, host } = await serve(t, routes, createServer({ key, cert }));
  return { server, origin: `https://${host}`, authority: path.join(cwd, "ca.pem") };
}

function trust(t, authority) {
  const { env } = process;
  process.env = { ...env, SSL_CERT_FILE: authority };
  t.after(() => (process.env = env));
}

test("SSL_CERT_FILE makes a private authority trusted, for pages, fetch and sockets", async (t) => {
  const { server, origin, authority } = await serveSecurely(t, "IP:127.0.0.1", {
    "/echo": (request, response) => response.end(request.headers.cookie),
  });
  new WebSocketServer({ server }).on("connection", (socket) => socket.close(4000));
  trust(t, authority);
  const tab = await (await startShell(t)).open(origin);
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
  const { origin, authority } = await serveSecurely(t, "DNS:other.test");
  trust(t, authority);
  const { code, stderr } = await runTabscope("run", origin);
  assert.equal(code, 1);
  assert.match(stderr, /^.*certificate.*\n$/);
});
