// Who can reach the DevTools port, and what a client that dies or stalls leaves behind.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { BINARY, DEADLINE_MS, NODE, Program, REPOSITORY, start } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

const site = await listen({});
const server = new Program(BINARY, ["serve", "--port", "0"]);
const [address] = await server.prints(/ws:\S+(?=\n)/);
const { host, port, pathname } = new URL(address);
const browser = await chromium.connectOverCDP(`http://${host}`);
after(async () => {
  await browser.close();
  server.child.kill();
  site.close();
});

/** Empty for a process that has ended. */
function statusOf(pid) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    return /^State:\tZ/m.test(status) ? "" : status;
  } catch {
    return "";
  }
}

const childrenOf = (pid) =>
  readdirSync("/proc").filter((other) => /^\d+$/.test(other) && statusOf(other).includes(`PPid:\t${pid}\n`));

/** Nothing tells a process of the end of one that is not its child. */
async function untilEnded(pids) {
  for (const deadline = Date.now() + DEADLINE_MS; pids.some(statusOf); await sleep(20))
    assert.ok(Date.now() < deadline, `still running: ${pids.filter(statusOf)}`);
}

async function startClient(t, code) {
  const script = `const { chromium } = require("playwright-core"), puppeteer = require("puppeteer-core");
    (async () => { ${code}; console.log("ready"); setInterval(() => {}, 1000); })()`;
  const client = start(t, NODE, ["-e", script], { cwd: REPOSITORY });
  await client.prints(/ready/);
  return client.child;
}

test("the port is on loopback, and refuses a foreign Host and any Origin", async () => {
  const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const sockets = readFileSync("/proc/net/tcp", "utf8");
  assert.deepEqual(sockets.match(new RegExp(`\\w+(?=:${hex} 0+:0+ 0A)`, "g")), ["0100007F"]);

  const upgrade = {
    connection: "upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": btoa("sixteen bytes ok"),
  };
  async function status(path, headers) {
    const request = get({ host: "127.0.0.1", port, path, headers, agent: false });
    const [response] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
    response.socket.destroy();
    return response.statusCode;
  }
  assert.deepEqual([await status("/json/version", {}), await status(pathname, upgrade)], [200, 101]);
  for (const foreign of [{ host: `localhost.test:${port}` }, { origin: site.origin }, { origin: "null" }]) {
    assert.equal(await status("/json/version", foreign), 403);
    assert.equal(await status(pathname, { ...upgrade, ...foreign }), 403);
  }
  assert.equal(await status("/devtools/browser/0", upgrade), 404);
});

test("no tab can reach the port, even with its address", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(site.origin);
  await assert.rejects(page.evaluate(`fetch("http://localhost:${port}/json/version", { mode: "no-cors" })`));
  const outcome = await page.evaluate(`new Promise((resolve) => {
    const socket = new WebSocket("${address}");
    socket.onopen = socket.onerror = (event) => resolve(event.type);
  })`);
  assert.equal(outcome, "error");
  await assert.rejects(page.goto(`http://${host}/json/version`), /net::ERR_UNSAFE_PORT/);
});

test("a client that stalls holds up no other, and its pages end when it dies", async (t) => {
  // By its second page the browser has all the processes that it keeps.
  await (await browser.newPage()).goto(site.origin);
  const before = childrenOf(server.child.pid);
  const client = await startClient(
    t,
    `const own = await chromium.connectOverCDP("${address}");
    await Promise.all([own.newPage(), own.contexts()[0].newPage()])`,
  );
  const its = childrenOf(server.child.pid).filter((pid) => !before.includes(pid));
  client.kill("SIGSTOP");
  for (const context of [await browser.newContext(), browser.contexts()[0]]) {
    const page = await context.newPage();
    assert.equal((await page.goto(site.origin)).status(), 200);
  }
  assert.equal(its.length, 2);
  client.kill("SIGKILL");
  await untilEnded(its);
});

for (const [name, code] of Object.entries({
  "Playwright's pipe": `await chromium.launchPersistentContext("", { executablePath: "${BINARY}" })`,
  "Puppeteer's port": `const options = { executablePath: "${BINARY}", args: ["--no-sandbox"] };
    await (await puppeteer.launch(options)).newPage()`,
})) {
  test(`with ${name} the sandbox stays on, and the browser ends with its client`, async (t) => {
    const client = await startClient(t, code);
    const [pid] = childrenOf(client.pid);
    assert.match(readFileSync(`/proc/${pid}/cmdline`, "utf8"), /--no-sandbox/);
    const children = childrenOf(pid);
    const filters = (pid) => Number(/Seccomp_filters:\t(\d+)/.exec(statusOf(pid))[1]);
    const renderers = children.filter((child) => threadsOf(child).includes("compositor\n"));
    assert.ok(renderers.length > 0 && renderers.every((renderer) => filters(renderer) > filters(pid)));
    client.kill("SIGKILL");
    await untilEnded([pid, ...children]);
  });
}

function threadsOf(pid) {
  const names = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/comm`);
  return names.filter(existsSync).map((name) => readFileSync(name, "utf8"));
}
