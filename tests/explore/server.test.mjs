// `--server`: a page and its Node server under one schedule.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";

const REPLAYS = Number(process.env.TABSCOPE_REPLAYS ?? 2);

/** A folder whose app.js serves the page at `/`, and gives the other requests to `handler`. */
function app(t, page, handler, { port = 3000, more = "" } = {}) {
  const html = `<!doctype html><button id="go">Go</button><script>(async () => { ${page} })()</script>`;
  return folderWith(t, {
    "app.js": `const fs = require("fs/promises"); let state = 0;
      const server = require("http").createServer(async (request, response) => {
        if (request.url === "/") return response.setHeader("content-type", "text/html").end(${JSON.stringify(html)});
        ${handler}
      }).listen(${port}); ${more}`,
  });
}

const tabscope = (cwd, command, ...args) =>
  run(BINARY, [command, "--lang", "en", "--server", "app.js", ...args], { cwd });
const printed = ({ outcomes }) => outcomes.map((outcome) => outcome.console.join(" ")).sort();
const ASK = `const ask = (path, method) => fetch(path, { method }).then((response) => response.text());`;

test("a race inside the server is found, told in its lines, and replayed", async (t) => {
  const cwd = app(
    t,
    `${ASK} console.log((await Promise.all([ask("/buy", "POST"), ask("/buy", "POST")])).sort().join());`,
    `if (state > 0) return response.end("sold out");
    await fs.writeFile("order.txt", "1");
    state++;
    response.end("ok");`,
  );
  const report = await explore(["--server", "app.js", "--depth", "1", "/"], { cwd });
  assert.deepEqual(printed(report), ["ok,ok", "ok,sold out"]);
  assert.deepEqual({ code: report.code, kinds: report.kinds }, { code: 1, kinds: [] });
  assert.match(report.outcomes[1].changes.join(), /request POST buy.* in the server.*app\.js:\d+/);
  assert.deepEqual(readdirSync(cwd), ["app.js"]);
  for (const outcome of report.outcomes) {
    for (let replay = 0; replay < REPLAYS; replay++) {
      const { code, stdout } = await tabscope(cwd, "run", "--schedule", outcome.schedule, "/");
      assert.deepEqual([code, stdout], [0, `${outcome.console[0]}\n`]);
    }
  }
});

test("a source map from the server is asked for in every run, so tokens replay", async (t) => {
  const script = `for (const name of "ab") fetch(name, { method: "POST" }).then((it) => it.text()).then((first) => {
    if (name === "a") console.log(first);
  });\n//# sourceMappingURL=page.js.map`;
  const map = { version: 3, sources: ["original.js"], names: [], mappings: "AAAA" };
  const cwd = app(
    t,
    `document.head.append(Object.assign(document.createElement("script"), { src: "page.js" }));`,
    `if (request.url === "/page.js") return response.end(${JSON.stringify(script)});
    if (request.url === "/page.js.map") return response.end(${JSON.stringify(JSON.stringify(map))});
    response.end(state ||= request.url);`,
  );
  const report = await explore(["--server", "app.js", "--depth", "1", "/"], { cwd });
  assert.deepEqual([printed(report), report.kinds], [["/a", "/b"], []]);
  const { code, stdout } = await tabscope(cwd, "run", "--schedule", report.outcomes[1].schedule, "/");
  assert.deepEqual([code, stdout], [0, "/b\n"]);
});

test("a server's interval does not end the search while the page's own request is held", async (t) => {
  const cwd = app(t, `console.log("loaded");`, "response.end();", { more: "setInterval(() => {}, 5);" });
  const report = await explore(["--server", "app.js", "--runs", "12", "/"], { cwd });
  assert.deepEqual([printed(report), report.runs, report.kinds], [["loaded"], 12, []]);
});

test("each run has a fresh server, on a port that may be taken", async (t) => {
  const users = await serve(t, {});
  const cwd = app(
    t,
    `${ASK} setTimeout(() => {}); console.log(await ask("/count", "POST"));`,
    "response.end(`${++state}`);",
    {
      port: users.port,
    },
  );
  const report = await explore(["--server", "app.js", users.origin], { cwd });
  assert.ok(report.runs > 1);
  assert.deepEqual([report.code, report.exhausted, printed(report), users.requests], [0, true, ["1"], []]);
});

