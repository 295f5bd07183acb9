// The server for pages, on loopback, for the tests and the benchmark.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

/**
 * A route is a function that answers, or a body whose type follows from the path. `*` takes the other paths.
 * @typedef {Record<string, import("node:http").RequestListener | string | Buffer>} Routes
 */

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".map": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

/** A route for each file in a folder. They are read now, so no benchmark waits for the disk. @param {string} folder */
export function filesOf(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((file) => path.join(file.parentPath, file.name));
  return Object.fromEntries(files.map((file) => [`/${path.relative(folder, file)}`, readFileSync(file)]));
}

/**
 * Listens until `close` is called. `/` is an empty page unless it has a route.
 * @param {Routes} routes
 * @param {object} [options]
 * @param {import("node:http").Server} [options.server] One that speaks TLS, or that has listeners of its own.
 * @param {string} [options.address]
 * @param {number} [options.port]
 */
export async function listen(routes, { server = createServer(), address = "127.0.0.1", port = 0 } = {}) {
  /** Such as "GET /path?query", in the order of their arrival. @type {string[]} */
  const requests = [];
  /** @type {Set<import("node:net").Socket>} */
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("request", (request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url ?? "", "http://host");
    const route = routes[pathname] ?? routes["*"] ?? (pathname === "/" ? "<!doctype html>" : undefined);
    if (typeof route === "function") return route(request, response);
    response.statusCode = route === undefined ? 404 : 200;
    response.setHeader(
      "content-type",
      TYPES[route === routes["*"] ? "" : path.extname(pathname)] ?? "text/html",
    );
    response.end(route);
  });
  await once(server.listen(port, address), "listening");
  port = /** @type {import("node:net").AddressInfo} */ (server.address()).port;
  const host = `${address.includes(":") ? `[${address}]` : address}:${port}`;
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { server, port, host, origin: `http://${host}`, requests, close };
}

/**
 * Listens until the test ends.
 * @param {import("node:test").TestContext} t
 * @param {Parameters<typeof listen>} how
 */
export async function serve(t, ...how) {
  const site = await listen(...how);
  t.after(site.close);
  return site;
}
