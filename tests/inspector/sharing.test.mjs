import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as harness from "./harness.mjs";

const { assertNothingInjected, click, MARKUP, openPage, tabscope, temporaryFolder, texts, waitForText } =
  harness;

harness.useChromium();

async function openTraceOf(t, code, ...options) {
  const folder = temporaryFolder(t);
  const [script, trace] = ["main.js", "trace.json"].map((name) => path.join(folder, name));
  writeFileSync(script, code);
  await tabscope("run", script, "--trace", trace, ...options);
  return openTrace(t, trace);
}

async function openTrace(t, trace) {
  const html = path.join(temporaryFolder(t), "trace.html");
  writeFileSync(html, (await tabscope("trace", "html", trace)).stdout);
  return openPage(t, pathToFileURL(html).href);
}

async function findLast(page, text) {
  await page.locator("[type=search]").fill(text);
  await click(page, ".search [data-icon=back]");
}

test("a page from `trace html` opens from disk, with causes and steps", async (t) => {
  const code = `setTimeout(() => {\n  Promise.resolve().then(() => console.log(${JSON.stringify(MARKUP)}));\n}, 5);`;
  const page = await openTraceOf(t, code, "--instrument=steps");
  await findLast(page, "injected");
  const chain = (await texts(page, ".causes .name")).reverse().join(" > ");
  assert.match(chain, /setTimeout 5 ms > timer due > enqueue > setTimeout 5 ms > microtask > microtask/);
  await waitForText(page, ".causes .source", "main.js:1");

  await click(page, "#to-steps");
  await click(page, "[data-icon=last]");
  assert.deepEqual(await texts(page, ".output li"), [MARKUP]);
  await click(page, "#to-processes");
  await page.waitForSelector(".child");
  await assertNothingInjected(page);
});

for (const name of ["click", "crash", "node", "page"]) {
  test(`the saved ${name}.trace has causes, and steps with task names in Chinese`, async (t) => {
    const page = await openTrace(t, fileURLToPath(new URL(`../saved/${name}.trace`, import.meta.url)));
    await click(page, "#language");
    await findLast(page, name === "node" ? "主脚本" : "解析文档");
    await waitForText(page, ".causes", name === "node" ? "RunScript" : "LoadDocument");

    await click(page, "#to-steps");
    await click(page, "[data-icon=first]");
    const steps = await harness.walk(page, "ArrowRight");
    assert.ok(steps.length > 3);
    for (const { words } of steps) {
      assert.match(words, /\p{Script=Han}/u);
      assert.doesNotMatch(words, /undefined|response to|\w+ event|setTimeout \d+ ms/);
    }
  });
}

test("a timeline of 100,000 events opens, zooms and searches", async (t) => {
  const code = `const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => data ? port2.postMessage(data - 1) : console.log("finished");
    port2.postMessage(50000);`;
  const page = await openTraceOf(t, code);
  await page.waitForSelector(".chart[data-span]");
  const [count] = await texts(page, ".event-count");
  assert.ok(Number(count.replace(/\D/g, "")) >= 100_000, count);

  const frames = await page.$eval(".chart", async (chart) => {
    const frames = [];
    for (let zooms = 0; zooms < 20; zooms++) {
      chart.dispatchEvent(new KeyboardEvent("keydown", { key: "w" }));
      // This callback runs after the chart has drawn in the same frame.
      frames.push(
        await new Promise((resolve) =>
          requestAnimationFrame((start) =>
            resolve({ ms: performance.now() - start, span: chart.dataset.span }),
          ),
        ),
      );
    }
    return frames;
  });
  assert.ok(frames.at(-1).span < frames[0].span / 1000);
  const median = frames.map((frame) => frame.ms).sort((a, b) => a - b)[10];
  t.diagnostic(`${count}, median frame ${median.toFixed(1)} ms`);
  assert.ok(median < 100, `a frame took ${median} ms`);

  await findLast(page, "finished");
  await waitForText(page, ".causes", "Earlier causes are left out");
});
