// Serves app/ and a small API. It keeps no state and delays nothing.
const { once } = require("node:events");
const { readFile } = require("node:fs/promises");
const { createServer } = require("node:http");
const { basename, extname, join } = require("node:path");

const CITIES = ["Palermo", "Paris", "Perth", "Porto"];
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript" };
const API = {
  "/api/cart": (query) => ({ items: [query.get("add")] }),
  "/api/cities": (query) => CITIES.filter((city) => city.startsWith(query.get("q"))),
  "/api/orders": () => ["Kettle", "Teapot"],
  "/api/region": () => ({ region: "Europe" }),
  "/api/user": () => ({ name: "Ada" }),
};

async function respond(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  if (pathname in API) {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(API[pathname](searchParams)));
    return;
  }
  try {
    const file = await readFile(join(__dirname, "app", basename(pathname)));
    response.writeHead(200, { "content-type": TYPES[extname(pathname)] }).end(file);
  } catch {
    response.writeHead(404).end();
  }
}

/** Listens on a free port, so that several runs can go on at once. */
exports.startServer = async () => {
  const server = createServer(respond).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
};
