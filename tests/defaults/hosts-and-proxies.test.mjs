// Where a request goes: names, ports and proxies.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { inPage, startShell, startShellWith } from "../support/shell.mjs";
import { enterOwnNetwork, PUBLIC } from "./support/namespace.mjs";
import { httpProxy, socksProxy } from "./support/proxies.mjs";
import { redirect, serveEverywhere, WAYS_OUT } from "./support/ways-out.mjs";

enterOwnNetwork();

test("any name under localhost is loopback, with no help from the system", async (t) => {
  const site = await serveEverywhere(t);
  const tab = await (await startShell(t)).open(site.at("app.localhost", "page"));
  await inPage(tab, WAYS_OUT.fetch, site.at("api.app.localhost", "fetch"));
  await inPage(tab, WAYS_OUT.WebSocket, site.at("SOCKETS.localhost.", "socket"));
  assert.deepEqual(site.reached, ["page", "fetch", "socket"]);
  assert.equal(await tab.eval("isSecureContext"), true);
});

test("a name under localhost finds a server that listens on one kind of address only", async (t) => {
  for (const address of ["127.0.0.1", "::1"]) {
    const { port } = await serve(t, { "/": "<script>console.log('found')</script>" }, { address });
    assert.deepEqual(await runTabscope("run", `http://app.localhost:${port}`), {
      code: 0,
      stdout: "found\n",
      stderr: "",
    });
  }
});

for (const port of [25, 6000, 10080]) {
  test(`nothing connects to port ${port}, which belongs to another protocol`, async (t) => {
    const { server, origin } = await serve(t, {}, { port });
    let connections = 0;
    server.on("connection", () => connections++);
    const home = await serve(t, { "/redirect": redirect });
    const tab = await (await startShell(t)).open(home.origin);
    for (const send of Object.values(WAYS_OUT)) await inPage(tab, send, origin);
    await inPage(tab, WAYS_OUT.fetch, `/redirect?to=${origin}`);
    const page = await runTabscope("run", origin);
    const script = await run(BINARY, ["node", "-"], {
      input: `fetch("${origin}").catch(({ name }) => console.log(name));`,
    });
    assert.deepEqual([connections, page.code, script.stdout], [0, 1, "TypeError\n"]);
    assert.match(page.stderr, /port/);
  });
}

for (const [variable, scheme, seenAs] of [
  ["ALL_PROXY", "socks5", PUBLIC],
  ["all_proxy", "socks5h", "public.test"],
  ["http_proxy", "socks5h", "public.test"],
]) {
  test(`pages and their sockets go through a SOCKS proxy: ${variable}=${scheme}://`, async (t) => {
    const proxy = await socksProxy(t);
    const [site, sockets] = [await serveEverywhere(t), await serveEverywhere(t)];
    const shell = await startShellWith(t, { env: { [variable]: `${scheme}://${proxy.host}` } });
    const tab = await shell.open(site.at("public.test", "page"));
    await inPage(tab, WAYS_OUT.WebSocket, sockets.at("public.test", "socket"));
    assert.deepEqual([site.reached, sockets.reached], [["page"], ["socket"]]);
    assert.deepEqual(proxy.targets, [`${seenAs}:${site.port}`, `${seenAs}:${sockets.port}`]);
  });
}

const ENGINES = { "Node 24": [NODE], tabscope: [BINARY, "node"] };

for (const [name, variables, isUsed] of [
  ["by default", {}, false],
  ["with NODE_USE_ENV_PROXY=1", { NODE_USE_ENV_PROXY: "1" }, true],
  ["with that and NO_PROXY", { NODE_USE_ENV_PROXY: "1", NO_PROXY: "public.test" }, false],
]) {
  test(`a script's fetch uses a proxy only when Node's does: ${name}`, async (t) => {
    const site = await serveEverywhere(t);
    const cwd = folderWith(t, {
      "main.js": `fetch("${site.at("public.test", "data")}").then(({ status }) => console.log(status));`,
    });
    for (const [engine, [command, ...args]] of Object.entries(ENGINES)) {
      const proxy = await httpProxy(t);
      const env = { HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url, ...variables };
      const { stdout } = await run(command, [...args, "main.js"], { cwd, env });
      assert.deepEqual(
        { engine, stdout, isUsed: proxy.targets.length > 0 },
        { engine, stdout: "200\n", isUsed },
      );
    }
  });
}

test("a script's fetch drops its credentials when it is redirected to another origin, as Node's does", async (t) => {
  const names = ["proxy-authorization", "authorization", "cookie", "x-other"];
  const echo = ({ headers }, response) => response.end(names.filter((name) => name in headers).join(" "));
  const [first, second] = [
    await serve(t, { "/redirect": redirect, "/echo": echo }),
    await serve(t, { "/echo": echo }),
  ];
  const cwd = folderWith(t, {
    "main.mjs": `const headers = ${JSON.stringify(names.map((name) => [name, "1"]))};
      for (const origin of ["${first.origin}", "${second.origin}"])
        console.log(await (await fetch("${first.origin}/redirect?to=" + origin + "/echo", { headers })).text());`,
  });
  for (const [engine, [command, ...args]] of Object.entries(ENGINES)) {
    const { stdout } = await run(command, [...args, "main.mjs"], { cwd });
    assert.deepEqual({ engine, stdout }, { engine, stdout: `${names.join(" ")}\nx-other\n` });
  }
});
