// Races that lie outside one page's queues: each is found, told, and replayed by its token.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { explore } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";

const REPLAYS = Number(process.env.TABSCOPE_REPLAYS ?? 2);

async function serveScript(t, source) {
  let saved = "";
  const site = await serve(t, {
    "/": `<!doctype html><script>(async () => { ${source} })()</script>`,
    "/data": "data",
    "/cookies": (request, response) => response.end(request.headers.cookie ?? "none"),
    "/note": async (request, response) =>
      response.end(request.method === "PUT" ? (saved = await text(request)) : saved),
    "/log-in": (_, response) => response.setHeader("set-cookie", "user=1").end(),
    "/events": (_, response) =>
      response.setHeader("content-type", "text/event-stream").write("data: news\n\n"),
    "/parts": (_, response) => response.write("[1,", () => setTimeout(() => response.end("2]"), 5)),
  });
  new WebSocketServer({ server: site.server }).on(
    "connection",
    (socket, { url }) => url === "/news" && socket.send("news"),
  );
  return site.origin;
}

const RACES = {
  "two tabs that count in one storage": {
    tabs: 2,
    options: ["--depth", "1"],
    source: `await fetch("data?read"); const seen = Number(localStorage.visits ?? 0);
      await fetch("data?write"); localStorage.visits = seen + 1; if (seen) console.log("second");`,
    outcomes: ["", "[tab 1] second", "[tab 2] second"],
    told: /in tab 2/,
  },
  "the document that a page goes on to": {
    source: `if (!location.search) location = "?next";
      else for (const name of "xy") fetch("data?" + name).then(() => console.log(name));`,
    outcomes: ["x y", "y x"],
    told: /data\?y arrived before/,
  },
  "a cookie that a request may or may not carry": {
    source: `fetch("data?set").then(() => (document.cookie = "a=1"));
      await fetch("data?go"); console.log(await (await fetch("cookies")).text());`,
    outcomes: ["a=1", "none"],
    told: /data\?go arrived before/,
  },
  "a cookie that a response sets": {
    source: `fetch("log-in"); await fetch("data"); console.log(await (await fetch("cookies")).text());`,
    outcomes: ["none", "user=1"],
    told: /data arrived before the response to log-in/,
  },
  "a socket that speaks before or after a response": {
    source: `const socket = new WebSocket("/news"); socket.onmessage = ({ data }) => console.log(data);
      socket.onopen = () => fetch("data").then(() => console.log("list"));`,
    outcomes: ["list news", "news list"],
    told: /WebSocket message/,
  },
  "an event stream that speaks before or after a response": {
    source: `const stream = new EventSource("events"); stream.onmessage = ({ data }) => console.log(data);
      stream.onopen = () => fetch("data").then(() => console.log("list"));`,
    outcomes: ["list news", "news list"],
    told: /events/,
  },
  "a late timer that the clock shows": {
    source: `const start = Date.now(); setTimeout(() => console.log(Date.now() - start > 3000), 20);`,
    outcomes: ["false", "true"],
    told: /a wait took 9000 ms longer/,
  },
  "a socket that opens after a timer": {
    source: `const socket = new WebSocket("/"); setTimeout(() => console.log(socket.readyState), 20);`,
    outcomes: ["0", "1"],
    told: /came before "WebSocket open"|"WebSocket open" came after/,
  },
  "a body that is cut in two": {
    source: `const { value } = await (await fetch("parts")).body.getReader().read();
      console.log(new TextDecoder().decode(value));`,
    outcomes: ["[1", "[1,2]"],
    told: /came in two chunks/,
  },
  "a server that takes the older write last": {
    options: ["--live", "--depth", "2"],
    source: `await Promise.all(["old", "new"].map((body) => fetch("note", { method: "PUT", body })));
      console.log(await (await fetch("note")).text());`,
    outcomes: ["new", "old"],
    told: /PUT note\) reached the server late/,
  },
  "readyState under a name that the source does not hold": {
    source: `await fetch("data"); console.log(document["ready" + "State"]);`,
    outcomes: ["complete", "loading"],
    told: /DOMContentLoaded/,
  },
};

for (const [name, { source, outcomes, told, tabs = 1, options = [] }] of Object.entries(RACES)) {
  test(`a race is found and replayed: ${name}`, async (t) => {
    const targets = Array(tabs).fill(await serveScript(t, source));
    const report = await explore([...options, ...targets]);
    assert.deepEqual(report.outcomes.map((outcome) => outcome.console.join(" ")).sort(), outcomes);
    assert.match(report.outcomes.flatMap(({ changes }) => changes).join("\n"), told);
    assert.equal(report.code, 1);
    for (const outcome of report.outcomes) {
      for (let replay = 0; replay < REPLAYS; replay++) {
        const { stdout, code } = await runTabscope("run", "--schedule", outcome.schedule, ...targets);
        assert.deepEqual([code, stdout.split("\n").slice(0, -1)], [0, outcome.console]);
      }
    }
  });
}

