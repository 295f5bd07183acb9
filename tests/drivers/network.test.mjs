// Requests as Playwright and Puppeteer see them: events, routes, conditions and cookies.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { WebSocketServer } from "ws";
import { folderWith } from "../support/folder.mjs";
import { BINARY } from "../support/programs.mjs";
import { listen, serve } from "../support/server.mjs";
import { certificateFor } from "../support/tls.mjs";

const ROUTES = {
  "/data.json": '{"from":"server"}',
  "/styled": '<link rel="stylesheet" href="a.css"><script src="a.js"></script>',
  "/a.css": "p {}",
  "/a.js": "const request = new XMLHttpRequest(); request.open('GET', 'data.json', false); request.send()",
  "/echo": async (request, response) => {
    const { method, headers } = request;
    response.end(JSON.stringify({ method, headers, body: await text(request) }));
  },
  "/moved": (_, response) => response.writeHead(302, { location: "/echo", "set-cookie": "hop=1" }).end(),
  "/dropped": (request) => request.socket.destroy(),
  "/private": ({ headers }, response) => {
    if (headers.authorization === `Basic ${btoa("ann:secret")}`) response.end("welcome");
    else response.writeHead(401, { "www-authenticate": 'Basic realm="staff"' }).end();
  },
};

let launched, browser, site;

before(async () => {
  site = await listen(ROUTES);
  launched = await puppeteer.launch({ executablePath: BINARY });
  browser = await chromium.connectOverCDP(launched.wsEndpoint());
});

after(async () => {
  site.close();
  await browser.close();
  await launched.close();
});

