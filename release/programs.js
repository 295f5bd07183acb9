// Running the tools that a release needs.

import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));

/** Shows its output, and throws if it fails. @param {string} command @param {string[]} args */
export function run(command, args, env = process.env) {
  execFileSync(command, args, { cwd: REPOSITORY, env, stdio: "inherit" });
}

/** @param {string} command @param {string[]} args */
export function succeeds(command, args) {
  return spawnSync(command, args, { cwd: REPOSITORY, stdio: "inherit" }).status === 0;
}

/** @param {string} command @param {string[]} args */
export function outputOf(command, args) {
  const stdio = /** @type {const} */ (["ignore", "pipe", "inherit"]);
  return execFileSync(command, args, { cwd: REPOSITORY, stdio: [...stdio], maxBuffer: 2 ** 28 })
    .toString()
    .trim();
}
