// Writes each crate's `js/absent-names.js`: what Chromium or Node 24 has and tabscope lacks.
// Run it after adding an API: node tests/glue/record-absent-names.mjs

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { launchChromium } from "../support/chromium.mjs";
import { BINARY, NODE, REPOSITORY, run } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

/** Libraries probe these as a matter of routine, and do the same whether or not they find them. */
const UNIMPORTANT = [
  // Event handlers, vendors' own names, and constants.
  /^(on[a-z]+|(webkit|WebKit).*|chrome|[A-Z_]+_[A-Z_]+)$/,
  // `document.all` is falsy in browsers too.
  /^all$/,
  // Only Chromium has it, so libraries read `userAgent` instead.
  /^userAgentData$/,
  // Vue looks for Trusted Types, and React for events of input methods.
  /^(trustedTypes|TextEvent)$/,
  // React Router looks for this on every navigation, and uses it only if the app asks.
  /^startViewTransition$/,
];

/** The interfaces, besides those of nodes, whose one object is made by `createWatchedObject`. */
const WATCHED = [
  "Crypto",
  "History",
  "Navigator",
  "Performance",
  "Screen",
  "SubtleCrypto",
  "WorkerNavigator",
];

/** Runs in each engine. For each interface, it gives the chain of its ancestors and its own members. */
function survey(watched) {
  const interfaces = {};
  const globals = [];
  for (let link = globalThis; link; link = Object.getPrototypeOf(link))
    globals.push(...Object.getOwnPropertyNames(link));
  for (const name of globalThis.process ? [] : globals.filter((each) => /^[A-Z]/.test(each))) {
    const { prototype, name: ownName } = globalThis[name] ?? {};
    const isNode = globalThis.Node && (name === "Node" || prototype instanceof Node);
    if (ownName !== name || !(isNode || watched.includes(name)) || prototype.constructor.name !== name)
      continue;
    const chain = [];
    for (let link = prototype; link; link = Object.getPrototypeOf(link)) chain.push(link.constructor.name);
    const members = Object.getOwnPropertyNames(prototype);
    const methods = members.filter((key) => Object.getOwnPropertyDescriptor(prototype, key).value?.call);
    interfaces[name] = { chain, members, methods };
  }
  return JSON.stringify({ globals, interfaces });
}

const SURVEY = `(${survey})(${JSON.stringify(WATCHED)})`;
const site = await listen({
  "/": `<script>console.log(${SURVEY}); new Worker("worker.js").onmessage = ({ data }) => console.log(data);</script>`,
  "/worker.js": `postMessage(${SURVEY});`,
});

async function surveyChromium() {
  const browser = await launchChromium();
  const page = await browser.newPage();
  const lines = [];
  const both = new Promise((end) =>
    page.on("console", (message) => message.type() === "log" && lines.push(message.text()) === 2 && end()),
  );
  await page.goto(site.origin);
  await both;
  await browser.close();
  return lines;
}

function difference(real, ours) {
  const table = { globalThis: real.globals.filter((name) => !ours.globals.includes(name)) };
  // A watched name is slower to use on every node, so none may be one that works on some.
  const nodes = Object.values(ours.interfaces).filter(({ chain }) => chain.includes("Node"));
  const usedOnNodes = new Set(nodes.flatMap(({ members }) => members));
  for (const [name, { chain, members, methods }] of Object.entries(real.interfaces)) {
    // An element whose own interface is absent gets the nearest one that is there.
    const owner = chain.find((each) => each in ours.interfaces);
    if (!owner) continue;
    const present = ours.interfaces[owner].chain.flatMap((each) => ours.interfaces[each]?.members ?? []);
    const wanted = owner === name ? members : methods;
    (table[owner] ??= []).push(...wanted.filter((key) => !present.includes(key) && !usedOnNodes.has(key)));
  }
  return table;
}

function write(crate, engine, real, ours) {
  const table = difference(JSON.parse(real), JSON.parse(ours));
  const entries = Object.keys(table)
    .sort()
    .flatMap((owner) => {
      const names = new Set(
        table[owner].filter((name) => !UNIMPORTANT.some((pattern) => pattern.test(name))),
      );
      const lines = [...names]
        .sort()
        .join(" ")
        .match(/\S.{0,100}(?= |$)/g);
      return lines ? [`  ${owner}: \`\n    ${lines.join("\n    ")}\`,\n`] : [];
    });
  const heading = `// What ${engine} has here and tabscope lacks. tests/glue/record-absent-names.mjs writes this file.`;
  writeFileSync(
    path.join(REPOSITORY, crate, "js/absent-names.js"),
    `${heading}\n\nmodule.exports = {\n${entries.join("")}};\n`,
  );
}

const chromium = await surveyChromium();
const ours = (await run(BINARY, ["run", site.origin])).stdout.split("\n");
site.close();
write("renderer", "Chromium", chromium[0], ours[0]);
write("worker", "Chromium", chromium[1], ours[1]);

const folder = mkdtempSync(path.join(tmpdir(), "survey-"));
const script = path.join(folder, "survey.js");
writeFileSync(script, `console.log(${SURVEY});`);
write("node", "Node 24", (await run(NODE, [script])).stdout, (await run(BINARY, ["node", script])).stdout);
rmSync(folder, { recursive: true });