async function open(t, options) {
  const context = await browser.newContext({ baseURL: site.origin, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto("/");
  return page;
}

const fetchJson = (page, url, init) =>
  page.evaluate(async ([to, how]) => (await fetch(to, how)).json(), [url, init]);

test("each request is reported with its type, and its body can be read", async (t) => {
  const page = await open(t);
  const seen = {};
  page.on("requestfinished", (request) => (seen[request.resourceType()] = request));
  await page.goto("/styled");
  assert.deepEqual(Object.keys(seen).toSorted(), ["document", "script", "stylesheet", "xhr"]);
  assert.deepEqual(await (await seen.xhr.response()).json(), { from: "server" });
});

test("each hop of a redirect has the headers that really travelled", async (t) => {
  const page = await open(t);
  const response = await page.goto("/moved");
  const { headers } = await response.json();
  assert.equal(headers.cookie, "hop=1");
  assert.deepEqual(await response.request().allHeaders(), headers);
  const redirect = await response.request().redirectedFrom().response();
  assert.deepEqual([redirect.status(), await redirect.headerValue("set-cookie")], [302, "hop=1"]);
});

test("a failure has Chromium's name", async (t) => {
  const page = await open(t);
  const failing = page.waitForEvent("requestfailed");
  await assert.rejects(fetchJson(page, "/dropped"));
  assert.equal((await failing).failure().errorText, "net::ERR_EMPTY_RESPONSE");
});

test("a navigation's request is reported as failed before goto rejects", async (t) => {
  const page = await open(t);
  await page.route("**/refused", (route) => route.abort("internetdisconnected"));
  let failure;
  page.on("requestfailed", (request) => (failure = request.failure().errorText));
  await assert.rejects(page.goto("/refused"), /ERR_INTERNET_DISCONNECTED/);
  assert.equal(failure, "net::ERR_INTERNET_DISCONNECTED");
});

test("a reload's request is reported as failed before reload rejects", async (t) => {
  const page = await open(t);
  await page.route("**/*", (route) => route.abort("internetdisconnected"));
  let failure;
  page.on("requestfailed", (request) => (failure = request.failure().errorText));
  await assert.rejects(page.reload(), /ERR_INTERNET_DISCONNECTED/);
  assert.equal(failure, "net::ERR_INTERNET_DISCONNECTED");
});

test("a route changes, fulfils or fails a request", async (t) => {
  const page = await open(t);
  await page.route("**/changed", (route) =>
    route.continue({ url: `${site.origin}/echo`, method: "PUT", postData: "新", headers: { "x-new": "1" } }),
  );
  await page.route("**/made", (route) =>
    route.fulfill({ status: 303, headers: { location: "/echo", "set-cookie": "made=1" } }),
  );
  await page.route("**/refused", (route) => route.abort("connectionreset"));

  const { method, body, headers } = await fetchJson(page, "/changed");
  assert.deepEqual([method, body, headers["x-new"]], ["PUT", "新", "1"]);
  assert.equal((await fetchJson(page, "/made")).headers.cookie, "made=1");
  const failing = page.waitForEvent("requestfailed");
  await assert.rejects(fetchJson(page, "/refused"));
  assert.equal((await failing).failure().errorText, "net::ERR_CONNECTION_RESET");
});

test("a HAR file replays a redirected navigation with no server", async (t) => {
  const [path, other] = [`${folderWith(t)}/visit.har`, await serve(t, ROUTES)];
  const recording = await open(t, { recordHar: { path } });
  await recording.goto(`${other.origin}/moved`);
  await recording.context().close();
  const page = await open(t);
  await page.routeFromHAR(path);
  const response = await page.goto(`${other.origin}/moved`);
  assert.deepEqual([page.url(), (await response.json()).method], [`${other.origin}/echo`, "GET"]);
  assert.deepEqual(other.requests, ["GET /moved", "GET /echo"]);
});

test("a document's Referrer-Policy decides what its requests tell", async (t) => {
  const echo = ({ headers }, response) =>
    response.setHeader("access-control-allow-origin", "*").end(JSON.stringify(headers.referer ?? null));
  const withPolicy = ({ url }, response) => response.setHeader("referrer-policy", url.slice(1)).end();
  const [own, other] = [
    await serve(t, { "/echo": echo, "*": withPolicy }),
    await serve(t, { "/echo": echo }),
  ];
  const page = await open(t);
  for (const [policy, paths] of Object.entries({
    unknown: ["/unknown", "/"],
    "no-referrer": [null, null],
    "same-origin": ["/same-origin", null],
    "unsafe-url": ["/unsafe-url", "/unsafe-url"],
    "no-referrer,origin,unknown": ["/", "/"],
  })) {
    await page.goto(`${own.origin}/${policy}`);
    const told = [await fetchJson(page, "/echo"), await fetchJson(page, `${other.origin}/echo`)];
    assert.deepEqual(
      told,
      paths.map((path) => path && own.origin + path),
    );
  }
});

test("CORS applies to a fulfilled response, and its preflight reaches no server", async (t) => {
  const [page, other] = [await open(t), await serve(t, {})];
  await page.route(`${other.origin}/*`, (route) => {
    const allowed = route.request().url().endsWith("open") ? "*" : "null";
    return route.fulfill({ json: "mocked", headers: { "access-control-allow-origin": allowed } });
  });
  assert.equal(await fetchJson(page, `${other.origin}/open`, { method: "DELETE" }), "mocked");
  await assert.rejects(fetchJson(page, `${other.origin}/closed`), /Failed to fetch/);
  assert.deepEqual(other.requests, []);
});

test("a paused request goes on when its session leaves, and a refused call leaves it paused", async (t) => {
  const page = await open(t);
  const session = await page.context().newCDPSession(page);
  await session.send("Fetch.enable", { patterns: [{ urlPattern: "*/data.????" }] });
  assert.equal((await fetchJson(page, "/echo")).method, "GET");
  const [pausing, fetching] = [once(session, "Fetch.requestPaused"), fetchJson(page, "/data.json")];
  const [{ requestId }] = await pausing;
  const resume = (changes) => session.send("Fetch.continueRequest", { requestId, ...changes });
  await assert.rejects(resume({ headers: [{ name: "Host", value: site.host }] }), /Unsafe header/);
  await assert.rejects(resume({ headers: [{ name: "a", value: "1\r\nb: 2" }] }), /Invalid header/);
  await assert.rejects(resume({ requestId: "none" }), /Invalid InterceptionId/);
  await session.detach();
  assert.deepEqual(await fetching, { from: "server" });
});

test("a context's headers, user agent and locale reach the server", async (t) => {
  const page = await open(t, { extraHTTPHeaders: { "X-Team": "a" }, userAgent: "probe/1", locale: "zh-CN" });
  const { headers } = await fetchJson(page, "/echo");
  assert.deepEqual(
    [headers["x-team"], headers["user-agent"], headers["accept-language"]],
    ["a", "probe/1", "zh-CN"],
  );
});

test("an offline page knows it, and reaches no server", async (t) => {
  const page = await open(t);
  await page.evaluate(() => addEventListener("offline", () => (document.title = `${navigator.onLine}`)));
  await page.context().setOffline(true);
  assert.equal(await page.title(), "false");
  await assert.rejects(fetchJson(page, "/data.json"), /Failed to fetch/);
  await page.context().setOffline(false);
  assert.deepEqual(await fetchJson(page, "/data.json"), { from: "server" });
});

test("the right credentials log in, and wrong ones give the server's refusal", async (t) => {
  for (const [password, status] of Object.entries({ secret: 200, guess: 401 })) {
    const page = await open(t, { httpCredentials: { username: "ann", password } });
    assert.equal((await page.goto("/private")).status(), status);
  }
});

test("only a context that ignores certificate errors reaches a server that no authority vouches for", async (t) => {
  const { host } = await serve(t, {}, { server: createServer(certificateFor(t, "IP:127.0.0.1")) });
  const [lax, strict] = [await open(t, { ignoreHTTPSErrors: true }), await open(t)];
  assert.equal((await lax.goto(`https://${host}/`)).status(), 200);
  const failing = strict.waitForEvent("requestfailed");
  await assert.rejects(strict.goto(`https://${host}/`));
  assert.equal((await failing).failure().errorText, "net::ERR_CERT_AUTHORITY_INVALID");
});

test("a context's cookies can be set, listed and cleared, and no other context has them", async (t) => {
  const [page, other] = [await open(t), await open(t)];
  const [context, expires] = [page.context(), Math.round(Date.now() / 1000) + 3600];
  const cookie = { name: "id", value: "7", domain: "127.0.0.1", path: "/", expires, httpOnly: true };
  await context.addCookies([cookie]);
  assert.deepEqual(await context.cookies(), [{ ...cookie, secure: false, sameSite: "Lax" }]);
  assert.equal((await fetchJson(page, "/echo")).headers.cookie, "id=7");
  assert.equal(await page.evaluate(() => document.cookie), "");
  assert.deepEqual(await other.context().cookies(), []);
  await assert.rejects(context.addCookies([{ ...cookie, value: "a;b" }]), /Invalid cookie fields/);
  await context.clearCookies();
  assert.deepEqual(await context.cookies(), []);
});

test("a WebSocket's frames are reported", async (t) => {
  const [page, { server, host }] = [await open(t), await serve(t, {})];
  new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", (data) => socket.send(data, () => socket.close())),
  );
  const frames = [];
  const closing = new Promise((resolve) =>
    page.on("websocket", (socket) => {
      frames.push(socket.url());
      for (const kind of ["framesent", "framereceived"])
        socket.on(kind, ({ payload }) => frames.push(payload));
      socket.on("close", resolve);
    }),
  );
  await page.evaluate((url) => {
    new WebSocket(url).addEventListener("open", ({ target }) => target.send("hi"));
  }, `ws://${host}/`);
  await closing;
  assert.deepEqual(frames, [`ws://${host}/`, "hi", Buffer.from("hi")]);
});

test("Puppeteer intercepts, keeps cookies, and waits for the network to be idle", async (t) => {
  const context = await launched.createBrowserContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.setRequestInterception(true);
  page.on("request", (request) => {
    const body =
      "<script>onload = async () => (document.title = await (await fetch('data.json')).text())</script>";
    return request.isNavigationRequest()
      ? request.respond({ contentType: "text/html", body })
      : request.continue();
  });
  const response = await page.goto(site.origin, { waitUntil: "networkidle0" });
  assert.deepEqual([response.status(), await page.title()], [200, ROUTES["/data.json"]]);
  await page.setCookie({ name: "a", value: "1" }, { name: "b", value: "2" });
  await page.deleteCookie({ name: "a" });
  assert.deepEqual(
    (await page.cookies()).map(({ name }) => name),
    ["b"],
  );
});
