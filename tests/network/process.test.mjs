// The network process: when it starts, what its death costs, and what it keeps from a page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { folder } from "../support/folder.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const processOf = async (shell, kind) => (await shell.command("ps")).processes.find((it) => it.kind === kind);

function hasInternetSockets(pid) {
  const own = readdirSync(`/proc/${pid}/fd`).map((descriptor) =>
    readlinkSync(`/proc/${pid}/fd/${descriptor}`),
  );
  const lines = readFileSync(`/proc/${pid}/net/tcp`, "utf8").split("\n");
  return lines.some((line) => own.includes(`socket:[${line.trim().split(/\s+/)[9]}]`));
}

test("it starts when first needed, in a sandbox, and holds the sockets", async (t) => {
  const [shell, { origin }] = [await startShell(t), await serve(t, {})];
  await shell.command("open about:blank");
  assert.equal(await processOf(shell, "network"), undefined);
  await assert.rejects(shell.command("kill network"), /not running/);

  const { pid } = await shell.command(`open ${origin}`);
  const [browser, network] = [await processOf(shell, "browser"), await processOf(shell, "network")];
  assert.deepEqual(network.sandbox, ["landlock", "seccomp"]);
  assert.deepEqual([browser.pid, network.pid].map(hasInternetSockets), [false, true]);
  const { processes } = await shell.command("ps");
  const { kind, site, tabs, memory, cpu } = processes.find((it) => it.pid === pid);
  assert.deepEqual(
    [kind, site, tabs, memory > 0, cpu > 0],
    ["renderer", "http://127.0.0.1", [2], true, true],
  );
});

test("its death fails what is in flight, and it comes back with cookies and tabs intact", async (t) => {
  const asked = Promise.withResolvers();
  const site = await serve(t, {
    "/": (_, response) => response.setHeader("set-cookie", "user=1; HttpOnly").end(),
    "/never": asked.resolve,
    "/part": (_, response) => response.write("part"),
    "/me": (request, response) => response.end(request.headers.cookie),
  });
  new WebSocketServer({ server: site.server });
  const shell = await startShell(t);
  const { pid } = await shell.command(`open ${site.origin}`);
  await shell.command(
    `eval 1 (async () => {
    const socket = new WebSocket("/"); await new Promise((open) => (socket.onopen = open));
    const body = (await fetch("part")).text();
    window.ends = [fetch("never"), body].map((it) => it.catch((error) => error.name));
    ends.push(new Promise((end) => (socket.onclose = ({ code }) => end(code))));
  })()`.replaceAll("\n", ""),
  );
  await asked.promise;
  const before = await processOf(shell, "network");
  await shell.command("kill network");
  assert.deepEqual((await shell.command("eval 1 Promise.all(ends)")).value, ["TypeError", "TypeError", 1006]);
  assert.equal((await shell.command("eval 1 fetch('me').then((it) => it.text())")).value, "user=1");
  assert.notEqual((await processOf(shell, "network")).pid, before.pid);
  assert.equal((await shell.command("ps")).tabs[0].pid, pid);
});

const typed =
  (type, body, more = {}) =>
  (_, response) =>
    response.writeHead(200, { "content-type": type, ...more }).end(body);

test("another origin's documents and data never reach a page's process", async (t) => {
  const withheld = {
    "/page": typed("text/html", "<!-- a --> <!DOCTYPE html><p>secret"),
    "/object": typed("application/json", '{ "secret": 1 }'),
    "/list": typed("application/json", '["secret"]'),
    "/guarded": typed("application/octet-stream", ")]}'\nsecret"),
    "/strict": typed("text/plain", "secret", { "x-content-type-options": "nosniff" }),
    "/feed": typed("application/xml", "<?xml version='1.0'?><secret/>"),
  };
  const given = {
    "/script": typed("text/javascript", "{ 'use'; }"),
    "/mislabelled": typed("text/html", "<!-- old\nvar a = 1;"),
    "/jsonp": typed("application/json", "Object({ a: 1 })"),
  };
  const other = await serve(t, { ...withheld, ...given });
  const paths = Object.keys({ ...withheld, ...given });
  const { origin } = await serve(t, {
    "/": paths
      .map((it) => `<script src="${other.origin}${it}" onload="console.log('${it}')"></script>`)
      .join(""),
  });
  const { stdout, stderr } = await runTabscope("run", "--lang", "en", origin);
  assert.deepEqual(stdout.trim().split("\n"), Object.keys(given));
  assert.match(stderr, /Opaque Response Blocking/);
});

test("a trace shows a navigation whole", async (t) => {
  const [{ port }, file] = [await serve(t, { "/": "<h1>Hello</h1>" }), folder(t)("t.json")];
  await runTabscope("run", "--trace", file, `localhost:${port}`);
  const { stdout } = await runTabscope(
    "trace",
    "show",
    "--kind",
    "stage",
    "--kind",
    "gui",
    "--lang",
    "en",
    file,
  );
  const stages =
    "is asked for,is looked up,connection is open,answers 200,is chosen,commits,parse,layout,paint";
  assert.match(stdout, new RegExp(stages.replaceAll(",", "[^]*")));
  assert.match(stdout, /┌ network/);
});
