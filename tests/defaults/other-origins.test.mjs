// What one site can learn of another, or do to its cookies. With ENGINE=chromium these run in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { openPage } from "../support/engine.mjs";
import { serve } from "../support/server.mjs";
import { inPage } from "../support/shell.mjs";

const answer = (headers, body) => (_, response) => response.writeHead(200, headers).end(body);

test("importScripts shows no text of another origin's script", async (t) => {
  const other = await serve(t, {
    "/unknown.js": "confidential",
    "/broken.js": "key confidential",
    "/throws.js": "throw new Error('confidential')",
  });
  const { origin } = await serve(t, {
    "/own.js": "confidential",
    "/moved.js": (_, response) => response.writeHead(302, { location: `${other.origin}/unknown.js` }).end(),
    "/worker.js": `onmessage = ({ data }) => postMessage(data.map((url) => {
      try { importScripts(url); } catch (error) { return error.name + (/confidential/.test(error.message + error.stack) ? " with the text" : ""); }
    }));`,
  });
  const urls = [
    ...["unknown", "broken", "throws"].map((name) => `${other.origin}/${name}.js`),
    "moved.js",
    "own.js",
  ];
  const ask = (urls) =>
    new Promise((end) =>
      Object.assign(new Worker("worker.js"), { onmessage: ({ data }) => end(data) }).postMessage(urls),
    );
  assert.deepEqual(await inPage(await openPage(t, origin), ask, urls), [
    ...Array(4).fill("NetworkError"),
    "ReferenceError with the text",
  ]);
});

test("nosniff keeps another origin's text from running as a script, and from applying as a style sheet", async (t) => {
  const text = { "content-type": "text/plain", "x-content-type-options": "nosniff" };
  const other = await serve(t, {
    "/script": answer(text, "var ran = true"),
    "/sheet": answer(text, "html { --applied: yes }"),
  });
  const tab = await openPage(
    t,
    (
      await serve(t, {
        "/": "<p>In quirks mode, a sheet may have any type.",
        "/sheet": answer(text, "html { --applied: yes }"),
      })
    ).origin,
  );
  const result = await inPage(
    tab,
    async (other) => {
      const load = (name, attributes) =>
        new Promise((end) =>
          document.head.append(
            Object.assign(document.createElement(name), { onload: end, onerror: end }, attributes),
          ),
        );
      await load("script", { src: `${other}/script` });
      for (const href of [`${other}/sheet`, "/sheet"]) await load("link", { rel: "stylesheet", href });
      return [typeof ran, getComputedStyle(document.documentElement).getPropertyValue("--applied")];
    },
    other.origin,
  );
  assert.deepEqual(result, ["undefined", ""]);
});

/** A tab at 127.0.0.1, whose server is also another site under the name localhost. */
async function twoSites(t, ...cookies) {
  const page = (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html><body>");
  const { server, origin, port } = await serve(t, {
    "*": page,
    "/favicon.ico": "",
    "/set": (request, response) =>
      response.setHeader("set-cookie", new URL(request.url, origin).searchParams.getAll("cookie")).end(),
    "/echo": (request, response) => response.end(request.headers.cookie),
  });
  const tab = await openPage(t, origin);
  const set = (...lines) => {
    const url = `${origin}/set?${new URLSearchParams(lines.map((line) => ["cookie", line]))}`;
    return inPage(tab, (url) => fetch(url, { mode: "no-cors", credentials: "include" }).then(() => {}), url);
  };
  await set(...cookies);

  /** The cookies that the navigation to `url` carried. */
  async function navigate(url, method = "get") {
    const arrival = (async () => {
      for (;;) {
        const [request] = await once(server, "request");
        if (request.url.startsWith(new URL(url).pathname)) return request.headers.cookie ?? "";
      }
    })();
    await inPage(
      tab,
      (action, method) =>
        document.body.appendChild(Object.assign(document.createElement("form"), { action, method })).submit(),
      url,
      method,
    );
    const carried = await arrival;
    await tab.wait(`location.href.startsWith("${url}") && document.readyState === "complete"`);
    return carried;
  }
  return { tab, set, navigate, home: origin, away: `http://localhost:${port}` };
}

test("a response to another site's page overwrites no cookie, unless it says SameSite=None", async (t) => {
  const { tab, set, navigate, home, away } = await twoSites(
    t,
    "id=real; HttpOnly",
    "lax=real; SameSite=Lax",
    "gone=real",
  );
  await navigate(`${away}/away`);
  await set("id=forged", "lax=forged; SameSite=Lax", "gone=; Max-Age=0", "strict=forged; SameSite=Strict");
  await navigate(`${home}/home`);
  assert.equal(
    await tab.eval(`fetch("/echo").then((response) => response.text())`),
    "id=real; lax=real; gone=real",
  );
});

test("a navigation from another site carries no Strict cookie, and a POST no Lax one", async (t) => {
  const { navigate, home, away } = await twoSites(t, "strict=1; SameSite=Strict", "lax=1; SameSite=Lax");
  assert.equal(await navigate(`${home}/same-site`, "post"), "strict=1; lax=1");
  await navigate(`${away}/first`);
  assert.equal(await navigate(`${home}/by-get`), "lax=1");
  await navigate(`${away}/second`);
  assert.equal(await navigate(`${home}/by-post`, "post"), "");
});

test("a server's cookie must keep the promise of its prefix", async (t) => {
  const { tab } = await twoSites(
    t,
    "__Secure-a=1",
    "__Host-b=1; Path=/",
    "__Host-c=1; Secure; Path=/echo",
    "__Host-d=1; Secure; Path=/",
  );
  assert.equal(await tab.eval(`fetch("/echo").then((response) => response.text())`), "__Host-d=1");
});
