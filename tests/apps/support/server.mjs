// Builds an app with Vite, and serves it on loopback beside the API.

import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as vite from "vite";
import { answerApi, echoWebSocket } from "./api.mjs";

const APPS = fileURLToPath(new URL("..", import.meta.url));
const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript" };

export function temporaryFolder(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "tabscope-app-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Works on a copy, so that neither Vite nor a test writes into the repository. */
function configure(t, app) {
  const folder = temporaryFolder(t);
  const root = path.join(folder, app);
  cpSync(path.join(APPS, app), root, { recursive: true });
  cpSync(path.join(APPS, "common.css"), path.join(folder, "common.css"));
  symlinkSync(path.join(APPS, "../../node_modules"), path.join(folder, "node_modules"));
  return { root, cacheDir: path.join(folder, "cache"), configFile: false, logLevel: "warn" };
}

async function listen(t, server, serveFile) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));
  server.on("request", (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    if (url.pathname.startsWith("/api/")) answerApi(request, response, url);
    else serveFile(request, response, url);
  });
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** The address of a production build. Paths without an extension get the app's page. */
export async function serveBuild(t, app) {
  const config = configure(t, app);
  await vite.build(config);
  return listen(t, createServer().on("upgrade", echoWebSocket), async (_, response, { pathname }) => {
    const file = path.join(config.root, "dist", path.extname(pathname) ? pathname : "index.html");
    const body = await readFile(file).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(file)] ?? "text/plain" })
      .end(body);
  });
}

/** The address of a Vite dev server, and the folder that it watches. */
export async function serveSources(t, app) {
  const server = createServer();
  let devServer;
  // Registered first, so that Vite has stopped before its folder goes.
  t.after(() => devServer?.close());
  const config = configure(t, app);
  devServer = await vite.createServer({ ...config, server: { middlewareMode: true, hmr: { server } } });
  const url = await listen(t, server, (request, response) => devServer.middlewares(request, response));
  return { url, root: config.root };
}
