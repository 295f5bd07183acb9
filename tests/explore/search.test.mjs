// How the search spends its budget, and how it tells what it found.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run, runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";

const page = (source) => `<!doctype html><button id="buy">Buy</button><script>${source}</script>`;

test("random priorities reach an order that needs many delays, and its token replays it", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `globalThis.late = 0;
      (function round(left) {
        let isFirst = true;
        const end = (isLate) => () => { if (isFirst) late += isLate; else if (left) round(left - 1); isFirst = false; };
        require("fs").stat(".", end(0)); require("fs").stat("..", end(1));
      })(7);
      process.on("exit", () => console.log(late < 5));`,
  });
  const { outcomes, depth } = await explore(["--node", "--runs", "90", "--check", "late < 5", "main.js"], {
    cwd,
  });
  assert.deepEqual([outcomes.map(({ check }) => check), depth < 5], [[true, false], true]);
  const replay = await run(BINARY, ["node", "--schedule", outcomes[1].schedule, "main.js"], { cwd });
  assert.deepEqual([replay.code, replay.stdout], [0, "false\n"]);
});

test("the first outcome follows the server's real times", async (t) => {
  const { origin } = await serve(t, {
    "/": page(`for (const name of ["slow", "quick"]) fetch(name).then(() => console.log(name));`),
    "/slow": (_, response) => setTimeout(() => response.end(), 1500),
    "/quick": "",
  });
  const { outcomes } = await explore([origin]);
  assert.deepEqual(
    outcomes.map((outcome) => outcome.console.join()),
    ["quick,slow", "slow,quick"],
  );
  assert.equal(
    (await runTabscope("run", "--schedule", outcomes[0].schedule, origin)).stdout,
    "quick\nslow\n",
  );
});

const WITH_A_LIBRARY = {
  "node_modules/store.js": `function commit(change) { setTimeout(() => setTimeout(change)); }
    let turns = 20; (function poll() { if (turns--) Promise.resolve().then(() => setTimeout(poll)); })();`,
  "page.html": `<script src="node_modules/store.js"></script>${page(`var orders = 0;
    buy.onclick = () => { console.log("order", ++orders); commit(() => (buy.disabled = true)); };`)}`,
};

test("a double submit names the second click, and the user's own line", async (t) => {
  const cwd = folderWith(t, WITH_A_LIBRARY);
  const clicks = ["--do", "click #buy", "--do", "wait true", "--do", "click #buy"];
  const { outcomes } = await explore([...clicks, "--check", "orders === 1", "page.html"], { cwd });
  const told = outcomes.flatMap(({ changes }) => changes).join();
  assert.match(told, /#buy" no\. 2.*page\.html:2/);
  assert.doesNotMatch(told, /store\.js|no\. [3-9]/);
});

test("--explain folds what a library does by itself", async (t) => {
  const cwd = folderWith(t, WITH_A_LIBRARY);
  const options = [
    "--lang",
    "en",
    "--virtual-time",
    "--explain",
    "--do",
    "wait turns < 0",
    "--do",
    "click #buy",
  ];
  const { stderr } = await run(BINARY, ["run", ...options, "page.html"], { cwd });
  assert.match(stderr, /… \d+ tasks that libraries asked for[^]*"click #buy"[^]*page\.html:2/);
  assert.doesNotMatch(stderr, /store\.js:2/);
});

test("trace why and --explain say that the schedule held an event", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `setTimeout(() => console.log("timer")); setImmediate(() => console.log("immediate"));`,
  });
  const { outcomes } = await explore(["--node", "main.js"], { cwd });
  const held = outcomes[1].console[1];
  const replay = [
    "--lang",
    "en",
    "--schedule",
    outcomes[1].schedule,
    "--explain",
    "--trace",
    "t.json",
    "main.js",
  ];
  const { stderr } = await run(BINARY, ["node", ...replay], { cwd });
  const why = async (line) =>
    (await run(BINARY, ["trace", "why", "--lang", "en", "t.json", line], { cwd })).stdout;
  assert.match(stderr, /the schedule held this back/);
  assert.match(await why(held), /The schedule held it back/);
  assert.doesNotMatch(await why(outcomes[1].console[0]), /held it back/);
});

