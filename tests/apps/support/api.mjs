// The back end that the apps share.

import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";

const CITIES = [
  { id: 1, name: "Lisbon", local: "Lisboa", people: 545 },
  { id: 2, name: "Beijing", local: "北京", people: 21893 },
  { id: 3, name: "Bergen", local: "Bergen", people: 291 },
  { id: 4, name: "Bangkok", local: "Krung Thep", people: 10539 },
];

function reply(response, status, value) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

async function describe(request) {
  const { method, headers } = request;
  const body = new Response(await buffer(request), {
    headers: { "content-type": headers["content-type"] ?? "" },
  });
  if (!/form/.test(headers["content-type"])) return { method, headers, text: await body.text() };
  const fields = {};
  for (const [name, value] of await body.formData()) {
    fields[name] = typeof value === "string" ? value : `${value.name}: ${await value.text()}`;
  }
  return { method, headers, fields };
}

/** Two events a connection, so that a client has to reconnect and say where it was. */
function sendNews(request, response) {
  const last = Number(request.headers["last-event-id"] ?? 0);
  response.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 10\n\n");
  if (last >= 4) return;
  for (const id of [last + 1, last + 2]) response.write(`id: ${id}\nevent: news\ndata: 第${id}条\n\n`);
  response.end();
}

function findCities(request) {
  const query = new URL(request.url, "http://host").searchParams.get("q")?.toLowerCase() ?? "";
  return CITIES.filter(({ name }) => name.toLowerCase().startsWith(query));
}

function sendCityItems(request, response) {
  const items = findCities(request).map(({ name }) => `<li>${name}</li>`);
  response.writeHead(200, { "content-type": "text/html" }).end(items.join(""));
}

export const API = {
  "/api/cities": (request, response) => reply(response, 200, findCities(request)),
  "/api/city-items": sendCityItems,
  "/api/echo": async (request, response) => reply(response, 200, await describe(request)),
  "/api/missing": (request, response) => reply(response, 404, { error: `no ${request.url}` }),
  "/api/never": () => {},
  "/api/news": sendNews,
};

export function echoWebSockets(server) {
  new WebSocketServer({ server, handleProtocols: () => "chat" }).on("connection", (socket) =>
    socket.on("message", (data, binary) => socket.send(data, { binary })),
  );
}
