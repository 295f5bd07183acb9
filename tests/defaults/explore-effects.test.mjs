// An effect that exploring cannot contain happens once, unless --live asks for more.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, start } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { explore, HARMLESS_RACE } from "./support/explore.mjs";

/** A server that notes each request under /orders, and each WebSocket message, before it answers. */
async function serveOrders(t, routes = {}) {
  const orders = [];
  const take = (request, response) => {
    orders.push(request.method);
    response.setHeader("connection", "close").end("taken");
  };
  const site = await serve(t, { "/orders": take, ...routes });
  new WebSocketServer({ server: site.server }).on("connection", (socket) =>
    socket.on("message", () => (orders.push("message"), socket.close())),
  );
  return { ...site, orders };
}

function exploreScript(t, source, ...options) {
  const cwd = folderWith(t, { "main.js": `${source}\n${HARMLESS_RACE.node}` });
  return explore(["--node", "--runs", "8", ...options, "main.js"], { cwd });
}

function assertStoppedByEffect({ code, stopped_by, exhausted, kinds, left_out, runs }) {
  assert.deepEqual(
    { code, stopped_by, exhausted, runs },
    { code: 4, stopped_by: "effect", exhausted: false, runs: 1 },
  );
  assert.ok(kinds.includes("effect"), `${kinds}`);
  assert.match(left_out.find(({ kind }) => kind === "effect").text, /--live/);
}

const request = (method) => (site) =>
  `require("http").request("${site.origin}/orders", { method: "${method}" }, (response) => response.resume()).end();`;
const sendOnWebSocket = (url) =>
  `const socket = new WebSocket(${url}); socket.onopen = () => socket.send("buy");`;

for (const [name, sourceFor] of Object.entries({
  "a POST by http.request": request("POST"),
  "a DELETE by http.request": request("DELETE"),
  "bytes on a socket": ({ port }) =>
    `require("net").connect(${port}, "127.0.0.1").resume().write("PUT /orders HTTP/1.0\\r\\n\\r\\n");`,
  "a POST after a GET on one connection": ({ port }) =>
    `require("net").connect(${port}, "127.0.0.1").resume()
      .write("GET / HTTP/1.1\\r\\nHost: a\\r\\n\\r\\nPOST /orders HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n");`,
  "a WebSocket message": ({ host }) => sendOnWebSocket(`"ws://${host}"`),
})) {
  test(`a script's effect happens once: ${name}`, async (t) => {
    const site = await serveOrders(t);
    const report = await exploreScript(t, sourceFor(site), "--jobs", "4");
    assert.equal(site.orders.length, 1);
    assertStoppedByEffect(report);
  });
}

test("an effect that only a later order has does not happen at all", async (t) => {
  const site = await serveOrders(t);
  const { stopped_by, code } = await exploreScript(
    t,
    `let late = false;
    setTimeout(() => (late = true));
    setImmediate(() => { if (!late) ${request("POST")(site)} });`,
  );
  assert.deepEqual(site.orders, []);
  assert.equal(stopped_by, "effect");
  assert.notEqual(code, 0);
});

test("a script signals another process once", async (t) => {
  const listen = `process.on("SIGUSR2", () => console.log("signal"));
    process.stdin.resume().on("end", () => setTimeout(() => {}, 50));
    console.log("ready");`;
  const listener = start(t, NODE, ["-e", listen], { input: null });
  await listener.prints(/ready/);
  const report = await exploreScript(t, `process.kill(${listener.child.pid}, "SIGUSR2");`);
  listener.child.stdin.end();
  assert.equal((await listener.ended).stdout, "ready\nsignal\n");
  assertStoppedByEffect(report);
});

for (const [place, script] of Object.entries({
  "a page": `${sendOnWebSocket(`"/"`)} socket.onclose = () => (window.ordered = true);`,
  "a worker": `new Worker("worker.js").onmessage = () => (window.ordered = true);`,
})) {
  test(`${place} sends a WebSocket message once`, async (t) => {
    const site = await serveOrders(t, {
      "/": `<script>${script} fetch("/"); ${HARMLESS_RACE.page}</script>`,
      "/worker.js": `${sendOnWebSocket(`"/"`)} socket.onclose = () => postMessage(0);`,
    });
    const report = await explore(["--runs", "8", "--until", "window.ordered", site.origin]);
    assert.deepEqual(site.orders, ["message"]);
    assertStoppedByEffect(report);
  });
}

test("the report in words says why the search stopped, and how to go on", async (t) => {
  const cwd = folderWith(t, { "main.js": request("POST")(await serveOrders(t)) + HARMLESS_RACE.node });
  const { code, stdout } = await run(
    BINARY,
    ["explore", "--lang", "en", "--runs", "8", "--node", "main.js"],
    { cwd },
  );
  assert.match(stdout, /--live/);
  assert.doesNotMatch(stdout, /was exhausted/);
  assert.equal(code, 4);
});

test("with --live the effect happens in every run", async (t) => {
  const site = await serveOrders(t);
  const { runs, runs_to_explain, stopped_by } = await exploreScript(t, request("POST")(site), "--live");
  assert.ok(runs > 1 && stopped_by !== "effect");
  assert.equal(site.orders.length, runs + runs_to_explain);
});

for (const [name, sourceFor] of Object.entries({
  "a GET": request("GET"),
  "a HEAD": request("HEAD"),
  "a POST by fetch, whose response is reused": ({ origin }) =>
    `fetch("${origin}/orders", { method: "POST" });`,
  "a POST to its own server": () => `const http = require("http");
    const server = http.createServer((_, response) => response.end(() => server.close())).listen(0, "127.0.0.1", () =>
      http.request({ host: "127.0.0.1", port: server.address().port, method: "POST", agent: false }, (response) => response.resume()).end());`,
  "asking whether a process lives": () => `process.kill(${process.pid}, 0);`,
})) {
  test(`the search goes on after ${name}`, async (t) => {
    const site = await serveOrders(t);
    const { runs, stopped_by, kinds } = await exploreScript(t, sourceFor(site));
    assert.ok(site.orders.filter((method) => method === "POST").length <= 1);
    assert.ok(runs > 1 && stopped_by !== "effect", `${runs} runs, stopped by ${stopped_by}`);
    assert.equal(kinds?.includes("effect"), false);
  });
}
