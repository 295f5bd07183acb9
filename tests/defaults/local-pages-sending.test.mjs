// Once a local page has read a file that Chromium would refuse it, local pages reach only loopback.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";
import { inPage, startShellWith } from "../support/shell.mjs";
import { enterOwnNetwork, PRIVATE, PUBLIC } from "./support/namespace.mjs";
import { httpProxy } from "./support/proxies.mjs";
import { NAVIGATIONS, redirect, serveEverywhere, WAYS_OUT } from "./support/ways-out.mjs";

enterOwnNetwork();

const FILES = {
  "page.html": "<!doctype html>",
  "other.html": "<!doctype html>",
  "notes.txt": "confidential",
  "notes.json": '"confidential"',
  "notes.css": "confidential { color: red }",
  "library.js": "var loaded = true;",
  "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
};
const READ = `fetch("notes.txt").then((response) => response.text())`;

async function openLocalPage(t, env) {
  const shell = await startShellWith(t, { cwd: folderWith(t, FILES), env });
  return {
    shell,
    tab: await shell.open("page.html"),
    target: await serveEverywhere(t, { "/redirect": redirect }),
  };
}

for (const [way, send] of Object.entries(WAYS_OUT)) {
  test(`after a read, only loopback is reached by: ${way}`, async (t) => {
    const { tab, target } = await openLocalPage(t);
    await inPage(tab, send, target.at(PUBLIC, "before"));
    assert.equal(await tab.eval(READ), "confidential");
    for (const host of [PUBLIC, "public.test", PRIVATE[0], "127.0.0.1", "localhost"])
      await inPage(tab, send, target.at(host, host));
    assert.deepEqual(target.reached, ["before", "127.0.0.1", "localhost"]);
  });
}

for (const [way, read] of Object.entries({
  XMLHttpRequest: () => {
    const request = new XMLHttpRequest();
    request.open("GET", "notes.txt", false);
    request.send();
    return request.responseText;
  },
  "a JSON module": async () => (await import("./notes.json", { with: { type: "json" } })).default,
  "a worker's error": () =>
    new Promise((end) => (new Worker("notes.txt").onerror = ({ message }) => end(message))),
  "a script's error": () =>
    new Promise((end) => {
      onerror = (message) => end(message);
      document.head.append(
        Object.assign(document.createElement("script"), { onerror: end, src: "notes.txt" }),
      );
    }),
  "a style sheet's rules": async () => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "notes.css" });
    await new Promise((end) => (document.head.appendChild(link).onload = end));
    try {
      return link.sheet.cssRules[0].cssText;
    } catch (error) {
      return error.name;
    }
  },
})) {
  test(`a neighbour's text does not leave, if it is read through ${way}`, async (t) => {
    const { tab, target } = await openLocalPage(t);
    await inPage(tab, WAYS_OUT.fetch, target.at(PUBLIC, "before"));
    await inPage(tab, WAYS_OUT.fetch, target.at(PUBLIC, `${await inPage(tab, read)}`));
    assert.equal(target.reached[0], "before");
    assert.doesNotMatch(target.reached.join(), /confidential/);
  });
}

test("what Chromium allows a local page to load closes nothing", async (t) => {
  const { tab, target } = await openLocalPage(t);
  await inPage(tab, WAYS_OUT.script, "library.js");
  await inPage(tab, WAYS_OUT["style sheet"], "notes.css");
  await inPage(tab, WAYS_OUT.image, "dot.svg");
  await inPage(tab, WAYS_OUT.fetch, target.at(PUBLIC, "after"));
  assert.deepEqual([await tab.eval("loaded"), target.reached], [true, ["after"]]);
});

test("other local pages are held too, since they share storage, but web pages are not", async (t) => {
  const { shell, tab, target } = await openLocalPage(t);
  const earlier = await shell.open("other.html");
  await tab.eval(READ);
  await tab.reload();
  const pages = {
    earlier,
    reloaded: tab,
    later: await shell.open("other.html"),
    web: await shell.open(target.at("127.0.0.1")),
  };
  for (const [name, page] of Object.entries(pages))
    await inPage(page, WAYS_OUT.fetch, target.at(PUBLIC, name));
  assert.deepEqual(target.reached, ["", "web"]);
});

test("a WebSocket that was open before the read carries nothing out after it", async (t) => {
  const { tab, target } = await openLocalPage(t);
  const received = [];
  target.sockets
    .removeAllListeners("connection")
    .on("connection", (socket) => socket.on("message", (data) => (received.push(`${data}`), socket.close())));
  await inPage(
    tab,
    async (url) => {
      const socket = new WebSocket(url);
      const closed = new Promise((end) => (socket.onclose = end));
      await new Promise((end) => (socket.onopen = end));
      socket.send(await fetch("notes.txt").then((response) => response.text(), String));
      await closed;
    },
    target.at(PUBLIC),
  );
  assert.doesNotMatch(received.join(), /confidential/);
  assert.deepEqual(target.reached, [""]);
});

test("neither a redirect nor a proxy on loopback leads out", async (t) => {
  const proxy = await httpProxy(t);
  for (const env of [{}, { http_proxy: proxy.url }]) {
    const { tab, target } = await openLocalPage(t, env);
    await tab.eval(READ);
    await inPage(tab, WAYS_OUT.fetch, `${target.at("127.0.0.1", "redirect")}?to=${target.at(PUBLIC, "out")}`);
    await inPage(tab, WAYS_OUT.fetch, target.at("public.test", "out"));
    assert.deepEqual(
      target.reached.map((path) => path.split("?")[0]),
      ["redirect"],
    );
  }
});

const READ_AT_ONCE = `<script>
  const request = new XMLHttpRequest(); request.open("GET", "notes.txt", false); request.send();
</script>`;

for (const [way, pageFor] of Object.entries({
  ...NAVIGATIONS,
  beacon: (url) => `<script>navigator.sendBeacon("${url}"); fetch("${url}").catch(() => {});</script>`,
})) {
  test(`after a read, nothing leaves by: ${way}`, async (t) => {
    const target = await serveEverywhere(t);
    const cwd = folderWith(t, { ...FILES, "page.html": READ_AT_ONCE + pageFor(target.at(PUBLIC, "out")) });
    const { code, stderr } = await run(BINARY, ["run", "page.html"], { cwd });
    assert.ok(code === 0 || code === 1, stderr);
    assert.deepEqual(target.reached, []);
  });
}

for (const [way, html] of Object.entries({
  fetch: (url) => `<script>fetch("${url}").catch(() => {});</script>`,
  navigation: NAVIGATIONS.location,
})) {
  test(`the refusal of a ${way} names the file that was read, and says to serve the folder`, async (t) => {
    const target = await serveEverywhere(t);
    const cwd = folderWith(t, { ...FILES, "page.html": READ_AT_ONCE + html(target.at(PUBLIC)) });
    const { stderr } = await run(BINARY, ["run", "--lang", "en", "page.html"], { cwd });
    assert.match(stderr, /serve the folder/i);
    assert.match(stderr, /notes\.txt/);
  });
}
