// The lessons, in the site that `demo --export` writes. It is recorded once for all of these tests.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as harness from "./harness.mjs";

const { click, goTo, openPage, tabscope, texts, waitForText } = harness;

const HAN = /\p{Script=Han}/u;
const folder = mkdtempSync(path.join(tmpdir(), "tabscope 课程 "));
const site = pathToFileURL(path.join(folder, "index.html")).href;

harness.useChromium();
before(() => tabscope("demo", "--export", folder));
after(() => rmSync(folder, { recursive: true }));

function lessonsOf(page) {
  return page.evaluate(() =>
    JSON.parse(document.getElementById("boot").textContent).lessons.map(({ name }) => ({ name })),
  );
}

async function pick(page, lines) {
  for (const line of lines) {
    const offered = await texts(page, ".choices button:enabled");
    await (await page.$$(".choices button:enabled"))[offered.indexOf(line)].click();
  }
}

/** What `look` gives, in the page, at each step. */
async function atEachStep(page, look) {
  await page.waitForSelector(".transport");
  const walk = `(() => {
    const slider = document.querySelector(".position");
    return Array.from({ length: Number(slider.max) + 1 }, (_, index) => {
      slider.value = index;
      slider.dispatchEvent(new Event("input"));
      return (${look})();
    });
  })()`;
  return page.evaluate(walk);
}

test("the exported site plays every lesson from disk, in both languages", async (t) => {
  const page = await openPage(t, site);
  const names = (await tabscope("demo", "--list")).stdout
    .trim()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  assert.equal((await texts(page, ".lesson-list a")).length, names.length);

  await click(page, 'a[href="#lessons/await"]');
  await click(page, "[name=predict]");
  for (const chinese of [false, true]) {
    for (const [index, name] of names.entries()) {
      await page.evaluate((name) => (location.hash = `lessons/${name}`), name);
      await waitForText(page, ".lesson-heading", `${index + 1} / ${names.length}`);
      await click(page, "[data-icon=last]");
      const [words] = await texts(page, ".lesson-text");
      assert.equal(/\p{Script=Han}/u.test(words), chinese, name);
      assert.notDeepEqual(await texts(page, ".output li, .transcript samp"), [], name);
      assert.deepEqual(await texts(page, '.notice, [data-level="uncaught"]'), [], name);
    }
    await click(page, "#language");
  }

  await page.evaluate(() => (location.hash = "lessons/node10"));
  await click(page, "[name=node10]");
  await click(page, "[data-icon=last]");
  assert.deepEqual(await texts(page, ".output li"), ["timer A", "timer B", "promise A", "promise B"]);

  await page.evaluate(() => (location.hash = "explore/lost-update"));
  await click(page, ".compare");
  await click(page, "[data-icon=last]");
  assert.deepEqual(await texts(page, ".side .output li"), ["balance 20", "balance 10"]);
});

test("a lesson opens by its number, and has a title of its own", async (t) => {
  const page = await openPage(t, `${site}#lessons/9`);
  await waitForText(page, ".lesson-heading h1", "JavaScript blocks rendering");
  const titles = new Set();
  const lessons = await lessonsOf(page);
  for (const number of lessons.keys()) {
    await goTo(page, `lessons/${number + 1}`);
    const [title, [heading]] = [await page.title(), await texts(page, ".lesson-heading h1")];
    assert.ok(title.includes(heading), title);
    titles.add(title);
  }
  assert.equal(titles.size, lessons.length);
  await goTo(page, "lessons/999");
  await page.waitForSelector(".lesson-list");
});

