// Random programs of nested timers, immediates, ticks, promises and file reads, whose order Node fixes.
// `node tests/node/generator.js SEED [MAJOR]` prints one.
//
// Two things could vary from run to run, and the prelude takes both away. Whether a timer is due
// yet: a program spins until it is. When a read ends: one starts only when nothing else is pending.

const PRELUDE = `
let pending = 0;
let pendingTimers = 0;
const waitingReads = [];
const cancellers = new Map();

function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
}
function finished() {
  if (--pending === 0 && waitingReads.length > 0) waitingReads.shift()();
}
function step(name, body) {
  pending++;
  return () => {
    console.log(name);
    body();
    finished();
  };
}
function cancel(name) {
  const stop = cancellers.get(name);
  if (!cancellers.delete(name)) return;
  console.log("cancel " + name);
  stop();
  finished();
}
function immediate(name, body) {
  const run = step(name, body);
  const handle = setImmediate(() => {
    cancellers.delete(name);
    if (pendingTimers > 0) spin(2);
    run();
  });
  cancellers.set(name, () => clearImmediate(handle));
}
function timeout(name, ms, body) {
  const run = step(name, body);
  const handle = setTimeout(() => {
    cancellers.delete(name);
    pendingTimers--;
    run();
  }, ms);
  pendingTimers++;
  cancellers.set(name, () => (pendingTimers--, clearTimeout(handle)));
  spin(ms + 2);
}
function twice(name, ms, body) {
  const runs = [step(name, body), step(name + " again", () => {})];
  const handle = setInterval(() => {
    spin(ms + 2);
    if (runs.length === 1) (pendingTimers--, clearInterval(handle));
    runs.shift()();
  }, ms);
  pendingTimers++;
  spin(ms + 2);
}
function read(name, start, body) {
  waitingReads.push(() => start(step(name, body)));
}
`;

/** Each takes a quoted name, a callback's source and a delay. */
const QUEUED = {
  tick: (name, body) => `process.nextTick(step(${name}, ${body}));`,
  promise: (name, body) => `Promise.resolve().then(step(${name}, ${body}));`,
  chain: (name, body) => `Promise.resolve().then(() => {}).then(step(${name}, ${body}));`,
  adopt: (name, body) => `new Promise((resolve) => resolve(Promise.resolve())).then(step(${name}, ${body}));`,
  catch: (name, body) => `Promise.reject(new Error()).catch(step(${name}, ${body}));`,
  finally: (name, body) => `Promise.resolve().finally(() => {}).then(step(${name}, ${body}));`,
  all: (name, body) => `Promise.all([1, Promise.resolve()]).then(step(${name}, ${body}));`,
  await: (name, body) => `(async (run) => { await Promise.resolve(); run(); })(step(${name}, ${body}));`,
  return: (name, body) => `(async () => Promise.resolve())().then(step(${name}, ${body}));`,
  ticked: (name, body) => `new Promise((resolve) => process.nextTick(resolve)).then(step(${name}, ${body}));`,
  microtask: (name, body) => `queueMicrotask(step(${name}, ${body}));`,
  immediate: (name, body) => `immediate(${name}, ${body});`,
  timeout: (name, body, ms) => `timeout(${name}, ${ms}, ${body});`,
  interval: (name, body, ms) => `twice(${name}, ${ms}, ${body});`,
  readFile: (name, body) => `read(${name}, (run) => fs.readFile(process.argv[1], run), ${body});`,
  readPromise: (name, body) =>
    `read(${name}, (run) => fs.promises.readFile(process.argv[1]).then(run), ${body});`,
  readMissing: (name, body) =>
    `read(${name}, (run) => fs.readFile(process.argv[1] + ".none", run), ${body});`,
};
const WEIGHTS = { tick: 5, promise: 2, immediate: 6, timeout: 5, cancel: 2 };
const DEEPEST = 4;

function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % below;
  };
}

/** A program for that major version of Node. Every fourth is an ES module, except for Node 10. */
function generate(seed, major = 24) {
  const node10 = major === 10;
  const random = randomFrom(seed);
  const isModule = !node10 && seed % 4 === 0;
  const kinds = [...Object.keys(QUEUED), "cancel"]
    .filter((kind) => !node10 || (kind !== "microtask" && kind !== "interval"))
    .flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind));
  const cancellable = [];
  const size = 15 + random(30);
  let count = 0;

  function statement(depth, timersAllowed) {
    const kind = kinds[random(kinds.length)];
    if (kind === "cancel")
      return cancellable.length > 0
        ? `cancel(${cancellable.at(-1 - random(Math.min(cancellable.length, 4)))});`
        : "";
    const isTimer = kind === "timeout" || kind === "interval";
    if (isTimer && !timersAllowed) return "";
    const name = `"${kind} ${++count}"`;
    // An older libuv may run a timer in the very phase that started it.
    const staysInPhase = kind !== "immediate" && !kind.startsWith("read");
    const inner = block(depth + 1, !staysInPhase || (timersAllowed && (major >= 24 || !isTimer)));
    if (kind === "timeout" || kind === "immediate") cancellable.push(name);
    return QUEUED[kind](name, `() => {${inner}}`, [0, 0, 1, 2, 3][random(5)]);
  }

  function block(depth, timersAllowed) {
    const lines = [];
    for (let left = depth === 0 ? 4 + random(6) : random(DEEPEST + 1 - depth); left > 0; left--) {
      if (depth === 0 || count < size) lines.push(statement(depth, timersAllowed));
    }
    const text = lines
      .filter(Boolean)
      .map((line) => `\n${"  ".repeat(depth + 1)}${line}`)
      .join("");
    return text && `${text}\n${"  ".repeat(depth)}`;
  }

  const header = isModule ? 'import fs from "node:fs";' : 'const fs = require("fs");';
  // Whether an ES module starts before the loop or in its poll phase depends on Node's version.
  const main = `step("main", () => {${block(0, !isModule)}})();\n`;
  return { name: `program-${seed}.${isModule ? "mjs" : "js"}`, source: `${header}\n${PRELUDE}\n${main}` };
}

module.exports = { generate };
if (require.main === module) process.stdout.write(generate(...process.argv.slice(2).map(Number)).source);
