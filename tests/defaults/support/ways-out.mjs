// The ways in which a page can send a request.

import { WebSocketServer } from "ws";
import { serve } from "../../support/server.mjs";

/** Each runs in the page, and settles once its request has succeeded or failed. */
export const WAYS_OUT = {
  fetch: (url) =>
    fetch(url, { mode: "no-cors" })
      .catch(() => {})
      .then(() => {}),
  "synchronous XMLHttpRequest": (url) => {
    const request = new XMLHttpRequest();
    request.open("POST", url, false);
    try {
      request.send();
    } catch {}
  },
  image: (url) =>
    new Promise((end) => Object.assign(new Image(), { onload: end, onerror: end, src: url })).then(() => {}),
  script: (url) =>
    new Promise((end) =>
      document.head.append(
        Object.assign(document.createElement("script"), { onload: end, onerror: end, src: url }),
      ),
    ).then(() => {}),
  "style sheet": (url) =>
    new Promise((end) =>
      document.head.append(
        Object.assign(document.createElement("link"), {
          onload: end,
          onerror: end,
          rel: "stylesheet",
          href: url,
        }),
      ),
    ).then(() => {}),
  WebSocket: (url) => new Promise((end) => (new WebSocket(url).onclose = () => end())),
  worker: (url) => {
    const source = `fetch("${url}", { mode: "no-cors" }).catch(() => {}).then(() => postMessage(0))`;
    return new Promise(
      (end) => (new Worker(URL.createObjectURL(new Blob([source]))).onmessage = () => end()),
    );
  },
};

/** These end the document when they succeed, so each needs a page of its own. */
export const NAVIGATIONS = {
  location: (url) => `<script>location.href = "${url}";</script>`,
  link: (url) => `<a href="${url}"></a><script>document.links[0].click();</script>`,
  form: (url) => `<form method="post" action="${url}"></form><script>document.forms[0].submit();</script>`,
};

/** A server at every address of this network, which notes the path of all that reaches it, WebSockets too. */
export async function serveEverywhere(t, routes = {}) {
  const reached = [];
  const { server, port } = await serve(t, { "*": "", ...routes }, { address: "::" });
  const note = ({ url }) => reached.push(decodeURIComponent(url.slice(1)));
  server.on("request", note).on("upgrade", note);
  const sockets = new WebSocketServer({ server }).on("connection", (socket) => socket.close());
  const at = (host, path = "") =>
    `http://${host.includes(":") ? `[${host}]` : host}:${port}/${encodeURI(path)}`;
  return { at, port, reached, sockets };
}

/** A route that sends its client on to the URL in its query. */
export function redirect(request, response) {
  response.writeHead(307, { location: new URL(request.url, "http://host").searchParams.get("to") }).end();
}
