// Measures what --trace adds to each task, and how long `trace why` takes on a million events.
// usage: node tracing.js BIN [ROUNDS]
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

const WORKLOADS = ["tasks", "timers", "worker", "fetch", "dom"];
/** One chain of causes, through 250,000 tasks of four events each. */
const CHAIN = `const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => (data ? port2.postMessage(data - 1) : console.log("the end"));
port2.postMessage(250000);`;

const [binary, rounds = "9"] = process.argv.slice(2);
if (!binary) throw new Error("usage: node tracing.js BIN [ROUNDS]");

const tabscope = (...args) => promisify(execFile)(binary, args);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const occurrences = (file, text) => readFileSync(file, "latin1").split(text).length - 1;

/** The milliseconds that the page reports. */
async function timePage(url, ...options) {
  const { stdout } = await tabscope("run", ...options, url);
  const ms = Number(stdout.split(/\s/)[1]);
  if (Number.isNaN(ms)) throw new Error(`${url} printed: ${stdout}`);
  return ms;
}

async function measureOverhead(url, trace) {
  const [plain, traced] = [[], []];
  for (let round = 0; round < Number(rounds); round++) {
    plain.push(await timePage(url));
    traced.push(await timePage(url, "--trace", trace));
  }
  const tasks = occurrences(trace, `"cat":"task"`);
  const added = Number((((median(traced) - median(plain)) * 1000) / tasks).toFixed(1));
  return { tasks, "plain ms": median(plain), "traced ms": median(traced), "added µs a task": added };
}

async function measureWhy(script, trace) {
  writeFileSync(script, CHAIN);
  await tabscope("run", "--trace", trace, script);
  const times = [];
  for (let round = 0; round < Number(rounds); round++) {
    const start = performance.now();
    await tabscope("trace", "why", trace, "the end");
    times.push(performance.now() - start);
  }
  const megabytes = Math.round(statSync(trace).size / 1e6);
  return `${occurrences(trace, `"ph":`)} events, ${megabytes} MB: ${Math.round(median(times))} ms`;
}

const server = createServer(async (request, response) => {
  const name = path.basename(request.url.split("?")[0]);
  const body = await readFile(new URL(name, import.meta.url)).catch(() => null);
  const type = name.endsWith(".html") ? "text/html" : "text/javascript";
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const folder = mkdtempSync(path.join(tmpdir(), "tabscope-tracing-"));
try {
  const [trace, figures] = [path.join(folder, "trace.json"), {}];
  for (const name of WORKLOADS)
    figures[name] = await measureOverhead(`http://127.0.0.1:${server.address().port}/${name}.html`, trace);
  console.table(figures);
  console.log("trace why on", await measureWhy(path.join(folder, "chain.js"), trace));
} finally {
  server.close();
  rmSync(folder, { recursive: true });
}
