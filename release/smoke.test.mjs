// Installs a release in an empty folder, and uses it as a newcomer would. RELEASE names its folder (target/dist).

import assert from "node:assert/strict";
import {
  chmodSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { readPng } from "../tests/support/png.mjs";
import { NODE, REPOSITORY, run, start } from "../tests/support/programs.mjs";
import { platformNamed } from "./platforms.js";

const release = path.resolve(process.env.RELEASE ?? path.join(REPOSITORY, "target/dist"));
const [, version] = /tabscope-(\d\S*)\.tgz/.exec(readFileSync(path.join(release, "SHA256SUMS"), "utf8"));
const cwd = realpathSync(mkdtempSync(path.join(tmpdir(), "tabscope 测试 ")));
const launcher = path.join(cwd, "node_modules/.bin/tabscope");
const platformPackage = path.join(cwd, `node_modules/@tabscope/linux-${process.arch}`);
const binary = path.join(platformPackage, "bin/tabscope");
const options = { cwd, env: { LC_ALL: "C.UTF-8", npm_config_offline: "true" } };

const write = (name, text) => writeFileSync(path.join(cwd, name), text);

async function outputOf(command, ...args) {
  const { code, stdout, stderr } = await run(command, args, options);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** Node's arguments for running the launcher after some code. */
const launcherAfter = (code) => ["--import", `data:text/javascript,${code}`, launcher];

before(async () => {
  write("package.json", "{}");
  const tarballs = [`tabscope-${version}.tgz`, `tabscope-linux-${process.arch}-${version}.tgz`];
  await outputOf("npm", "install", "--ignore-scripts", ...tarballs.map((name) => path.join(release, name)));
});

after(() => rmSync(cwd, { recursive: true }));

test("the checksums are right, and the archive holds the binary and its licences", async () => {
  assert.equal((await run("sha256sum", ["--check", "--strict", "SHA256SUMS"], { cwd: release })).code, 0);
  const name = `tabscope-${version}-${platformNamed(process.arch).target}`;
  await outputOf("tar", "-xzf", path.join(release, `${name}.tar.gz`));
  assert.equal(await outputOf(path.join(cwd, name, "tabscope"), "--version"), `tabscope ${version}\n`);
  assert.match(readFileSync(path.join(cwd, name, "THIRD-PARTY-NOTICES"), "utf8"), /Fabrice Bellard/);
});

test("npx plays the demo", async () => {
  assert.match(await outputOf("npx", "tabscope", "demo"), /SIGSEGV[^]*unresponsive[^]*tab 2 is process \d+/);
});

test("a page runs, and is painted", async () => {
  write(
    "page.html",
    `<body style="background: teal"><script>setTimeout(console.log, 0, 2); console.log(1)</script>`,
  );
  assert.equal(await outputOf(launcher, "run", "page.html", "--screenshot", "page.png"), "1\n2\n");
  assert.equal(readPng(path.join(cwd, "page.png")).colourAt(400, 300), "#008080");
});

test("a Node script runs", async () => {
  write("script.js", "setImmediate(() => console.log(process.arch)); process.nextTick(console.log, 'tick')");
  assert.equal(await outputOf(launcher, "node", "script.js"), `tick\n${process.arch}\n`);
});

test("the inspector serves its lessons, and records a program", async (t) => {
  const [address] = await start(t, NODE, [launcher, "inspect", "--port", "0"], options).prints(
    /http:\S+(?=\n)/,
  );
  const page = await (await fetch(address)).text();
  const boot = JSON.parse(/id="boot">([^]*?)<\/script>/.exec(page)[1]);
  assert.ok(boot.lessons.some(({ name }) => name === "await"));
  const reply = await fetch(address.replace("/?", "/api/record?"), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ kind: "script", code: "console.log(`made ${6 * 7}`)" }),
  });
  assert.match(await reply.text(), /made 42/);
});

