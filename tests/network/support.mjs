// Loopback servers, and a way to run a function in a page that they serve.
// With NETWORK_ENGINE=chromium the pages open in Chromium, which shows that the expectations are right.

import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { startShell } from "../support/shell.mjs";

/** Listens until the test ends. A path with no route gets an empty page. */
export async function serve(t, routes, server = createServer()) {
  server.on("request", (request, response) => {
    const route = routes[new URL(request.url, "http://host").pathname];
    if (route) route(request, response);
    else response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { server, host, origin: `http://${host}` };
}

/** A temporary folder that holds `files`, given by relative path. */
export function folderWith(t, files) {
  const folder = mkdtempSync(path.join(tmpdir(), "tabscope 课程 "));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

let chromium;
after(async () => (await chromium)?.close());

async function openInChromium(t, url) {
  chromium ??= import("../apps/support/chromium.mjs").then(({ launchChromium }) => launchChromium());
  const context = await (await chromium).createBrowserContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(url);
  return { eval: (code) => page.evaluate(code) };
}

export async function openPage(t, url) {
  return process.env.NETWORK_ENGINE === "chromium" ? openInChromium(t, url) : (await startShell(t)).open(url);
}

/** The result of `steps(...args)`, run in the tab. */
export function inPage(tab, steps, ...args) {
  return tab.eval(`(0, eval)(${JSON.stringify(`(${steps})`)})(...${JSON.stringify(args)})`);
}