test("shell lessons answer every command, end at their end, and name only threads that are drawn", async (t) => {
  const page = await openPage(t, site);
  const lastAnswers = { 1: /100 ms later/, 2: /running +Game/, 3: /crashed/ };
  for (const [number, answer] of Object.entries(lastAnswers)) {
    await goTo(page, `lessons/${number}`);
    const words = await atEachStep(page, () => document.querySelector(".narration p").textContent);
    assert.equal(words.indexOf("The end."), words.length - 1, `lesson ${number}`);
    assert.match((await texts(page, ".transcript li:last-child samp"))[0], answer);
    const drawn = await texts(page, ".thread b");
    for (const [, name] of words.join().matchAll(/ · ([\w-]+) · /g)) assert.ok(drawn.includes(name), name);
  }
});

test("a hung js thread is drawn as busy", async (t) => {
  const page = await openPage(t, `${site}#lessons/2`);
  const look = () => {
    const tabsWith = (selector) => [...document.querySelectorAll(selector)].map((tab) => tab.dataset.tab);
    return {
      command: [...document.querySelectorAll(".transcript code")].at(-1)?.textContent,
      busy: tabsWith('.child:has([data-role="js"].active)'),
      hung: tabsWith('.child[data-state="unresponsive"]'),
    };
  };
  const whileHung = (await atEachStep(page, look)).filter(({ hung }) => hung.includes("3"));
  assert.deepEqual([...new Set(whileHung.map(({ busy }) => busy.includes("3")))], [true]);

  await goTo(page, "lessons/3");
  const steps = await atEachStep(page, look);
  for (const tab of ["1", "2"])
    assert.ok(
      steps.some(({ command, busy }) => command === `hang ${tab} 0.6` && busy.includes(tab)),
      tab,
    );
});

test("no prediction offers its lines in a right order", async (t) => {
  const page = await openPage(t, site);
  let asked = 0;
  for (const { name } of await lessonsOf(page)) {
    await goTo(page, `lessons/${name}`);
    await page.waitForSelector(".choices, .transport");
    const choices = await texts(page, ".choices button");
    if (choices.length === 0) continue;
    asked++;
    await pick(page, choices);
    assert.equal((await texts(page, ".wrong")).length, 1, name);
  }
  assert.ok(asked > 15, `${asked} predictions`);
});

test("either order of a race is a right prediction, and the steps then show that order", async (t) => {
  const inIo = ["I/O: immediate", "I/O: timeout"];
  for (const inMain of [
    ["main: timeout", "main: immediate"],
    ["main: immediate", "main: timeout"],
  ]) {
    const page = await openPage(t, `${site}#lessons/23`);
    await page.waitForSelector(".choices");
    await pick(page, [...inMain, ...inIo]);
    assert.deepEqual(await texts(page, ".prediction h1"), ["Right, every line"]);
    await click(page, ".prediction .primary");
    await click(page, "[data-icon=last]");
    assert.deepEqual(await texts(page, ".output li"), [...inMain, ...inIo]);

    await page.reload();
    await page.waitForSelector(".choices");
    await pick(page, [...inMain, ...inIo.toReversed()]);
    assert.deepEqual(await texts(page, ".wrong"), ["I/O: timeout"]);
  }
});

test("a guess survives a double click and a change of language", async (t) => {
  const page = await openPage(t, `${site}#lessons/5`);
  const doubleClick = async (line) =>
    (await page.waitForSelector(`.choices ::-p-text(${line})`)).click({ count: 2 });
  await doubleClick("script start");
  await doubleClick("executor");
  await click(page, "#language");
  await page.waitForSelector(".choices");
  assert.deepEqual(await texts(page, ".order li:not(.blank)"), ["script start", "executor"]);
  for (const line of ["script end", "then", "timeout"]) await doubleClick(line);
  assert.deepEqual(await texts(page, ".prediction h1"), ["完全正确"]);
  await click(page, "#language");
  await waitForText(page, ".prediction h1", "Right, every line");
});