test("executablePath can be required and imported, and has a type", async () => {
  write(
    "path.mts",
    'import { executablePath } from "tabscope"; console.log(executablePath satisfies string);',
  );
  assert.equal(await outputOf(NODE, "path.mts"), `${binary}\n`);
  assert.equal(await outputOf(NODE, "-p", 'require("tabscope").executablePath'), `${binary}\n`);
  const tsc = path.join(REPOSITORY, "node_modules/.bin/tsc");
  await outputOf(tsc, "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "path.mts");
});

test("a Playwright test runs, on the binary and through the launcher", async () => {
  symlinkSync(path.join(REPOSITORY, "node_modules/@playwright"), path.join(cwd, "node_modules/@playwright"));
  write(
    "playwright.config.js",
    `const paths = [require("tabscope").executablePath, ${JSON.stringify(launcher)}];
    exports.projects = paths.map((executablePath) => ({ use: { launchOptions: { executablePath } } }));`,
  );
  write(
    "click.spec.js",
    `const { test, expect } = require("@playwright/test");
    test("a click", async ({ page }) => {
      await page.setContent("<button onclick='this.textContent = event.isTrusted'>go</button>");
      await page.getByRole("button").click();
      await expect(page.getByRole("button")).toHaveText("true");
    });`,
  );
  assert.match(
    await outputOf(NODE, "node_modules/@playwright/test/cli.js", "test", "--workers=1"),
    /2 passed/,
  );
});

for (const [way, args] of Object.entries({
  "becomes the binary": [launcher],
  "has no execve": launcherAfter("delete process.execve"),
})) {
  describe(`a launcher that ${way}`, () => {
    test("passes on arguments, input and the exit code", async () => {
      write(
        "echo.js",
        "console.log(process.argv[2], require('fs').readFileSync(0, 'utf8')); process.exitCode = 7",
      );
      const ended = await run(NODE, [...args, "node", "echo.js", "one '词'"], { ...options, input: "two" });
      assert.deepEqual(ended, { code: 7, stdout: "one '词' two\n", stderr: "" });
    });

    test("passes on signals", async (t) => {
      write(
        "wait.js",
        "process.on('SIGINT', console.log); setInterval(() => {}, 1000); console.log('ready')",
      );
      const program = start(t, NODE, [...args, "node", "wait.js"], options);
      await program.prints(/ready/);
      program.child.kill("SIGINT");
      await program.prints(/SIGINT/);
      program.child.kill("SIGTERM");
      assert.equal((await program.ended).code, 143);
    });

    test("does not double a Ctrl-C that is typed at a terminal", async (t) => {
      write(
        "count.js",
        `let count = 0;
        process.on("SIGINT", () => ++count === 1 && setTimeout(() => process.exit(count), 300));
        setInterval(() => {}, 1000);
        console.log("ready");`,
      );
      const command = ["exec", NODE, ...args, "node", "count.js"].map((word) => `'${word}'`).join(" ");
      const terminal = start(t, "script", ["-qec", command, "/dev/null"], { ...options, input: null });
      await terminal.prints(/ready/);
      terminal.child.stdin.write("\x03");
      assert.equal((await terminal.ended).code, 1);
    });

    test("says when the binary cannot start", async (t) => {
      chmodSync(binary, 0o644);
      t.after(() => chmodSync(binary, 0o755));
      const { code, stderr } = await run(NODE, args, options);
      assert.equal(code, 1);
      assert.match(stderr, /^tabscope: .*EACCES.*\n$/);
    });
  });
}

describe("where there is no binary", () => {
  const pretending = (name, value) =>
    launcherAfter(`Object.defineProperty(process, "${name}", { value: "${value}" })`);
  for (const [system, args, advice] of [
    ["macOS", pretending("platform", "darwin"), /On macOS.*\n {2}docker run/],
    ["Windows", pretending("platform", "win32"), /wsl --install/],
    [
      "Windows, in Chinese",
      [...pretending("platform", "win32"), "demo", "--lang", "zh"],
      /请运行 `wsl --install`/,
    ],
    ["another CPU", pretending("arch", "riscv64"), /this is linux riscv64/],
    ["musl", launcherAfter("process.report.getReport = () => ({ header: {} })"), /needs glibc/],
  ]) {
    test(`the launcher says what to do on ${system}`, async () => {
      const { code, stderr } = await run(NODE, args, options);
      assert.equal(code, 1);
      assert.match(stderr, advice);
    });
  }

  test("the optional package that is missing is named", async (t) => {
    renameSync(platformPackage, `${platformPackage}-away`);
    t.after(() => renameSync(`${platformPackage}-away`, platformPackage));
    for (const args of [
      [launcher],
      ["--input-type=module", "-e", 'import { executablePath } from "tabscope"'],
    ]) {
      const { code, stderr } = await run(NODE, args, options);
      assert.equal(code, 1);
      assert.match(stderr, /optional package @tabscope\/linux-\w+, which is not installed/);
    }
  });
});
