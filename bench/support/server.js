// A loopback server that answers from memory, so that no figure includes the disk.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".txt": "text/plain" };

/** @param {string} folder */
export async function serveFolder(folder) {
  const files = new Map(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => path.extname(name) in TYPES)
      .map((name) => [`/${name}`, readFileSync(path.join(folder, name))]),
  );
  const server = createServer((request, response) => {
    const [name] = (request.url ?? "").split("?");
    response.statusCode = files.has(name) ? 200 : 404;
    response.setHeader("content-type", TYPES[path.extname(name)] ?? "text/html");
    response.end(files.get(name));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    base: `http://127.0.0.1:${port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