test("the server's timers and the page's share one clock", async (t) => {
  const cwd = app(
    t,
    `${ASK} console.log(await Promise.race([ask("/slow"), new Promise((give) => setTimeout(give, 5000, "gave up"))]));`,
    `setTimeout(() => response.end("answer"), 4000);`,
  );
  assert.equal((await tabscope(cwd, "run", "--virtual-time", "/")).stdout, "answer\n");
  const report = await explore(["--server", "app.js", "--depth", "1", "/"], { cwd });
  assert.deepEqual(printed(report), ["answer", "gave up"]);
});

test("a WebSocket's message races a response, with nothing left out", async (t) => {
  const ws = JSON.stringify(path.join(REPOSITORY, "node_modules/ws"));
  const cwd = app(
    t,
    `${ASK} new WebSocket("/").onmessage = ({ data }) => console.log(data); console.log(await ask("/list"));`,
    `response.end("list");`,
    { more: `new (require(${ws}).Server)({ server }).on("connection", (socket) => socket.send("update"));` },
  );
  const report = await explore(["--server", "app.js", "--runs", "20", "/"], { cwd });
  assert.deepEqual([printed(report), report.kinds], [["list update", "update list"], []]);
});

for (const clock of [[], ["--virtual-time"]]) {
  test(`redirects, cookies, large bodies, blocked threads and a second document ${clock}`, async (t) => {
    const cwd = app(
      t,
      `${ASK} console.log(await ask("/log-in", "POST"), (await ask("/large")).length);
      const request = new XMLHttpRequest(); request.open("GET", "/me", false); request.send();
      console.log(request.responseText);
      location = "/next";`,
      `if (request.url === "/log-in") return response.writeHead(303, { location: "/me", "set-cookie": "a=1" }).end();
      if (request.url === "/large") return response.end("x".repeat(9e6));
      await new Promise((go) => setTimeout(go, 1));
      if (request.url === "/me") return response.end(request.headers.cookie);
      console.log("last");
      response.setHeader("content-type", "text/html").end("<script>console.log(location.host)</script>");`,
    );
    const { code, stdout, stderr } = await tabscope(cwd, "run", ...clock, "/");
    assert.deepEqual([code, stderr, stdout], [0, "", "a=1 9000000\na=1\n[server] last\nlocalhost:3000\n"]);
  });

  test(`trace why goes from the page through the server to the click ${clock}`, async (t) => {
    const cwd = app(
      t,
      `${ASK} go.onclick = async () => console.log(await ask("/buy", "POST"));`,
      `await fs.stat("."); setImmediate(() => response.end("bought"));`,
    );
    await tabscope(cwd, "run", ...clock, "--do", "click #go", "--trace", "t.json", "/");
    const { stdout } = await run(BINARY, ["trace", "why", "--lang", "en", "t.json", "bought"], { cwd });
    assert.match(
      stdout,
      /response to POST buy[^]*setImmediate[^]*app\.js:4[^]*request POST buy[^]*click #go/,
    );
  });
}

test("an answer that never comes, and a server that dies, are outcomes", async (t) => {
  for (const [handler, ending] of [
    ["", /never gives/],
    [`throw new Error("broken");`, /exit code 1/],
  ]) {
    const cwd = app(t, `await fetch("/api").catch(() => {});`, handler);
    const { outcomes } = await explore(["--server", "app.js", "--runs", "1", "/"], { cwd });
    assert.match(outcomes[0].ending, ending);
  }
});

test("a server that does not start says why", async (t) => {
  for (const [source, why] of [
    [`require("./missing");`, /app\.js ended before it listened[^]*Cannot find module '\.\/missing'/],
    ["setInterval(() => {}, 60_000);", /app\.js does not listen on a port/],
  ]) {
    const { code, stderr } = await tabscope(folderWith(t, { "app.js": source }), "explore", "/");
    assert.equal(code, 1);
    assert.match(stderr, why);
  }
});
