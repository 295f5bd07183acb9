import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { openPage } from "../support/engine.mjs";
import { serve } from "../support/server.mjs";
import { inPage } from "../support/shell.mjs";

const outcomeOf = (url, init) =>
  fetch(url, init)
    .then((response) => response.text())
    .catch((error) => error.name);

const redirect = (request, response) => {
  const { code, to } = Object.fromEntries(new URL(request.url, "http://host").searchParams);
  response.writeHead(Number(code), { location: to, "access-control-allow-origin": "*" }).end();
};

for (const [encoding, compress] of Object.entries({
  gzip: gzipSync,
  deflate: deflateSync,
  br: brotliCompressSync,
})) {
  test(`${encoding} is offered and decoded, and a damaged body fails`, async (t) => {
    const headers = { "content-type": "text/html; charset=utf-8", "content-encoding": encoding };
    const page = `<title>压缩</title>${"<!-- 很长 -->".repeat(20_000)}`;
    const { origin } = await serve(t, {
      "/": (request, response) => response.writeHead(200, headers).end(compress(page)),
      "/damaged": (request, response) => response.writeHead(200, headers).end(Buffer.alloc(64, 0x11)),
      "/offer": (request, response) => response.end(request.headers["accept-encoding"]),
    });
    const tab = await openPage(t, origin);
    assert.equal(await tab.eval("document.title"), "压缩");
    assert.ok((await inPage(tab, outcomeOf, "/offer")).includes(encoding));
    assert.ok((await inPage(tab, outcomeOf, "/")) === page);
    assert.equal(await inPage(tab, outcomeOf, "/damaged"), "TypeError");
  });
}

test("a body that is cut short fails, and an abort hangs up", async (t) => {
  let hungUp;
  const { origin } = await serve(t, {
    "/short": (request, response) =>
      response.writeHead(200, { "content-length": 10 }).write("half", () => request.socket.end()),
    "/endless": (request, response) => {
      hungUp = once(response, "close");
      response.writeHead(200, { "content-type": "application/json" }).write("[");
    },
  });
  const tab = await openPage(t, origin);
  assert.equal(await inPage(tab, outcomeOf, "/short"), "TypeError");
  await inPage(tab, async () => {
    const controller = new AbortController();
    await fetch("/endless", { signal: controller.signal });
    controller.abort();
  });
  await hungUp;
});

test("a redirect keeps or drops the method and body by its code, and a loop ends", async (t) => {
  const { origin } = await serve(t, {
    "/redirect": redirect,
    "/loop": (request, response) => response.writeHead(302, { location: "/loop" }).end(),
    "/echo": async (request, response) => response.end(`${request.method} ${await text(request)}`),
  });
  const tab = await openPage(t, origin);
  const answers = [];
  for (const code of [301, 302, 303, 307, 308]) {
    answers.push(
      await inPage(tab, outcomeOf, `/redirect?code=${code}&to=/echo`, { method: "POST", body: "b" }),
    );
  }
  assert.deepEqual(answers, ["GET ", "GET ", "GET ", "POST b", "POST b"]);
  assert.equal(await inPage(tab, outcomeOf, "/loop"), "TypeError");
});

test("a login's cookies survive its redirect, each within its own rules", async (t) => {
  const cookies = [
    "id=1; HttpOnly",
    "theme=dark",
    "deep=1; Path=/deep",
    "old=1; Max-Age=0",
    "far=1; Domain=a.test",
  ];
  const echo = (request, response) => response.end(request.headers.cookie);
  const { origin } = await serve(t, {
    "/login": (request, response) =>
      response.writeHead(302, { location: "/home", "set-cookie": cookies }).end(),
    "/echo": echo,
    "/deep/echo": echo,
  });
  const tab = await openPage(t, `${origin}/login#top`);
  assert.equal(await tab.eval("location.href"), `${origin}/home#top`);
  assert.equal(await tab.eval("document.cookie = 'id=2'; document.cookie"), "theme=dark");
  assert.equal(await inPage(tab, outcomeOf, "/echo"), "id=1; theme=dark");
  assert.equal(await inPage(tab, outcomeOf, "/deep/echo"), "deep=1; id=1; theme=dark");
  assert.equal(await inPage(tab, outcomeOf, "/echo", { credentials: "omit" }), "");
});

