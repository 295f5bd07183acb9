// Random trees of callbacks, each of which prints its number and schedules its children.

const EVERYWHERE = [
  (next) => `setTimeout(${next}, 0)`,
  (next) => `setTimeout(${next}, 3)`,
  (next) => `clearTimeout(setTimeout(() => {}, 1)); queueMicrotask(${next})`,
  (next) => `Promise.resolve().then(${next})`,
  (next) => `(async () => { await new Promise((done) => setTimeout(done, 1)); (${next})(); })()`,
];

const WAYS = {
  run: [
    ...EVERYWHERE,
    (next) => `requestAnimationFrame(${next})`,
    (next) => `requestIdleCallback(${next})`,
    (next) => `document.documentElement.append("x"); document.documentElement.offsetWidth; (${next})()`,
    (next) => `{ const c = new MessageChannel(); c.port1.onmessage = ${next}; c.port2.postMessage(0); }`,
    (next) => `fetch("data:,x").then((response) => response.text()).then(${next})`,
    (next) => `new Worker(URL.createObjectURL(new Blob(["postMessage(0)"]))).onmessage = ${next}`,
  ],
  node: [
    ...EVERYWHERE,
    (next) => `setImmediate(${next})`,
    (next) => `process.nextTick(${next})`,
    (next) => `require("fs").readFile(__filename, ${next})`,
    (next) => `require("crypto").randomBytes(4, ${next})`,
  ],
};

/** A script for `run` or `node` that prints the numbers below `size`, in some order. */
export function randomProgram(command, seed, size) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const children = Array.from({ length: size }, () => []);
  for (let child = 1; child < size; child++) children[below(child)].push(child);
  const schedule = (child) => WAYS[command][below(WAYS[command].length)](`() => {\n${body(child)}}`);
  const body = (number) =>
    [`console.log("${number}")`, ...children[number].map(schedule)].map((line) => `${line};\n`).join("");
  return body(0);
}
