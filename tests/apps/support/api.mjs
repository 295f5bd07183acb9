// The back end that the apps share.

import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";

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

export async function answerApi(request, response, url) {
  const query = url.searchParams.get("q")?.toLowerCase() ?? "";
  switch (url.pathname) {
    case "/api/cities":
      return reply(
        response,
        200,
        CITIES.filter(({ name }) => name.toLowerCase().startsWith(query)),
      );
    case "/api/echo":
      return reply(response, 200, await describe(request));
    case "/api/news":
      return sendNews(request, response);
    case "/api/never":
      return;
    default:
      return reply(response, 404, { error: `no ${url.pathname}` });
  }
}

const HANDSHAKE_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const CLOSE_OPCODE = 8;

/** A WebSocket that sends back every frame, each of which must be under 126 bytes. */
export function echoWebSocket(request, socket) {
  const accept = createHash("sha1")
    .update(`${request.headers["sec-websocket-key"]}${HANDSHAKE_GUID}`)
    .digest("base64");
  const headers = [
    "Upgrade: websocket",
    "Connection: Upgrade",
    `Sec-WebSocket-Accept: ${accept}`,
    "Sec-WebSocket-Protocol: chat",
  ];
  socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join("\r\n")}\r\n\r\n`);
  let pending = Buffer.alloc(0);
  socket.on("error", () => socket.destroy());
  socket.on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (
      let length;
      pending.length >= 6 + (length = pending[1] & 0x7f);
      pending = pending.subarray(6 + length)
    ) {
      const payload = pending.subarray(6, 6 + length).map((byte, i) => byte ^ pending[2 + (i % 4)]);
      socket.write(Buffer.of(pending[0], length, ...payload));
      if ((pending[0] & 0x0f) === CLOSE_OPCODE) socket.end();
    }
  });
}
