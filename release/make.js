// Makes a release: docs/installing.md tells what it holds. It publishes nothing.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { compile, installTools } from "./compile.js";
import { describeWorkspace, thirdPartyNotices } from "./crates.js";
import { packArchive, packLauncher, packPlatformPackage } from "./packages.js";
import { PLATFORMS, binaryAt, platformNamed } from "./platforms.js";

const USAGE = `npm run release -- [OPTIONS]

Builds tabscope for x64 and arm64 Linux, and packs archives, npm packages and their checksums.

  --cpu x64|arm64   Build only for this one
  --binary FILE     Build nothing, and pack this binary. May repeat, once for each CPU.
  --out FOLDER      Where the files go (target/dist)`;

/** @param {{ binary?: string[], cpu?: string }} options @param {string} targetFolder */
function getBinaries({ binary: files, cpu }, targetFolder) {
  if (files && cpu) throw new Error("--cpu says what to build, and with --binary nothing is built");
  if (files) return files.map(binaryAt);
  const platforms = cpu ? [platformNamed(cpu)] : PLATFORMS;
  const tools = installTools(targetFolder);
  return platforms.map((platform) => compile(platform, tools, targetFolder));
}

/** In the form that `sha256sum --check` reads. @param {string[]} names @param {string} folder */
function writeChecksums(names, folder) {
  const sumOf = (/** @type {string} */ name) =>
    createHash("sha256").update(readFileSync(path.join(folder, name)));
  writeFileSync(
    path.join(folder, "SHA256SUMS"),
    names.map((name) => `${sumOf(name).digest("hex")}  ${name}\n`).join(""),
  );
}

function main() {
  const { values: options } = parseArgs({
    options: {
      binary: { type: "string", multiple: true },
      cpu: { type: "string" },
      out: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (options.help) return console.log(USAGE);

  const { version, targetFolder } = describeWorkspace();
  const binaries = getBinaries(options, targetFolder);
  if (new Set(binaries.map(({ platform }) => platform)).size < binaries.length) {
    throw new Error("two of the binaries are for the same CPU");
  }
  const release = { version, folder: path.resolve(options.out ?? path.join(targetFolder, "dist")) };
  mkdirSync(release.folder, { recursive: true });
  const names = [packLauncher(release)];
  for (const binary of binaries) {
    const notices = thirdPartyNotices(binary.platform.target);
    names.push(packPlatformPackage(binary, notices, release), packArchive(binary, notices, release));
  }
  writeChecksums(names, release.folder);
  console.log([`${release.folder} holds:`, ...names, "SHA256SUMS"].join("\n  "));
}

try {
  main();
} catch (error) {
  console.error(`release: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
