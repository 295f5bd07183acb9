// The process map, Replay and the timeline can be read and used.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as harness from "./harness.mjs";
import { clickInTab, dataUrl, enterAddress, openTab, waitForColour } from "./live-tabs.mjs";

const { click, inspect, openPage, tabscope, temporaryFolder, texts, waitForText, walk } = harness;

harness.useChromium();

test("Replay opens on the last click, and leaves a ticker out until it is asked for", async (t) => {
  const page = await inspect(t, "processes");
  const script = `let ticks = 0;
    setInterval(() => { document.body.textContent = ++ticks; console.log("tick", ticks) }, 50);
    onclick = () => setTimeout(() => console.log("clicked"), 300)`;
  await openTab(page, 1, `<body><script>${script}</script>`);
  await waitForText(page, ".console li", "tick 10");
  await clickInTab(page, 1, 400, 300);
  await waitForText(page, ".console li", "clicked");
  const ticks = (await texts(page, ".console li")).length;
  await waitForText(page, ".console li", `tick ${ticks + 10}`);
  await click(page, ".pause");
  await waitForText(page, ".wire", "Mouse");

  const told = async () => (await walk(page, "ArrowRight")).map(({ words }) => words).join("\n");
  const quiet = await told();
  assert.match(quiet, /setTimeout 300 ms[^]*clicked/);
  assert.doesNotMatch(quiet, /setInterval|tick/);

  await click(page, "[name=ticks]");
  await click(page, "#language");
  await click(page, "[data-icon=back]");
  await page.locator(".speed input").fill("4");
  await click(page, "[data-icon=first]");
  await click(page, "[data-icon=play]");
  await waitForText(page, ".narration", "tick 5");
});

test("a console keeps its scroll, marks a reload, and can be enlarged", async (t) => {
  const page = await inspect(t, "processes");
  const script = `for (let i = 0; i < 300; i++) console.log("line " + i); onclick = () => console.log("clicked")`;
  await openTab(page, 1, `<script>${script}</script>`);
  await waitForText(page, ".console li", "line 299");
  const list = await page.$(".child .console");
  const below = () => list.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);
  assert.ok((await below()) < 2);

  await list.evaluate((each) => (each.scrollTop = 100));
  await clickInTab(page, 1, 400, 300);
  await waitForText(page, ".console li", "clicked");
  assert.equal(await list.evaluate((each) => each.scrollTop), 100);

  await list.evaluate((each) => (each.scrollTop = each.scrollHeight));
  await click(page, "[data-command=reload]");
  await page.waitForSelector(".console li:nth-child(602)");
  assert.ok((await below()) < 2);
  assert.deepEqual((await texts(page, ".console li")).slice(300, 303), ["clicked", "Reloaded", "line 0"]);

  await click(page, "[data-icon=enlarge]");
  const large = await page.waitForSelector(".enlarged-console .console");
  assert.ok((await large.boundingBox()).height > 3 * (await list.boundingBox()).height);
  assert.deepEqual(await texts(page, ".enlarged-console li"), await texts(page, ".child .console li"));
  await click(page, ".child header [data-icon=close]");
  await page.waitForSelector(".enlarged-console", { hidden: true });
});

/** Waits until the tab's picture has the red caret between these columns, and nowhere else. */
function waitForCaret(page, from, to) {
  const isThere = (from, to) => {
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 130, 800, 1);
    const red = [...Array(800).keys()].filter((x) => data[4 * x] > 200 && data[4 * x + 1] < 130);
    return red.length > 0 && red.every((x) => from <= x && x <= to);
  };
  return page.waitForFunction(isThere, {}, from, to);
}

for (const field of ["<input>", "<input type=password>", "<textarea></textarea>"]) {
  test(`the caret of ${field} is drawn where text goes, and a click moves it`, async (t) => {
    const page = await inspect(t, "processes");
    // Each character is 30 pixels wide, and the field holds 20.
    const style = `position: absolute; left: 0; top: 100px; width: 610px; height: 60px; padding: 0; border: 0;
      outline: 0; font: 50px/60px monospace; caret-color: red`;
    const script = `const field = document.body.firstChild; field.style = \`${style}\`; field.value = "éééé";
      oninput = () => console.log(field.value)`;
    await openTab(page, 1, `<meta charset=utf-8><body>${field}<script>${script}</script>`);
    await clickInTab(page, 1, 400, 130);
    await waitForCaret(page, 115, 125);
    await page.keyboard.type("ab");
    await waitForCaret(page, 175, 185);
    await page.keyboard.press("ArrowLeft");
    await waitForCaret(page, 145, 155);
    await clickInTab(page, 1, 65, 130);
    await waitForCaret(page, 55, 65);
    await page.keyboard.type("X");
    await waitForText(page, ".console li", "ééXééab");
    if (field.includes("textarea")) return;

    await page.keyboard.press("End");
    await page.keyboard.type("0123456789ABCDEFGHIJ");
    await waitForText(page, ".console li", "HIJ");
    await waitForCaret(page, 600, 612);
    await clickInTab(page, 1, 310, 130);
    await waitForCaret(page, 300, 315);
    await page.keyboard.type("-");
    await waitForText(page, ".console li", "789-ABC");
  });
}

