// Playwright's own page tests, unchanged, on its published packages. They come from a clone of microsoft/playwright.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { REPOSITORY } from "../../tests/support/programs.mjs";

/** @typedef {{ name: string, hasPassed: boolean, start: number, duration: number }} Result Times are in milliseconds. */

const VERSION = "1.62.1";
const FOLDER = path.join(REPOSITORY, `target/playwright-tests-${VERSION}`);
const PACKAGES = [
  `@playwright/test@${VERSION}`,
  "mime@3",
  "ws@8",
  "formidable@2",
  "basic-auth-parser",
  "debug",
];
const TEST_FOLDERS = ["page", "library", "assets", "config", "third_party"];
/** The page tests import the fixtures of these, and use none. */
const OTHER_DEVICES = ["android/androidTest", "electron/electronTest", "webview/webviewTest"];
const TEST_LIMIT_MS = 5000;

const inFolder = (/** @type {string} */ name) => path.join(FOLDER, name);

/** @param {string} name @param {string} text */
function write(name, text) {
  mkdirSync(path.dirname(inFolder(name)), { recursive: true });
  writeFileSync(inFolder(name), text);
}

/** Only the first call has work to do. @param {string} clone */
export function unpack(clone) {
  if (existsSync(inFolder("packages"))) return;
  write("package.json", "{}");
  const folders = TEST_FOLDERS.map((name) => `tests/${name}`);
  const archive = execFileSync("git", ["-C", clone, "archive", `v${VERSION}`, ...folders], {
    maxBuffer: Infinity,
  });
  execFileSync("tar", ["-x"], { cwd: FOLDER, input: archive });
  execFileSync("npm", ["install", "--silent", "--prefix", FOLDER, ...PACKAGES]);
  for (const name of OTHER_DEVICES) write(`tests/${name}.ts`, "export {};\n");
  mkdirSync(inFolder("packages"));
  symlinkSync("../node_modules/playwright-core", inFolder("packages/playwright-core"));
  symlinkSync("../node_modules/@playwright/test", inFolder("packages/playwright-test"));
}

/** @param {any} suite @param {string[]} titles @returns {Result[]} */
function resultsIn({ specs = [], suites = [] }, titles) {
  const own = specs.map((/** @type {any} */ { title, tests }) => {
    const { status, startTime, duration } = tests[0].results[0] ?? {};
    const name = [...titles, title].join(" › ");
    return { name, hasPassed: status === "passed", start: Date.parse(startTime), duration };
  });
  return [
    ...own,
    ...suites.flatMap((/** @type {any} */ inner) => resultsIn(inner, [...titles, inner.title])),
  ];
}

/** In a network namespace that has only loopback. @param {string[]} args @param {string} [executablePath] */
function startRunner(args, executablePath) {
  const use = { browserName: "chromium", launchOptions: { executablePath } };
  const config = {
    testDir: "tests",
    timeout: TEST_LIMIT_MS,
    workers: 1,
    reporter: [["json", { outputFile: "report.json" }]],
    projects: [{ name: "chromium", use }],
  };
  write("playwright.config.js", `module.exports = ${JSON.stringify(config)};\n`);
  rmSync(inFolder("report.json"), { force: true });

  const namespaces = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const command = [
    process.execPath,
    "node_modules/@playwright/test/cli.js",
    "test",
    "--ignore-snapshots",
    ...args,
  ];
  const env = { ...process.env, PWTEST_UNDER_TEST: "1" };
  const runner = spawn("unshare", [...namespaces, ...withLoopback, ...command], {
    cwd: FOLDER,
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const results = new Promise((resolve, reject) => runner.on("exit", resolve).on("error", reject)).then(
    () => {
      const report = JSON.parse(readFileSync(inFolder("report.json"), "utf8"));
      if (report.suites.length === 0)
        throw new Error(report.errors[0]?.message ?? "Playwright found no tests");
      return resultsIn(report, []);
    },
  );
  return { pid: Number(runner.pid), results };
}

export async function listTests() {
  const names = (await startRunner(["--list", "tests/page/"]).results).map(({ name }) => name);
  // A list of tests cannot name one whose title spans lines or ends in a space.
  return names.filter((name) => name === name.trim().replaceAll(/\s+/g, " "));
}

/** @param {string[]} names @param {string} browser */
export function startTests(names, browser) {
  write("wanted.txt", names.join("\n"));
  const files = new Set(names.map((name) => name.split(" › ")[0]));
  return startRunner(["--test-list", "wanted.txt", ...files], browser);
}
