// Runs the app tests in Chromium and in tabscope, and saves their screenshots side by side.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.mjs";

const ENGINES = ["chromium", "tabscope"];

if (process.argv.length !== 3) {
  console.error("usage: node tests/apps/compare-with-chromium.mjs OUTPUT_FOLDER");
  process.exit(2);
}
const output = path.resolve(process.argv[2]);
const here = fileURLToPath(new URL(".", import.meta.url));
const tests = readdirSync(here).filter((name) => name.endsWith(".test.mjs") && name !== "explore.test.mjs");

for (const engine of ENGINES) {
  const folder = path.join(output, engine);
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (name.endsWith(".png")) rmSync(path.join(folder, name));
  const env = { ...process.env, ENGINE: engine, APPS_SCREENSHOTS: folder };
  const { status } = spawnSync(process.execPath, ["--test", ...tests], { cwd: here, env, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

function figure(engine, name) {
  const file = path.join(output, engine, name);
  const picture = existsSync(file)
    ? `<img src="data:image/png;base64,${readFileSync(file, "base64")}">`
    : "no screenshot";
  return `<div style="width: 800px"><h3>${engine}</h3>${picture}</div>`;
}

const browser = await launchChromium();
const page = await browser.newPage();
await page.setViewport({ width: 1624, height: 672 });
for (const name of readdirSync(path.join(output, "chromium"))) {
  const figures = ENGINES.map((engine) => figure(engine, name)).join("");
  await page.setContent(
    `<body style="display: flex; gap: 8px; background: #ccc; font-family: sans-serif">${figures}`,
  );
  await page.screenshot({ path: path.join(output, name) });
  console.log(path.join(output, name));
}
await browser.close();
