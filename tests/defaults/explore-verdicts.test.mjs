// A verdict claims only what was tried, and names whatever a run touched that was absent or not varied.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run, runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { explore } from "./support/explore.mjs";

const script = (source) => `<script type="module">${source}</script>`;

async function servePage(t, html) {
  const site = await serve(t, {
    "/": `<!doctype html>${html}`,
    "/next": "<p>next",
    "/a.txt": "a",
    "/b.txt": "b",
    "/c.txt": "c",
    "/notes.txt": "<script>console.log('only text')</script>",
    "/idle.js": "onmessage = () => {};",
    "/absent.js": "try { new WebAssembly.Memory({ initial: 1 }); } catch {}",
    "/save": (_, response) => response.end("saved"),
    "/log-in": (_, response) => response.setHeader("set-cookie", "user=1").end(),
    "/parts": (_, response) => response.write("one", () => setTimeout(() => response.end("two"), 50)),
  });
  new WebSocketServer({ server: site.server }).on("connection", (socket) => socket.close());
  return site;
}

function assertLeftOut({ code, exhausted, kinds, left_out, outcomes }, kind, words = /\w/) {
  assert.deepEqual(
    { code, exhausted, outcomes: outcomes.length },
    { code: 4, exhausted: false, outcomes: 1 },
  );
  assert.ok(kinds.includes(kind), `it left out only: ${kinds}`);
  assert.match(left_out.map((each) => (each.kind === kind ? each.text : "")).join("\n"), words);
}

const PAGES = [
  [
    "unexplored",
    "a write that only another order makes",
    script(
      `let first; for (const name of "ab") fetch(name + ".txt").then(() => (first ??= name) === name && fetch("save", { method: "POST", body: name }));`,
    ),
  ],
  ["socket", "a WebSocket", script(`new WebSocket("/");`)],
  [
    "chunks",
    "a reader",
    script(`const reader = (await fetch("parts")).body.getReader(); while (!(await reader.read()).done);`),
  ],
  ["chunks", "a pipe", script(`await (await fetch("parts")).body.pipeTo(new WritableStream());`)],
  ["navigation", "location", script(`location.href = "next";`)],
  ["navigation", "a form", `<form action="next"></form>${script("document.forms[0].submit();")}`],
  [
    "overlapping-writes",
    "two POSTs",
    script(`for (const body of "ab") fetch("save", { method: "POST", body });`),
  ],
  ["frame", "in the markup", `<embed src="next">`],
  [
    "frame",
    "from a script",
    script(`document.body.append(Object.assign(document.createElement("embed"), { src: "next" }));`),
  ],
  ["absent-api", "a global", script(`new RTCPeerConnection();`), /RTCPeerConnection/],
  ["absent-api", "a caught error", script(`try { new RTCPeerConnection(); } catch {}`), /RTCPeerConnection/],
  [
    "absent-api",
    "a member",
    script(`try { navigator.geolocation.getCurrentPosition(() => {}); } catch {}`),
    /geolocation/,
  ],
  ["absent-api", "in a worker", script(`new Worker("absent.js");`), /WebAssembly/],
  ["shared-memory", "with a worker", script(`new Worker("idle.js").postMessage(new SharedArrayBuffer(4));`)],
];

for (const [kind, name, html, words] of PAGES) {
  test(`a page's search names what it left out: ${kind}, ${name}`, async (t) => {
    assertLeftOut(await explore([(await servePage(t, html)).origin]), kind, words);
  });
}

test("a page's search names what it left out: not-html", async (t) => {
  assertLeftOut(await explore([`${(await servePage(t, "")).origin}/notes.txt`]), "not-html");
  const cwd = folderWith(t, { "race.txt": "setTimeout(() => console.log(1));" });
  assertLeftOut(await explore(["race.txt"], { cwd }), "not-html");
});

for (const [kind, name, sourceFor, words] of [
  [
    "socket",
    "another program's",
    ({ origin }) =>
      `require("http").get("${origin}/a.txt", { agent: false }, (response) => response.resume());`,
  ],
  ["absent-api", "a module", () => `try { require("dgram").createSocket(); } catch {}`, /dgram/],
  ["absent-api", "a function", () => `try { new (require("fs").Utf8Stream)(); } catch {}`, /Utf8Stream/],
]) {
  test(`a script's search names what it left out: ${kind}, ${name}`, async (t) => {
    const cwd = folderWith(t, { "main.js": sourceFor(await servePage(t, "")) });
    assertLeftOut(await explore(["--node", "main.js"], { cwd }), kind, words);
  });
}

for (const [name, argumentsFor] of Object.entries({
  "performance.now": async (t) => [
    (await servePage(t, script(`await fetch("a.txt"); console.log(performance.now() < 500);`))).origin,
  ],
  hrtime: (t) => {
    const source = `const start = process.hrtime(); require("fs").stat(".", () => console.log(process.hrtime(start)[0] < 1));`;
    return ["--node", `${folderWith(t, { "main.js": source })}/main.js`];
  },
})) {
  test(`the clock after a wait can read late: ${name}`, async (t) => {
    const { code, outcomes } = await explore(await argumentsFor(t));
    assert.deepEqual([code, outcomes.map((outcome) => outcome.console)], [1, [["true"], ["false"]]]);
  });
}