test("in Chinese, a lesson's errors and an outcome's explanation are Chinese", async (t) => {
  const page = await openPage(t, `${site}#lessons/2`);
  await click(page, "#language");
  await click(page, "[data-icon=last]");
  const errors = await texts(page, ".transcript .failed");
  await goTo(page, "explore/25");
  await page.waitForSelector(".outcome");
  const changes = await texts(page, ".changes li");
  assert.ok(errors.length > 0 && changes.length > 1);
  for (const words of [...errors, ...changes]) assert.match(words, HAN);
});

/** Where the parts that must stay put are, and which of them are not wholly on the screen. */
function geometry() {
  const parts = [
    ...document.querySelectorAll(".transport button, .narration, .machine > .panel, .process-map"),
  ];
  const boxes = parts.filter((part) => part.checkVisibility()).map((part) => part.getBoundingClientRect());
  const { scrollWidth, scrollHeight } = document.documentElement;
  const isCut = (part) => part.scrollHeight > part.clientHeight + 1;
  return {
    process: document.querySelector(".machine")?.dataset.pid ?? "",
    places: boxes.map(({ x, y, width, height }) => [x, y, width, height].map(Math.round).join()).join(" "),
    fits:
      scrollWidth <= innerWidth &&
      scrollHeight <= innerHeight &&
      boxes.every((box) => box.top >= 0 && box.bottom <= innerHeight && box.height >= 28),
    cut: [...document.querySelectorAll(".narration p, .process-map")]
      .filter(isCut)
      .map((part) => part.textContent),
  };
}

for (const [width, height] of [
  [390, 664],
  [1280, 600],
]) {
  test(`at ${width}x${height} every step of every lesson is on screen, and nothing jumps`, async (t) => {
    const page = await openPage(t, `${site}#lessons/5`);
    await page.setViewport({ width, height });
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await click(page, "[name=predict]");
    const lessons = await lessonsOf(page);
    for (const language of ["English", "Chinese"]) {
      for (const { name } of lessons) {
        await goTo(page, `lessons/${name}`);
        const steps = await atEachStep(page, geometry);
        steps.forEach((step, index) => {
          // Each process has its own threads and queues.
          const { process, places } = steps.find((first) => first.process === step.process);
          const expected = { process, places, fits: true, cut: [] };
          assert.deepEqual(step, expected, `${name} in ${language}, step ${index + 1}`);
        });
      }
      await click(page, "#language");
    }
  });
}

test("on a phone the explanation gives way to the panels, and can be brought back", async (t) => {
  const page = await openPage(t, `${site}#lessons/6`);
  await page.setViewport({ width: 390, height: 664 });
  const isReading = () => page.$eval(".lesson-text", (text) => text.checkVisibility());
  await click(page, ".skip");
  assert.equal(await isReading(), true);
  await click(page, ".transport [data-icon=forward]");
  assert.equal(await isReading(), false);
  await page.keyboard.press("ArrowRight");
  assert.match((await texts(page, ".counter"))[0], /^3 \//);
  await click(page, "[name=reading]");
  assert.equal(await isReading(), true);
});

test("the exported site works in Firefox", async (t) => {
  const page = await (await harness.launchFirefox(t)).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.setViewport({ width: 1280, height: 600 });
  await page.goto(`${site}#lessons/5`);
  await page.waitForSelector(".choices");
  const output = ["script start", "executor", "script end", "then", "timeout"];
  await pick(page, output);
  await click(page, ".prediction .primary");
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".output li"), output);
  assert.equal((await page.evaluate(geometry)).fits, true);

  await click(page, "#to-timeline");
  await page.waitForSelector(".chart[data-span]");
  await goTo(page, "lessons/2");
  await click(page, "#language");
  await click(page, "[data-icon=last]");
  assert.deepEqual(await texts(page, ".state"), ["运行中", "运行中", "已崩溃"]);
  await goTo(page, "explore/25");
  await page.waitForSelector(".outcome img");
  await click(page, ".compare");
  await click(page, "[data-icon=last]");
  assert.deepEqual(await texts(page, ".side .output li"), ["shows cat", "shows ca"]);
  assert.deepEqual(faults, []);
});