test("a preflight names what is unusual, has no cookies, and can stop the request", async (t) => {
  const { origin } = await serve(t, {});
  const seen = [];
  const other = await serve(t, {
    "/api": ({ method, headers }, response) => {
      const asked = [headers["access-control-request-method"], headers["access-control-request-headers"]];
      seen.push([method, ...asked, headers.cookie].filter(Boolean).join(" "));
      response.writeHead(200, {
        "access-control-allow-origin": origin,
        "access-control-allow-credentials": "true",
        "access-control-allow-methods": "PUT",
        "access-control-allow-headers": "Content-Type, X-Token",
        "access-control-max-age": "0",
      });
      response.end("ok");
    },
  });
  const tab = await openPage(t, origin);
  await tab.eval("document.cookie = 'id=1'");
  const send = (init) => inPage(tab, outcomeOf, `${other.origin}/api`, init);
  const headers = { "X-Token": "t", "Content-Type": "application/json" };
  assert.equal(await send({ method: "POST", body: "plain" }), "ok");
  assert.equal(await send({ method: "PUT", headers, credentials: "include" }), "ok");
  assert.equal(await send({ method: "DELETE" }), "TypeError");
  assert.equal(await send({ headers: { Authorization: "a" } }), "TypeError");
  assert.deepEqual(seen, [
    "POST",
    "OPTIONS PUT content-type,x-token",
    "PUT id=1",
    "OPTIONS DELETE",
    "OPTIONS GET authorization",
  ]);
});

test("JSONP reaches another origin, and so does a beacon", async (t) => {
  const other = await serve(t, {
    "/jsonp": (request, response) =>
      response.writeHead(200, { "content-type": "text/javascript; charset=utf-8" }).end('answer("数据")'),
    "/beacon": async (request, response) => {
      other.server.emit("beacon", `${request.method} ${await text(request)}`);
      response.end();
    },
  });
  const tab = await openPage(t, (await serve(t, {})).origin);
  const beacon = once(other.server, "beacon");
  const jsonp = (src) =>
    new Promise((resolve) => {
      globalThis.answer = resolve;
      document.head.append(Object.assign(document.createElement("script"), { src }));
    });
  assert.equal(await inPage(tab, jsonp, `${other.origin}/jsonp`), "数据");
  assert.equal(await tab.eval(`navigator.sendBeacon("${other.origin}/beacon", "left")`), true);
  assert.deepEqual(await beacon, ["POST left"]);
});

test("a GBK page lends its encoding to its scripts and style sheets, but not to fetch", async (t) => {
  const gbk = (source) => Buffer.from(source.replace("中文", "\xd6\xd0\xce\xc4"), "latin1");
  const file = (type, source) => (request, response) =>
    response.writeHead(200, { "content-type": type }).end(gbk(source));
  const page = `<meta http-equiv="Content-Type" content="text/html; charset=gb2312">
    <link rel="stylesheet" href="/old.css"><script src="/old.js"></script><p id="box" class="中文">`;
  const { origin } = await serve(t, {
    "/": file("text/html", page),
    "/old.css": file("text/css", ".中文 { width: 7px }"),
    "/old.js": file("text/javascript", "var word = '中文'"),
  });
  const tab = await openPage(t, origin);
  assert.deepEqual(await tab.eval("[document.characterSet, word, box.offsetWidth]"), ["GBK", "中文", 7]);
  assert.match(await inPage(tab, outcomeOf, "/old.js"), /'\ufffd+'/);
});
