// Records what Chromium logs for the scenarios: node tests/input/record.mjs [NAME...]
import { writeFileSync } from "node:fs";
import { launchChromium } from "../support/chromium.mjs";
import { readScenario, scenarioNames, splitCommand } from "./scenario.mjs";

const actions = {
  click: (page, selector) => page.click(selector),
  eval: (page, code) => page.evaluate(code),
  async type(page, rest) {
    const [selector, text] = splitCommand(rest);
    await page.$eval(selector, (element) => {
      if (document.activeElement === element) return;
      element.focus();
      getSelection().modify("move", "forward", "documentboundary");
    });
    await page.keyboard.type(text);
  },
  async press(page, chord) {
    const modifiers = chord.split("+");
    const key = modifiers.pop();
    for (const modifier of modifiers) await page.keyboard.down(modifier);
    await page.keyboard.press(key);
    for (const modifier of modifiers.reverse()) await page.keyboard.up(modifier);
  },
  mouse: (page, rest) => page.mouse.click(...rest.split(" ").map(Number)),
  async wheel(page, rest) {
    const [x, y, deltaY] = rest.split(" ").map(Number);
    await page.mouse.move(x, y);
    await page.mouse.wheel({ deltaY });
  },
};

const browser = await launchChromium();
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : scenarioNames()) {
    const { url, commands, expectedPath } = readScenario(name);
    const lines = [];
    const page = await browser.newPage();
    page.on("console", (message) => message.type() === "log" && lines.push(message.text()));
    page.on("pageerror", (error) => console.error(`${name}: ${error.message}`));
    await page.goto(url);
    for (const command of commands) {
      lines.push(`> ${command}`);
      const [verb, rest] = splitCommand(command);
      await actions[verb](page, rest);
      await page.evaluate("0"); // The console lines arrive before this answer.
    }
    await page.close();
    writeFileSync(expectedPath, lines.join("\n") + "\n");
  }
} finally {
  await browser.close();
}