test("a search that left nothing out is exhausted, and exits with 0", async (t) => {
  const page = script(
    `const start = Date.now(); console.log(await (await fetch("a.txt")).text(), start > 0, window.myOwnName);`,
  );
  const { code, exhausted, left_out, stopped_by, depth } = await explore([(await servePage(t, page)).origin]);
  assert.deepEqual(
    { code, exhausted, left_out, stopped_by },
    { code: 0, exhausted: true, left_out: [], stopped_by: null },
  );
  assert.ok(depth >= 1);
});

test("the report in words does not say exhausted either", async (t) => {
  const { origin } = await servePage(t, `<embed src="next">`);
  const { code, stdout } = await runTabscope("explore", "--lang", "en", origin);
  assert.doesNotMatch(stdout, /was exhausted|no other order/);
  assert.match(stdout, /frame/);
  assert.equal(code, 4);
});

test("--ignore accepts one kind, and no other", async (t) => {
  const { origin } = await servePage(
    t,
    `<embed src="next">${script("try { new RTCPeerConnection(); } catch {}")}`,
  );
  assertLeftOut(await explore(["--ignore", "frame", origin]), "absent-api");
  assert.equal((await explore(["--ignore", "frame", "--ignore", "absent-api", origin])).code, 0);
  const { code, stderr } = await runTabscope("explore", "--ignore", "frames", origin);
  assert.equal(code, 2);
  assert.match(stderr, /absent-api/);
});

const THREE_REQUESTS = `for (const name of "abc") fetch(name + ".txt");`;

test("a budget that ends before the depth is reached gives 4, and --depth stops at its depth", async (t) => {
  const { origin } = await servePage(t, script(THREE_REQUESTS));
  const verdict = async (...options) => {
    const { code, depth, exhausted } = await explore([...options, origin]);
    return { code, depth, exhausted };
  };
  assert.deepEqual(await verdict("--runs", "1"), { code: 4, depth: 0, exhausted: false });
  assert.deepEqual(await verdict("--depth", "1"), { code: 0, depth: 1, exhausted: false });
  assert.equal((await verdict("--depth", "2", "--runs", "2")).code, 4);
});

test("a race gives 1, whatever was left out", async (t) => {
  const race = script(`for (const name of "ab") fetch(name + ".txt").then(() => console.log(name));`);
  const { code, kinds } = await explore([(await servePage(t, `<embed src="next">${race}`)).origin]);
  assert.deepEqual({ code, kinds }, { code: 1, kinds: ["frame"] });
});

for (const [control, change] of [
  ["<input id=field>", "field.value = name"],
  ["<textarea id=field></textarea>", "field.value = name"],
  ["<input id=field type=checkbox>", "field.checked = name === 'a'"],
  ["<select id=field><option>a<option>b</select>", "field.value = name"],
]) {
  test(`an outcome includes what a control holds: ${control}`, async (t) => {
    const race = script(`for (const name of "ab") fetch(name + ".txt").then(() => (${change}));`);
    const { code, outcomes } = await explore([(await servePage(t, control + race)).origin]);
    assert.deepEqual({ code, outcomes: outcomes.length }, { code: 1, outcomes: 2 });
    assert.equal(outcomes[0].dom, outcomes[1].dom);
    assert.notDeepEqual(outcomes[0].controls, outcomes[1].controls);
  });
}

test("a slow machine is no outcome", async (t) => {
  const work = "for (let i = 0; i < 4e6; i++);";
  const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  const onOneCore = (args, options) => run("taskset", ["-c", core, BINARY, ...args], options);
  const input = `const start = performance.now(); ${work} console.log(performance.now() - start);`;
  const seconds = Number((await onOneCore(["run", "-"], { input })).stdout) / 1000;

  // The task has twice the time that it needs alone, and six runs share the core.
  const { origin } = await servePage(t, script(`${work} ${THREE_REQUESTS}`));
  const options = ["--jobs", "6", "--runs", "8", "--hang-timeout", `${2 * seconds}`, "--timeout", "90"];
  const { code, stdout } = await onOneCore(["explore", "--json", ...options, origin]);
  const endings = JSON.parse(stdout).outcomes.map(({ ending }) => ending);
  assert.equal(endings.length, 1, JSON.stringify(endings));
  assert.doesNotMatch(JSON.stringify(endings), /unresponsive/);
  assert.notEqual(code, 1);
});

test("run says once of each absent API that the page used it", async (t) => {
  const { origin } = await servePage(
    t,
    script(`for (const turn of [1, 2]) {
      try { new RTCPeerConnection(); } catch {}
      try { navigator.geolocation.getCurrentPosition(() => {}); } catch {}
      try { myOwnMistake(); } catch {}
      new Worker("absent.js");
    }
    console.log(typeof RTCPeerConnection, "RTCPeerConnection" in window, "geolocation" in navigator);`),
  );
  const { code, stdout, stderr } = await runTabscope("run", "--lang", "en", origin);
  const notices = stderr.split("\n").filter((line) => line.includes("is absent from tabscope"));
  assert.deepEqual(
    notices.map((line) => /RTCPeerConnection|geolocation|WebAssembly/.exec(line)?.[0] ?? line),
    ["RTCPeerConnection", "geolocation", "WebAssembly"],
  );
  // Feature detection still finds nothing.
  assert.deepEqual({ code, stdout }, { code: 0, stdout: "undefined false false\n" });
});
