#!/usr/bin/env node
// `npx tabscope`: runs the binary, and stays out of its way.

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { constants } = require("node:os");
const { findBinary } = require("./binary.js");
const { say } = require("./say.js");

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];

/** @param {unknown} error @returns {never} */
function fail(error) {
  console.error(`tabscope: ${/** @type {Error} */ (error).message}`);
  process.exit(1);
}

/** @param {string} binary @param {string[]} args @param {number[]} stdio */
function runAsChild(binary, args, stdio) {
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const child = spawn(binary, args, { stdio });
  child.on("error", (error) =>
    fail(new Error(say("launcher.cannot-start", { path: binary, error: error.message }))),
  );
  child.on("exit", (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** @param {string} binary @param {string[]} args */
function run(binary, args) {
  // A test driver talks over descriptors 3 and 4, which `execve` would close.
  if (args.includes("--remote-debugging-pipe")) return runAsChild(binary, args, [0, 1, 2, 3, 4]);
  // Since Node 22.15 this process can become the binary, so that even SIGKILL reaches it.
  if (!("execve" in process && typeof process.execve === "function"))
    return runAsChild(binary, args, [0, 1, 2]);
  // When `execve` fails, Node aborts.
  fs.accessSync(binary, fs.constants.X_OK);
  process.execve(binary, [binary, ...args], process.env);
}

try {
  run(findBinary(), process.argv.slice(2));
} catch (error) {
  fail(error);
}
