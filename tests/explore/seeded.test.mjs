// On seeded small programs with tabs, sockets, cookies and clocks, the pruned search equals the full one, and has every
// order that Chromium shows behind a server that delays at random.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { explore } from "../defaults/support/explore.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { serve } from "../support/server.mjs";

const PROGRAMS = Number(process.env.TABSCOPE_PROGRAMS ?? 4);
const VISITS = Number(process.env.TABSCOPE_VISITS ?? 5);
const JITTER_MS = 30;

/** Ways to run `BODY` later. */
const WAYS = [
  `setTimeout(() => { BODY }, 15)`,
  `fetch("data?NAME").then(() => { BODY })`,
  `fetch("log-in").then(() => { BODY })`,
  `new WebSocket("/").onmessage = ({ target }) => { target.close(); BODY }`,
];
/** What a callback does, and then prints. Each program has one of these topics, in turn. */
const TOPICS = [
  {
    tabs: 2,
    value: `(localStorage.count = Number(localStorage.count ?? 0) + 1)`,
    ways: WAYS.slice(0, 2),
    names: "a",
  },
  { value: `"ran"`, first: WAYS[3] },
  { value: `document.cookie`, first: WAYS[2] },
  { value: `Date.now() - start > 5000` },
];

function program(number) {
  let seed = number + 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const { tabs = 1, value, first, ways = WAYS.slice(0, 2), names = "ab" } = TOPICS[number % TOPICS.length];
  const statements = [...names].map((name, index) =>
    ((index === 0 && first) || ways[below(ways.length)])
      .replace("BODY", `console.log("NAME " + (${value}))`)
      .replaceAll("NAME", name),
  );
  return { tabs, lines: tabs * names.length, source: `const start = Date.now(); ${statements.join(";\n")}` };
}

async function serveProgram(t, source, jitter) {
  const lag = () => delay(Math.random() * jitter);
  const site = await serve(t, {
    "/": `<!doctype html><link rel="icon" href="data:,"><script>${source}</script>`,
    "/data": (_, response) => lag().then(() => response.end()),
    "/log-in": (_, response) => lag().then(() => response.setHeader("set-cookie", "user=1").end()),
  });
  new WebSocketServer({ server: site.server }).on("connection", (socket) =>
    lag().then(() => socket.send("hi")),
  );
  return site.origin;
}

/** Two tabs' lines reach a test in either order, so each tab's are told by themselves. */
const byTab = (lines) =>
  lines.toSorted((a, b) => a.match(/^\[tab \d/)?.[0].localeCompare(b.slice(0, 6)) ?? 0).join();

async function visit(chromium, origin, { tabs, lines }) {
  const context = await chromium.createBrowserContext();
  const [printed, done] = [[], Promise.withResolvers()];
  const pages = await Promise.all(Array.from({ length: tabs }, () => context.newPage()));
  pages.forEach((page, index) =>
    page.on("console", (message) => {
      if (printed.push((tabs > 1 ? `[tab ${index + 1}] ` : "") + message.text()) === lines) done.resolve();
    }),
  );
  // Chromium's tabs each cache localStorage, so two writes at one instant can both miss the other.
  // A tab in the background has no frames to poll on.
  for (const page of pages)
    await page
      .goto(origin)
      .then(() => tabs > 1 && page.waitForFunction("localStorage.count", { polling: 20 }));
  await done.promise;
  await context.close();
  return byTab(printed);
}

test("seeded programs", async (t) => {
  const chromium = await launchChromium();
  t.after(() => chromium.close());
  for (let number = 0; number < PROGRAMS; number++) {
    const { source, ...shape } = program(number);
    await t.test(source, async (t) => {
      const targets = Array(shape.tabs).fill(await serveProgram(t, source, 0));
      const search = async (...options) => {
        // Two tabs that load side by side have too many orders to try them all.
        const [limit, end] = shape.tabs > 1 ? [["--depth", "2"], "depth"] : [[], null];
        const { outcomes, stopped_by, unrepeatable } = await explore([...options, ...limit, ...targets]);
        assert.deepEqual({ stopped_by, unrepeatable }, { stopped_by: end, unrepeatable: 0 });
        return new Set(outcomes.map((outcome) => byTab(outcome.console)));
      };
      const outcomes = await search();
      assert.deepEqual(outcomes, await search("--no-prune"));
      const jittering = await serveProgram(t, source, JITTER_MS);
      for (let count = 0; count < VISITS; count++) {
        const seen = await visit(chromium, jittering, shape);
        assert.ok(outcomes.has(seen), `Chromium showed ${seen}, and the search ${[...outcomes].join(" | ")}`);
      }
    });
  }
});
