// Servers that a browser meets every day. With ENGINE=chromium all but the first two of these run in Chromium.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import { buffer, text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { serveSources } from "../apps/support/vite.mjs";
import { openPage } from "../support/engine.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { inPage, startShellWith } from "../support/shell.mjs";
import { certificateFor } from "../support/tls.mjs";

const inEncoding = (charset, body) => (_, response) =>
  response.writeHead(200, { "content-type": `text/html; charset=${charset}` }).end(body);

// The others run while the first waits.
describe("the HTTP client", { concurrency: 2 }, () => {
  test("an upload outlasts a server that reads nothing for 45 s", async (t) => {
    const size = 24 * 2 ** 20;
    const { origin } = await serve(t, {
      "/": `<script>
        fetch("/upload", { method: "POST", body: new Uint8Array(${size}) }).then((response) => response.text()).then(console.log, console.log);
      </script>`,
      "/upload": async (request, response) => {
        await sleep(45_000);
        response.end(await buffer(request).then(({ length }) => `${length}`, String));
      },
    });
    const { stdout, stderr } = await runTabscope("run", "--timeout", "110", "--hang-timeout", "60", origin);
    assert.deepEqual({ stdout, stderr }, { stdout: `${size}\n`, stderr: "" });
  });

  test("wss: connects to a server that offers HTTP/2", async (t) => {
    const { key, cert, authority } = certificateFor(t, "IP:127.0.0.1");
    const server = createSecureServer({ key, cert, allowHTTP1: true });
    const { host } = await serve(
      t,
      { "/version": (request, response) => response.end(request.httpVersion) },
      { server },
    );
    new WebSocketServer({ server }).on("connection", (socket) => socket.close(4000));
    const tab = await (
      await startShellWith(t, { env: { SSL_CERT_FILE: authority } })
    ).open(`https://${host}`);
    const result = await inPage(tab, async () => [
      await (await fetch("/version")).text(),
      await new Promise((end) => (new WebSocket("/").onclose = ({ code }) => end(code))),
    ]);
    assert.deepEqual(result, ["2.0", 4000]);
  });

  test("a style sheet that is linked from Vite's dev server applies", async (t) => {
    const { url, root } = await serveSources(t, "jquery-table");
    writeFileSync(`${root}/linked.css`, "html { background: rgb(1, 2, 3) }");
    writeFileSync(`${root}/linked.html`, `<!doctype html><link rel="stylesheet" href="/linked.css">`);
    const tab = await openPage(t, `${url}linked.html`);
    const background = await tab.eval("getComputedStyle(document.documentElement).backgroundColor");
    assert.equal(background, "rgb(1, 2, 3)");
  });

  for (const [charset, encoded] of [
    ["gbk", "%D6%D0"],
    ["shift_jis", "%92%86"],
    ["windows-1252", "%26%2320013%3B"],
    ["utf-8", "%E4%B8%AD"],
  ]) {
    test(`queries are in the page's encoding, but paths and URL objects are not: ${charset}`, async (t) => {
      const site = await serve(t, { "/": inEncoding(charset, "<!doctype html>"), "*": "" });
      const result = await inPage(await openPage(t, site.origin), async () => {
        await new Promise((end) => Object.assign(new Image(), { onerror: end, src: "/image?中" }));
        const request = new XMLHttpRequest();
        request.open("GET", "/xhr?中", false);
        request.send();
        const link = Object.assign(document.createElement("a"), { href: "/中?中#中" });
        return [link.pathname, link.search, link.hash, new URL("?中", location).search];
      });
      assert.deepEqual(result, ["/%E4%B8%AD", `?${encoded}`, "#%E4%B8%AD", "?%E4%B8%AD"]);
      assert.deepEqual(
        site.requests.filter((line) => line.includes("?")),
        [`GET /image?${encoded}`, `GET /xhr?${encoded}`],
      );
    });
  }

  for (const [attributes, expected] of [
    ["", "q=%D6%D0%26%23128512%3B&_charset_=GBK"],
    ["method=post", "q=%D6%D0%26%23128512%3B&_charset_=GBK"],
    ["accept-charset=utf-8", "q=%E4%B8%AD%F0%9F%98%80&_charset_=UTF-8"],
    ["accept-charset='unknown big5'", "q=%A4%A4%26%23128512%3B&_charset_=Big5"],
  ]) {
    test(`a form of a GBK page is sent in the right encoding: <form ${attributes}>`, async (t) => {
      let deliver;
      const sent = new Promise((resolve) => (deliver = resolve));
      const controls = `<input name="q" value="&#20013;&#128512;"><input type="hidden" name="_charset_">`;
      const { origin } = await serve(t, {
        "/": inEncoding("gbk", `<form action="/sent" ${attributes}>${controls}</form>`),
        "/sent": async (request, response) => (
          deliver(request.url.split("?")[1] ?? (await text(request))),
          response.end()
        ),
      });
      await (await openPage(t, origin)).eval("document.forms[0].submit()");
      assert.equal(await sent, expected);
    });
  }

  for (const [charset, hex] of [
    [
      "Shift_JIS",
      "82b182ea82cd93fa967b8cea82cc95b68fcd82c582b781428343837883938367838b815b837682f08a7782d182dc82b582e582a48142",
    ],
    [
      "EUC-KR",
      "c0ccb0cdc0ba20c7d1b1b9beee20b9aec0e5c0d4b4cfb4d92e20c0ccbaa5c6ae20b7e7c7c1b8a620b9e8bff3b4cfb4d92e",
    ],
    [
      "windows-1251",
      "ddf2ee20eff0e5e4ebeee6e5ede8e520ede020f0f3f1f1eaeeec20ffe7fbeae52e20cffbf2e0e5ecf1ff20efeeedfff2fc20f6e8eaeb2e",
    ],
  ]) {
    test(`a page that declares no encoding is read as what it is: ${charset}`, async (t) => {
      const bytes = Buffer.from(hex.repeat(4), "hex");
      const tab = await openPage(
        t,
        (await serve(t, { "/": Buffer.concat([Buffer.from("<p>"), bytes]) })).origin,
      );
      assert.deepEqual(await tab.eval("[document.characterSet, document.body.textContent]"), [
        charset,
        new TextDecoder(charset).decode(bytes),
      ]);
    });
  }
});