test("runs that differ only inside a shadow tree are different outcomes", async (t) => {
  const origin = await serveScript(
    t,
    `const host = document.documentElement.appendChild(document.createElement("div"));
    const root = host.attachShadow({ mode: "closed" });
    for (const name of "xy") fetch("data?" + name).then(() => (root.textContent = name));`,
  );
  assert.equal((await explore([origin])).outcomes.length, 2);
});

test("--max-delay says how late an event may be", async (t) => {
  const origin = await serveScript(
    t,
    `const timer = setTimeout(() => console.log("gave up"), 30_000); await fetch("data"); clearTimeout(timer);`,
  );
  assert.equal((await explore([origin])).code, 0);
  const { outcomes } = await explore(["--max-delay", "31", origin]);
  assert.deepEqual(
    outcomes.map((outcome) => outcome.console),
    [[], ["gave up"]],
  );
});

test("--max-delay holds in Node's poll phase", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `const timer = setTimeout(() => console.log("gave up"), 30_000);
      require("fs").stat(".", () => clearTimeout(timer));`,
  });
  assert.equal((await explore(["--node", "main.js"], { cwd })).code, 0);
  assert.equal((await explore(["--node", "--max-delay", "31", "main.js"], { cwd })).outcomes.length, 2);
});

test("a file's job may be late for a near unreferenced timer, and not for a distant one", async (t) => {
  const script = (delay) => `setTimeout(() => console.log("upkeep"), ${delay}).unref();
    require("fs").stat(".", () => (Date.now(), require("fs").stat(".", () => {})));`;
  const cwd = folderWith(t, { "near.js": script(500), "distant.js": script(5000) });
  assert.equal((await explore(["--node", "near.js"], { cwd })).outcomes.length, 2);
  assert.equal((await explore(["--node", "distant.js"], { cwd })).code, 0);
});

test("--before-each runs before every run, and its failure ends the search", async (t) => {
  const [cwd, origin] = [folderWith(t), await serveScript(t, `fetch("data?x"); fetch("data?y");`)];
  const { runs, runs_to_explain } = await explore(["--before-each", "echo >> count", origin], { cwd });
  assert.ok(runs > 1);
  assert.equal(readFileSync(path.join(cwd, "count"), "utf8").length, runs + runs_to_explain);
  const { code, stderr } = await runTabscope("explore", "--lang", "en", "--before-each", "exit 7", origin);
  assert.deepEqual([code, stderr], [1, "tabscope: --before-each failed with exit code 7\n"]);
});

for (const [kind, source, options] of [
  ["hang", "for (;;);", ["--hang-timeout", "0.5"]],
  ["too-many-events", `for (let i = 0; i < 40; i++) fetch("data?" + i);`, ["--runs", "1"]],
  ["clock", `await fetch("data"); Date.now();`, ["--for", "1"]],
]) {
  test(`a search names what it left out: ${kind}`, async (t) => {
    const { code, kinds } = await explore([...options, await serveScript(t, source)]);
    assert.deepEqual({ code, kinds }, { code: 4, kinds: [kind] });
  });
}

test("a result that changes by itself is not blamed on order", async (t) => {
  const cwd = folderWith(t, {
    "main.js": "console.log(process.pid); setTimeout(() => {}); setImmediate(() => {});",
  });
  const { code, kinds } = await explore(["--node", "main.js"], { cwd });
  assert.deepEqual({ code, kinds }, { code: 4, kinds: ["unsteady"] });
});

test("what a script writes to /dev/stdout is not lost in silence", async (t) => {
  const write = (word) => `() => require("fs").appendFileSync("/dev/stdout", "${word}")`;
  const cwd = folderWith(t, { "main.js": `setTimeout(${write("a")}); setImmediate(${write("b")});` });
  const { code, kinds } = await explore(["--node", "main.js"], { cwd });
  assert.deepEqual({ code, kinds }, { code: 4, kinds: ["effect"] });
});

test("a very late response is tried early, also beside a timer that lies beyond --max-delay", async (t) => {
  const origin = await serveScript(
    t,
    `setTimeout(() => {}, 300_000); let turns = 0;
    fetch("data").then(() => console.log(turns === 30));
    const turn = () => ++turns < 30 && setTimeout(turn, 10);
    turn();`,
  );
  const { outcomes } = await explore(["--runs", "8", "--jobs", "1", origin]);
  assert.deepEqual(
    outcomes.map((outcome) => outcome.console),
    [["false"], ["true"]],
  );
});
