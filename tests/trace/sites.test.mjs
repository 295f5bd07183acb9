import assert from "node:assert/strict";
import { test } from "node:test";
import { folder } from "../support/folder.mjs";
import { runTabscope } from "../support/programs.mjs";
import { record, why } from "../support/traces.mjs";

const AWAITS = `async function main() {
  await new Promise((done) => setTimeout(done, 1));
  console.log("resumed");
}
main();
Promise.resolve().then(() => console.log("then"));
`;

/** Its two lines come from lines 3 and 4 of the original. */
const BUNDLE = {
  "app.js": `setTimeout(() => console.log("mapped"), 1);
setTimeout(() => { throw new Error("late"); }, 2);
//# sourceMappingURL=app.js.map`,
  "app.js.map": JSON.stringify({
    version: 3,
    sources: ["src/app.ts"],
    sourcesContent: ["type Ms = number;\n\nlater(1 as Ms, report);\nlater(2 as Ms, fail);\n"],
    names: [],
    mappings: "AAEA;AACA",
  }),
};

for (const command of ["run", "node"]) {
  test(`a task always has a site, and a microtask once instrumented: ${command}`, async (t) => {
    const script = folder(t, { "awaits.js": AWAITS })("awaits.js");
    const plain = await record(t, command, script);
    assert.match(plain.of("task").find(({ args }) => args.source === "timer").args.site, /awaits\.js:2:\d+$/);

    const instrumented = await record(t, command, "--instrument", script);
    assert.equal(instrumented.stdout, plain.stdout);
    assert.match(instrumented.printerOf("resumed").args.site, /awaits\.js:2:3$/);
    assert.match(instrumented.printerOf("then").args.site, /awaits\.js:6:\d+$/);
  });

  test(`sites and errors follow a source map: ${command}`, async (t) => {
    const inFolder = folder(t, BUNDLE);
    const file = inFolder("trace.json");
    const { stderr } = await runTabscope(command, "--trace", file, inFolder("app.js"));
    assert.match(stderr, /src\/app\.ts:4/);
    assert.match(await why(file, "mapped"), /app\.ts:3:1 │ later\(1 as Ms, report\);/);
  });

  test(`a site prefers the first frame outside node_modules: ${command}`, async (t) => {
    const inFolder = folder(t, {
      "node_modules/later/index.mjs": "export function later(callback) { setTimeout(callback, 1); }",
      "app.mjs": `import { later } from "./node_modules/later/index.mjs";\nlater(() => console.log("mine"));`,
    });
    const trace = await record(t, command, inFolder("app.mjs"));
    assert.match(trace.printerOf("mine").args.site, /app\.mjs:2:\d+$/);
  });
}

test("--instrument=steps records each statement with its stack", async (t) => {
  const script = folder(t, { "steps.js": "function inner() {\n  return 1;\n}\ninner();\n" })("steps.js");
  const steps = (await record(t, "run", "--instrument=steps", script)).of("step");
  assert.deepEqual(
    steps.map(({ name, args }) => [name, args.site.split("/").at(-1), args.stack[0].name]),
    [
      ["step", "steps.js:4:1", ""],
      ["step", "steps.js:2:3", "inner"],
      ["return", "steps.js:2:3", "inner"],
      ["return", "steps.js:4:8", ""],
    ],
  );
});
