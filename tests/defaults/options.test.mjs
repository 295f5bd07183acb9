// Every pair of options works, on each command. The options are read from --help, so a new one is tested too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run, start } from "../support/programs.mjs";

const FILES = {
  "main.js": `setTimeout(async () => { await null; console.log("ran"); globalThis.finished = true; });`,
  "server.js": `require("http").createServer().listen(3000);`,
  "saved.trace": readFileSync(path.join(REPOSITORY, "tests/saved/click.trace")),
};

/** A value for each option that takes one. */
const VALUES = {
  "before-each": "true",
  check: "finished",
  depth: "1",
  do: "eval 1",
  export: "site",
  for: "1",
  format: "mermaid",
  from: "1",
  "hang-timeout": "60",
  ignore: "clock",
  jobs: "2",
  kind: "console",
  lang: "zh",
  limit: "500",
  listen: "127.0.0.1",
  "max-delay": "5",
  "memory-limit": "512",
  nth: "1",
  port: "0",
  "remote-debugging-port": "0",
  runs: "50",
  schedule: "v2",
  screenshot: "out.png",
  server: "server.js",
  semantics: "node10",
  tab: "1",
  thread: "js",
  timeout: "60",
  trace: "out.trace",
  until: "globalThis.finished",
  viewport: "40x30",
};

/** For each command, what follows its options, and what it must print. */
const COMMANDS = {
  run: [["main.js"], /^ran\n$/],
  node: [["main.js"], /^ran\n$/],
  shell: [["main.js"], /\bran\b/],
  explore: [["main.js"], /v\d/],
  inspect: [["main.js"], /http:\/\/127\.0\.0\.1:\d+/],
  demo: [["await"], /await|index\.html/],
  "trace show": [["saved.trace"], /saved/],
  "trace why": [["saved.trace", "saved"], /saved/],
  "trace html": [["saved.trace"], /saved/],
};

/** Each option of a command, as words on its command line. */
function optionsOf(command) {
  const help = execFileSync(BINARY, [...command.split(" "), "-h"], { encoding: "utf8" });
  return [...help.matchAll(/^ {6}--([a-z-]+)( <)?/gm)].flatMap(([, name, takesValue]) => {
    if (name === "instrument") return [["--instrument"], ["--instrument=steps"]];
    return [takesValue ? [`--${name}`, VALUES[name] ?? assert.fail(`VALUES lacks ${name}`)] : [`--${name}`]];
  });
}

/** Whatever is wrong with the way that this command line ends. */
async function faultOf(t, command, options) {
  const [operands, output] = COMMANDS[command];
  const args = [...command.split(" "), ...options, ...operands];
  const cwd = folderWith(t, FILES);
  let result;
  if (command === "inspect") {
    const server = start(t, BINARY, args, { cwd, input: null });
    await server.prints(output);
    server.child.kill("SIGINT");
    result = await server.ended;
  } else result = await run(BINARY, args, { cwd, input: command === "shell" ? "wait 1\n" : "" });
  const { code, stdout, stderr } = result;
  // Options that do not go together are refused by name.
  const isRefused = code === 2 && /cannot be used with|required arguments/.test(stderr);
  const hasWorked =
    code === (command === "inspect" ? 130 : 0) &&
    output.test(stdout) &&
    !/panicked|crashed|崩溃/.test(stderr) &&
    !stdout.includes(`{"event":"crashed"`);
  return isRefused || hasWorked
    ? []
    : [`tabscope ${args.join(" ")}: exit code ${code}: ${stdout.slice(-200)} ${stderr.slice(-300)}`];
}

const nameOf = ([word]) => word.split("=")[0];

describe("options", { concurrency: 2 }, () => {
  for (const command of Object.keys(COMMANDS)) {
    const options = optionsOf(command);
    for (const [index, first] of options.entries()) {
      const others = options.slice(index + 1).filter((second) => nameOf(second) !== nameOf(first));
      test(`${command} ${first[0]}, with each later option`, async (t) => {
        const faults = [];
        for (const second of others.length > 0 ? others : [[]])
          faults.push(...(await faultOf(t, command, [...first, ...second])));
        assert.deepEqual(faults, []);
      });
    }
  }
});
