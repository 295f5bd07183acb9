// The systems that a release is for.

import { readFileSync } from "node:fs";

/**
 * @typedef {object} Platform
 * @property {string} cpu As Node and npm name it.
 * @property {string} target As Rust names it.
 * @property {number} machine As an ELF header names it.
 */
/** @typedef {{ platform: Platform, file: string }} Binary */

/** @type {Platform[]} */
export const PLATFORMS = [
  { cpu: "x64", target: "x86_64-unknown-linux-gnu", machine: 62 },
  { cpu: "arm64", target: "aarch64-unknown-linux-gnu", machine: 183 },
];

/** @param {string} cpu */
export function platformNamed(cpu) {
  const platform = PLATFORMS.find((it) => it.cpu === cpu);
  if (!platform) throw new Error(`--cpu takes x64 or arm64, not ${cpu}`);
  return platform;
}

/** @param {string} file @returns {Binary} */
export function binaryAt(file) {
  const bytes = readFileSync(file);
  const isElf = bytes.length > 20 && bytes.toString("latin1", 0, 4) === "\x7fELF";
  const platform = PLATFORMS.find(({ machine }) => isElf && bytes.readUInt16LE(18) === machine);
  if (!platform) throw new Error(`${file} is not a Linux program for x64 or arm64`);
  return { platform, file };
}
