// What is recorded can be shared: it holds no cookie, no stored value and no password.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";
import { succeed } from "../support/traces.mjs";

const SECRET = "qzx7kw";
/** A trace holds the page's source, so there the secret is spelled backwards. */
const IN_SOURCE = `[..."${[...SECRET].reverse().join("")}"].reverse().join("")`;
/** One key is enough to give a password away, so these are keys that nothing else in a trace has. */
const KEYS = ["Ж", "Щ"];
const SPELLINGS = [SECRET, btoa(`me:${SECRET}`), ...KEYS, ...KEYS.map(encodeURIComponent)];

const FORM = `<form action="/sent"><input name="u"><input name="p" type="password"><button>Log in</button></form>`;

function servePage(t, html) {
  return serve(t, {
    "/": `<!doctype html><meta charset="utf-8">${html}`,
    "/sent": `<script>Object.assign(new Image(), { src: "/plain", onerror: () => console.log("arrived") });</script>`,
    "/plain": "",
    "/cookie": (_, response) =>
      response.setHeader("set-cookie", [`a=${SECRET}`, `b=${SECRET}; HttpOnly`]).end(),
    "/onward": ({ headers }, response) =>
      response.writeHead(302, { location: `http://me:${SECRET}@${headers.host}/sent` }).end(),
  });
}

const script = (source) =>
  `<script type="module">const secret = ${IN_SOURCE}; ${source}; console.log("arrived");</script>`;

async function assertKept(file, messages) {
  const recordings = {
    trace: readFileSync(file, "utf8"),
    messages,
    page: (await succeed("trace", "html", file)).stdout,
  };
  for (const [name, text] of Object.entries(recordings))
    assert.match(text, /arrived/, `the ${name} lacks the run`);
  const leaks = Object.entries(recordings).flatMap(([name, text]) =>
    SPELLINGS.filter((spelling) => text.includes(spelling)).map((spelling) => {
      const at = text.indexOf(spelling);
      return `${name}: ${text.slice(Math.max(0, at - 60), at + 20)}`;
    }),
  );
  assert.deepEqual(leaks, []);
}

async function assertRunKeeps(t, ...args) {
  const file = folder(t)("trace.json");
  const { stderr } = await succeed("run", "--trace", file, "--messages", "--instrument=steps", ...args);
  await assertKept(file, stderr);
}

for (const [name, source] of Object.entries({
  "a cookie from a server": `await fetch("cookie"); await fetch("plain"); document.cookie`,
  "a cookie from a script": `document.cookie = "a=" + secret; document.cookie`,
  localStorage: `localStorage.setItem("k", secret); localStorage.getItem("k"); localStorage.k = "other"`,
  sessionStorage: `sessionStorage.k = secret; sessionStorage.k`,
  "IndexedDB's keys and values": `const opening = indexedDB.open("d");
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("s");
      store.put(secret, secret); store.createIndex("i", "").get(secret); store.delete(secret);
    };
    await new Promise((end) => (opening.onsuccess = end))`,
  "the password in a request's URL": `const url = "//me:" + secret + "@" + location.host + "/plain";
    await new Promise((end) => Object.assign(new Image(), { onerror: end, src: url }));
    await new Promise((end) => (new WebSocket(url).onclose = end));
    const request = new XMLHttpRequest(); request.open("GET", "plain", false, "me", secret); request.send()`,
  "the password in a redirect": `location.href = "onward"`,
})) {
  test(`a recording leaves out ${name}`, async (t) => {
    await assertRunKeeps(t, (await servePage(t, script(source))).origin);
  });
}

test("a recording leaves out the password in the page's own URL", async (t) => {
  const { host } = await servePage(t, "");
  await assertRunKeeps(t, `http://me:${SECRET}@${host}/sent`);
});

const TYPING = {
  "by type": [`type [name=p] ${SECRET}${KEYS[0]}`],
  "by press": ["click [name=p]", ...KEYS.map((key) => `press ${key}`)],
  "after Tab": ["type [name=u] me", "press Tab", `press ${KEYS[0]}`],
  "and sent by a GET form": [`type [name=p] ${SECRET}${KEYS[0]}`, "press Enter"],
};

for (const [name, commands] of Object.entries(TYPING)) {
  test(`a recording leaves out a password that is typed ${name}`, async (t) => {
    const site = await servePage(t, `${FORM}<script>oninput = () => console.log("arrived");</script>`);
    await assertRunKeeps(t, ...commands.flatMap((command) => ["--do", command]), site.origin);
    // The server still gets it.
    if (name.includes("GET"))
      assert.ok(site.requests.includes(`GET /sent?u=&p=${SECRET}${encodeURIComponent(KEYS[0])}`));
  });
}

test("a shell's recording leaves out a typed password, and what one tab stores for another", async (t) => {
  const { origin } = await servePage(t, `${FORM}<script>onstorage = () => console.log("arrived");</script>`);
  const file = folder(t)("trace.json");
  const shell = await startShell(t);
  const [first] = [await shell.open(origin), await shell.open(origin)];
  await shell.command(`trace start ${file}`);
  await shell.command("messages on");
  await first.type("[name=p]", SECRET);
  await first.eval(`void (localStorage.k = document.forms[0].p.value)`);
  await shell.event(({ text }) => text === "arrived");
  await shell.command("trace stop");
  await shell.end();
  await assertKept(file, shell.stderr);
});
