// Packages that people really use, unchanged from npm.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";

const PROGRAMS = {
  "fastify serves axios, in each request's own async context": [
    `import { AsyncLocalStorage } from "node:async_hooks";
    import { setImmediate } from "node:timers/promises";
    import axios from "axios";
    import Fastify from "fastify";
    const user = new AsyncLocalStorage();
    const app = Fastify();
    app.addHook("onRequest", (request, reply, done) => user.run(request.query.name, done));
    app.get("/", async () => (await setImmediate(), { user: user.getStore() }));
    const url = await app.listen({ port: 0, host: "127.0.0.1" });
    const get = async (name) => (await axios.get(url, { params: { name }, proxy: false })).data.user;
    console.log(...(await Promise.all([get("ann"), get("bo")])));
    await app.close();`,
    "ann bo",
  ],
  "koa and ws share a server": [
    `import { once } from "node:events";
    import Koa from "koa";
    import WebSocket, { WebSocketServer } from "ws";
    const server = new Koa().use((context) => (context.body = "page")).listen(0, "127.0.0.1");
    new WebSocketServer({ server }).on("connection", (socket) => socket.send("news"));
    await once(server, "listening");
    const host = "127.0.0.1:" + server.address().port;
    const socket = new WebSocket("ws://" + host);
    const [message] = await once(socket, "message");
    console.log(await (await fetch("http://" + host)).text(), String(message));
    socket.close();
    server.close();`,
    "page news",
  ],
  "pino logs": [
    `import pino from "pino";
    pino({ base: null, timestamp: false }).child({ job: 1 }).warn("late");`,
    '{"level":40,"job":1,"msg":"late"}',
  ],
};

for (const [title, [source, line]] of Object.entries(PROGRAMS)) {
  test(title, async (t) => {
    const cwd = folderWith(t, { "main.mjs": source });
    symlinkSync(path.join(REPOSITORY, "node_modules"), path.join(cwd, "node_modules"));
    const { code, stdout, stderr } = await run(BINARY, ["node", "main.mjs"], { cwd });
    assert.deepEqual({ code, stdout }, { code: 0, stdout: `${line}\n` }, stderr);
  });
}
