// The shell's tab commands on real Chromium, to show that the tests are right.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import puppeteer from "puppeteer-core";

export function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) =>
    folders.map((dir) => path.join(dir, name)),
  );
  return candidates.find(existsSync) ?? assert.fail("chromium is not on PATH");
}

export function launchChromium(...flags) {
  const executablePath = findChromium();
  const args = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", ...flags];
  if (process.getuid() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath, args, pipe: true, defaultViewport: { width: 800, height: 600 } });
}

export async function openInChromium(t, url) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(`${error}`));
  await page.goto(url);
  const click = async (selector) => (await page.waitForSelector(selector)).click();
  return {
    errors,
    click,
    eval: (code) => page.evaluate(code),
    press: (key) => page.keyboard.press(key),
    reload: () => page.reload(),
    screenshot: (file) => page.screenshot({ path: file }),
    type: async (selector, text) => (await page.waitForSelector(selector)).type(text),
    wait: (expression) => page.waitForFunction(expression),
  };
}