test("with 12 tabs each wire runs from the browser process to its card, behind no other", async (t) => {
  const page = await inspect(t, "processes", ...Array(12).fill(dataUrl("<p>tab")));
  await page.waitForSelector('[data-tab="12"]');
  const areWired = () => {
    const browser = document.querySelector(".browser-process").getBoundingClientRect();
    const cards = [...document.querySelectorAll(".process")].map((card) => card.getBoundingClientRect());
    const holds = (box, { x, y }, margin) =>
      box.left - margin < x && x < box.right + margin && box.top - margin < y && y < box.bottom + margin;
    const wires = [...document.querySelectorAll(".wires path")].map((wire) => {
      const at = (index) => wire.getPointAtLength((wire.getTotalLength() * index) / 200);
      return Array.from({ length: 201 }, (_, index) => at(index).matrixTransform(wire.getScreenCTM()));
    });
    const isRight = (points, index) =>
      holds(browser, points[0], 1) &&
      holds(cards[index], points.at(-1), 1) &&
      !points.some((point) => cards.some((card) => holds(card, point, -1)));
    return new Set(wires.map(([start]) => Math.round(start.x))).size === 12 && wires.every(isRight);
  };
  for (const width of [1280, 800, 390]) {
    await page.setViewport({ width, height: 800 });
    await page.waitForFunction(areWired);
  }
});

test("a dead tab keeps its last picture through a change of language", async (t) => {
  const page = await inspect(t, "processes", dataUrl("<body style='background: red'>"));
  await page.waitForSelector("[data-drawn]");
  await waitForColour(page, 1, "255,0,0");
  await click(page, "[data-command=kill]");
  await page.waitForSelector('[data-state="crashed"]');
  await click(page, "#language");
  await waitForText(page, ".caption", "重新加载");
  await waitForColour(page, 1, "255,0,0");
});

test("on a phone, Replay shows the tab that it speaks of", async (t) => {
  const page = await inspect(t, "processes", ...Array(6).fill(dataUrl("<p>tab")));
  await page.setViewport({ width: 390, height: 700 });
  await click(page, '[data-tab="6"] [data-command=crash]');
  await page.waitForSelector('[data-state="crashed"]');
  await click(page, ".pause");
  const message = await page.waitForSelector('[data-tab="6"] .message');
  assert.ok(await message.isIntersectingViewport({ threshold: 0.9 }));
});

test("banners clear when their cause does", async (t) => {
  const page = await inspect(t, "processes");
  await enterAddress(page, "no-such-file.html");
  await waitForText(page, ".notice.error", "no-such-file.html");
  await page.keyboard.press("Backspace");
  await page.waitForSelector(".notice.error", { hidden: true });

  await openTab(page, 1, "<p>tab");
  const pid = Number(/pid (\d+)/.exec(await texts(page, ".child .numbers"))[1]);
  process.kill(pid, "SIGSTOP");
  await clickInTab(page, 1, 400, 300);
  await waitForText(page, ".caption", "does not answer");
  process.kill(pid, "SIGCONT");
  await page.waitForSelector(".caption", { hidden: true });

  await click(page, "[data-command=kill]");
  await waitForText(page, ".caption", "Reload starts a new one");
  await clickInTab(page, 1, 400, 300);
  await click(page, "[data-command=reload]");
  await page.waitForSelector(".caption", { hidden: true });
  assert.deepEqual(await texts(page, ".notice:not([hidden])"), []);
});

test("a trace page with two tabs keeps the reader's place in every view", async (t) => {
  const folder = temporaryFolder(t);
  const [one, two, trace, html] = ["one.js", "two.js", "trace.json", "trace.html"].map((name) =>
    path.join(folder, name),
  );
  writeFileSync(one, `console.log("one");`);
  writeFileSync(two, `console.log("a");\nconsole.log("b");\nsetTimeout(() => console.log("two" + "!"), 20);`);
  await tabscope("run", one, two, "--trace", trace, "--instrument=steps");
  writeFileSync(html, (await tabscope("trace", "html", trace)).stdout);
  const page = await openPage(t, pathToFileURL(html).href);

  await page.locator("[type=search]").fill("two!");
  await page.keyboard.press("Enter");
  await click(page, "[data-icon=plus]");
  const inTimeline = async () => {
    await page.waitForSelector(".chart[data-span]");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const span = await page.$eval(".chart", (chart) => Math.round(chart.dataset.span));
    return [
      span,
      await texts(page, ".details h1"),
      await page.$eval("[type=search]", (field) => field.value),
    ];
  };
  const timeline = await inTimeline();

  await click(page, "#to-steps");
  const inSteps = async () => {
    const choice = await page.waitForSelector("select");
    return [await choice.evaluate((each) => each.selectedIndex), await texts(page, ".counter")];
  };
  assert.equal((await inSteps())[0], 1);
  await click(page, "[data-icon=first]");
  await click(page, "[data-icon=forward]");
  await click(page, "[data-icon=forward]");
  const steps = await inSteps();

  await click(page, "#to-processes");
  await page.waitForSelector(".child");
  await click(page, "#to-timeline");
  assert.deepEqual(await inTimeline(), timeline);
  await click(page, "#to-steps");
  await page.waitForSelector(".machine");
  await click(page, "#language");
  assert.deepEqual(await inSteps(), steps);
});
