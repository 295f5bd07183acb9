// Packs binaries as archives and as npm packages.

import { chmodSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { PLATFORMS } from "./platforms.js";
import { REPOSITORY, outputOf, run } from "./programs.js";

/** @typedef {import("./platforms.js").Binary} Binary */
/** @typedef {{ version: string, folder: string }} Release */

const LAUNCHER = path.join(REPOSITORY, "release/npm");
const MANIFEST = JSON.parse(readFileSync(path.join(LAUNCHER, "package.json"), "utf8"));

/** @param {import("./platforms.js").Platform} platform */
const packageName = ({ cpu }) => `@tabscope/linux-${cpu}`;

/** @param {(folder: string) => string} pack */
function inEmptyFolder(pack) {
  const folder = mkdtempSync(path.join(tmpdir(), "tabscope-release-"));
  try {
    return pack(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @param {string[]} names @param {string} folder */
function copyFromRepository(names, folder) {
  for (const name of names) cpSync(path.join(REPOSITORY, name), path.join(folder, name), { recursive: true });
}

/** @param {Binary} binary @param {string} notices @param {string} folder @param {string} name */
function placeBinary(binary, notices, folder, name) {
  cpSync(binary.file, path.join(folder, name), { dereference: true });
  chmodSync(path.join(folder, name), 0o755);
  copyFromRepository(["LICENSE"], folder);
  writeFileSync(path.join(folder, "THIRD-PARTY-NOTICES"), notices);
}

/** Gives the tarball's name. @param {string} folder @param {object} manifest @param {Release} release */
function npmPack(folder, manifest, release) {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
  // npm accepts a package's provenance only from the repository that the package names.
  const repository = GITHUB_REPOSITORY && {
    type: "git",
    url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git`,
  };
  const whole = { ...manifest, version: release.version, repository };
  writeFileSync(path.join(folder, "package.json"), JSON.stringify(whole, null, 2) + "\n");
  return outputOf("npm", ["pack", folder, "--loglevel=error", "--pack-destination", release.folder]);
}

/** @param {Binary} binary @param {string} notices @param {Release} release */
export function packArchive(binary, notices, release) {
  return inEmptyFolder((parent) => {
    const name = `tabscope-${release.version}-${binary.platform.target}`;
    placeBinary(binary, notices, path.join(parent, name), "tabscope");
    copyFromRepository(["README.md", "README.zh-CN.md", "CHANGELOG.md", "docs"], path.join(parent, name));
    const archive = path.join(release.folder, `${name}.tar.gz`);
    run("tar", [
      "--create",
      "--gzip",
      "--sort=name",
      "--owner=0",
      "--group=0",
      "-f",
      archive,
      "-C",
      parent,
      name,
    ]);
    return path.basename(archive);
  });
}

/** @param {Binary} binary @param {string} notices @param {Release} release */
export function packPlatformPackage(binary, notices, release) {
  return inEmptyFolder((folder) => {
    placeBinary(binary, notices, folder, "bin/tabscope");
    const manifest = {
      name: packageName(binary.platform),
      description: `The binary of tabscope for Linux on ${binary.platform.cpu}. Install the package tabscope.`,
      license: MANIFEST.license,
      os: ["linux"],
      cpu: [binary.platform.cpu],
      libc: ["glibc"],
      // Yarn would keep it in a zip file, from which it cannot run.
      preferUnplugged: true,
    };
    return npmPack(folder, manifest, release);
  });
}

/** @param {Release} release */
export function packLauncher(release) {
  return inEmptyFolder((folder) => {
    cpSync(LAUNCHER, folder, { recursive: true, filter: (file) => path.basename(file) !== "words.json" });
    // A tarball holds no links.
    writeFileSync(path.join(folder, "words.json"), readFileSync(path.join(LAUNCHER, "words.json")));
    copyFromRepository(["LICENSE", "docs"], folder);
    const optionalDependencies = Object.fromEntries(
      PLATFORMS.map((it) => [packageName(it), release.version]),
    );
    return npmPack(folder, { ...MANIFEST, optionalDependencies }, release);
  });
}
