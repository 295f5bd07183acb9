// Real Chromium, looking at the real binary: $TABSCOPE, or else the debug build.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import puppeteer from "puppeteer-core";
import { readProc } from "../../bench/support/processes.js";

const BINARY = process.env.TABSCOPE ?? fileURLToPath(new URL("../../target/debug/tabscope", import.meta.url));
const ENV = { ...process.env, LC_ALL: "C.UTF-8", LANG: "C.UTF-8", LANGUAGE: "" };

export const MARKUP = `</script><img id="injected" src="x" onerror="window.injected = true">`;

function findProgram(...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((dir) => path.join(dir, name)));
  return candidates.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH`);
}

let browser;

export function useChromium() {
  before(async () => {
    const args = ["--disable-gpu", "--disable-background-networking", "--lang=en-US"];
    if (process.getuid() === 0) args.push("--no-sandbox");
    browser = await puppeteer.launch({
      executablePath: findProgram("chromium", "chromium-browser"),
      args,
      pipe: true,
    });
  });
  after(() => browser?.close());
}

export async function launchFirefox(t) {
  const executablePath = findProgram("firefox-esr", "firefox");
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  t.after(() => firefox.close());
  return firefox;
}

export function tabscope(...args) {
  return promisify(execFile)(BINARY, args, { env: ENV, maxBuffer: 2 ** 29 });
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "tabscope 检查器 "));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Opens `url` with empty storage. An uncaught error or a request to another host fails the test. */
export async function openPage(t, url) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    const { host } = new URL(request.url());
    if (host && host !== new URL(url).host) faults.push(`request to ${host}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(url);
  return page;
}

/** Starts `tabscope inspect` and opens one of its views. */
export async function inspect(t, view, ...args) {
  const stdio = ["pipe", "pipe", "inherit"];
  const server = spawn(BINARY, ["inspect", "--port", "0", ...args], { env: ENV, stdio });
  await once(server, "spawn");
  const exited = once(server, "exit");
  const stop = () => (server.kill(), exited);
  t.after(stop);
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /http:\/\/\S+/.exec(line)?.[0];
    if (!address) continue;
    return Object.assign(await openPage(t, `${address}#${view}`), {
      stopServer: stop,
      serverPid: server.pid,
    });
  }
  assert.fail("`tabscope inspect` ended without printing its address");
}

export function childrenOf(pid) {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.filter((other) => readProc(`/proc/${other}/status`).includes(`\nPPid:\t${pid}\n`));
}

export function texts(page, selector) {
  return page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
}

export function waitForText(page, selector, text) {
  const holds = (selector, text) =>
    [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text));
  return page.waitForFunction(holds, { polling: "mutation" }, selector, text);
}

export async function click(page, selector) {
  await (await page.waitForSelector(selector, { visible: true })).click();
}

export async function typeCode(page, code) {
  const editor = await page.waitForSelector(".listing textarea");
  await editor.evaluate((field) => (field.focus(), field.select()));
  await page.keyboard.sendCharacter(code);
}

/** Presses keys together: `chord(page, "Control", "z")`. */
export async function chord(page, ...keys) {
  for (const key of keys) await page.keyboard.down(key);
  for (const key of keys.toReversed()) await page.keyboard.up(key);
}

/** Changes the address after its `#`, and waits until the page has followed. */
export function goTo(page, hash) {
  const change = (hash) =>
    location.hash === `#${hash}` ||
    new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      location.hash = hash;
    });
  return page.evaluate(change, hash);
}

/** Presses `key` until the step no longer changes, and gives what was on show at each. */
export async function walk(page, key) {
  const steps = [];
  for (;;) {
    const step = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
      return {
        counter: all(".counter")[0],
        words: all(".narration p")[0],
        line: all("[data-mark]")[0]?.trim(),
        stack: all(".frames .call span"),
        microtasks: all("[data-source=microtask] .chip"),
        timers: all("[data-source=timer] .chip, .waiting .chip"),
        console: all(".output li"),
        phase: all(".ring .current")[0],
      };
    });
    if (step.counter === steps.at(-1)?.counter) return steps;
    steps.push(step);
    await page.keyboard.press(key);
  }
}

export async function assertNothingInjected(page) {
  assert.equal(
    await page.evaluate(() => Boolean(window.injected || document.querySelector("img[onerror]"))),
    false,
  );
}
