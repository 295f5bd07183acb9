// Small programs that mix the ways to run code later. A seed always gives the same one.

/** Each takes a callback's text and gives a statement that has it called later. */
const EVERYWHERE = [
  (f, pick) => `setTimeout(${f}, ${pick([0, 0, 1, 4])});`,
  (f) => `clearTimeout(setTimeout(${f}, 0));`,
  (f) => `queueMicrotask(${f});`,
  (f) => `Promise.resolve().then(${f});`,
  (f) => `Promise.reject(1)\n.catch(${f})\n.finally(() => {});`,
  (f) => `new Promise(function executor(resolve) {\nresolve();\n})\n.then(${f});`,
  (f) => `new Promise((resolve) => setTimeout(resolve, 1)).then(${f});`,
  (f) => `new Promise(function thrower() {\nthrow 1;\n})\n.catch(${f});`,
  (f) => `(async () => Promise.resolve())().then(${f});`,
  (f) => `Promise.resolve().then(() => Promise.resolve()).then(${f});`,
  (f) => `(async function waits() {\nawait null;\nawait helper();\n})()\n.then(${f});`,
  (f) => `(async function loops() {\nfor await (const n of counter()) helper(n);\n})().then(${f});`,
  (f) => `setTimeout(\n${f},\nhelper(0),\n);`,
];

const IN_PAGES = [
  (f) => `requestAnimationFrame(${f});`,
  (f) => `cancelAnimationFrame(requestAnimationFrame(${f}));`,
  (f) =>
    `{\nconst { port1, port2 } = new MessageChannel();\nport1.onmessage = ${f};\nport2.postMessage(0);\n}`,
  (f) => `fetch("/api/delay?ms=1").then(${f});`,
];

const IN_NODE = [
  (f) => `setImmediate(${f});`,
  (f) => `process.nextTick(${f});`,
  (f) => `require("fs").stat(".", ${f});`,
];

const PRELUDE = "function helper(n) { return n; }\nfunction* counter() { yield 1; yield 2; }";

/** Each callback starts by printing its own name, `c1` and so on. */
export function seededProgram(seed) {
  let state = seed * 7919;
  const pick = (items) => items[(state = (state * 48271) % 2147483647) % items.length];
  const kind = ["script", "node", "html", "module"][seed % 4];
  const ways = [...EVERYWHERE, ...(kind === "node" ? IN_NODE : IN_PAGES)];
  let count = 0;

  function callback(depth) {
    const name = `c${++count}`;
    const body = `console.log("${name}");\n${statements(depth + 1)}`;
    const forms = [
      `function ${name}() {\n${body}\n}`,
      `async () => {\n${body}\n}`,
      `() => console.log("${name}")`,
    ];
    return pick(forms);
  }

  function statements(depth) {
    const length = [5, pick([1, 2]), 0][depth];
    return Array.from({ length }, () => pick(ways)(callback(depth), pick)).join("\n");
  }

  const code = `${PRELUDE}\n${statements(0)}`;
  return { kind, code: kind === "html" ? `<p>页面</p><script>helper(1); ${code}</script>` : code };
}