test("a socket's events in Node have the user's lines", async (t) => {
  const cwd = folderWith(t, {
    "main.js": `const net = require("net");
      const server = net.createServer((socket) => socket.end("hi")).listen(0, () => {
        for (const name of "ab") net.connect(server.address().port).on("data", () => console.log(name));
        server.unref();
      });`,
  });
  const { outcomes } = await explore(["--node", "--depth", "1", "main.js"], { cwd });
  assert.match(outcomes[1].changes.join(), /\(main\.js:[23]:\d+/);
});

test("a read that overlaps a later write is left out only if the write changes its answer", async (t) => {
  for (const [read, kinds] of [
    ["settings", []],
    ["count", ["overlapping-writes"]],
  ]) {
    let count = 0;
    const { origin } = await serve(t, {
      "/": page(`fetch("${read}"); fetch("count", { method: "POST" });`),
      "/settings": "dark",
      "/count": (request, response) => response.end(`${request.method === "POST" ? ++count : count}`),
    });
    assert.deepEqual([(await explore([origin])).kinds, count], [kinds, 1]);
  }
});

test("a click that --for cuts in two fails the run, and does not hold it up", async (t) => {
  const spin = `buy.onmousedown = () => { while (performance.now() < 1500); };`;
  const cwd = folderWith(t, { "page.html": page(spin) });
  const options = ["--for", "1", "--do", "click #buy", "--do", "click #buy", "--hang-timeout", "60"];
  const { code, stderr } = await run(BINARY, ["run", "--lang", "en", ...options, "page.html"], { cwd });
  assert.deepEqual([code, /gave up/.test(stderr)], [1, false]);
});

test("later runs get the same results from the scripts that the first has compiled", async (t) => {
  const padding = `\n// ${"x".repeat(20_000)}`;
  const tell = `console.log(named, new Error().stack.split("\\n")[1].replace(/.*\\//, ""), String(() => 1 + 1));`;
  const cwd = folderWith(t, {
    "page.html": `<script src="classic.js"></script><script type="module" src="a.js"></script>`,
    "classic.js": `let named = "classic"; ${tell}${padding}`,
    "a.js": `import { b } from "./b.js"; export function a() { return "a"; } const named = b; ${tell}${padding}`,
    "b.js": `import { a } from "./a.js"; import c from "./c.json" with { type: "json" }; export const b = a() + c;${padding}`,
    "c.json": "3",
  });
  const { outcomes, runs } = await explore(["--no-prune", "page.html"], { cwd });
  const { stdout } = await run(BINARY, ["run", "page.html"], { cwd });
  assert.ok(runs > 1);
  assert.match(stdout, /^classic classic\.js:1:\d+.* \(\) => 1 \+ 1\na3 a\.js:1/);
  assert.deepEqual(
    outcomes.map((outcome) => [outcome.console, outcome.errors]),
    [[stdout.trimEnd().split("\n"), []]],
  );
});

test("later runs name the original's lines without reading the source map again", async (t) => {
  const map = { version: 3, sources: ["src/app.ts"], names: [], mappings: "AAEA;AACA" };
  let mapRequests = 0;
  const { origin } = await serve(t, {
    "/": `<script src="app.js"></script>`,
    "/app.js": `fetch("/a.txt").then(() => console.log("a"));
fetch("/b.txt").then(() => console.log("b"));
//# sourceMappingURL=app.js.map`,
    "/app.js.map": (_, response) => response.end(JSON.stringify(map), () => mapRequests++),
    "/a.txt": "a",
    "/b.txt": "b",
  });
  const { stdout } = await runTabscope("explore", "--lang", "en", origin);
  assert.match(stdout, /2 outcomes/);
  assert.match(stdout, /app\.ts:3/);
  assert.equal(mapRequests, 1);
});
