// Proxies that note where they were asked to go, and then go to that port on loopback.

import { once } from "node:events";
import { request as forward } from "node:http";
import { connect, createServer } from "node:net";
import { serve } from "../../support/server.mjs";

function tunnel(t, client, port, greeting) {
  const server = connect(port, "127.0.0.1", () => (client.write(greeting), client.pipe(server).pipe(client)));
  const close = () => (client.destroy(), server.destroy());
  client.on("error", close);
  server.on("error", close);
  t.after(close);
}

export async function httpProxy(t) {
  const targets = [];
  const { server, origin } = await serve(t, {
    "*": (request, response) => {
      const { host, port, pathname, search } = new URL(request.url);
      targets.push(host);
      const { method, headers } = request;
      const onward = forward({
        host: "127.0.0.1",
        port,
        path: pathname + search,
        method,
        headers,
        agent: false,
      });
      onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
      request.pipe(onward.on("error", () => response.destroy()));
    },
  });
  server.on("connect", ({ url }, client) => {
    targets.push(url);
    tunnel(t, client, url.split(":").at(-1), "HTTP/1.1 200 OK\r\n\r\n");
  });
  return { url: origin, targets };
}

const BY_NAME = 3;

/** SOCKS 5 with no password, for names and IPv4 addresses: RFC 1928. */
export async function socksProxy(t) {
  const targets = [];
  const server = createServer((client) => {
    client.once("data", () => {
      client.write(Buffer.of(5, 0));
      client.once("data", (request) => {
        const host = request[3] === BY_NAME ? request.subarray(5, -2) : request.subarray(4, -2).join(".");
        const port = request.readUInt16BE(request.length - 2);
        targets.push(`${host}:${port}`);
        tunnel(t, client, port, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      });
    });
    t.after(() => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { host: `127.0.0.1:${server.address().port}`, targets };
}
