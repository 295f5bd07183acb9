// What Cargo knows: the version, and the licences of the crates that are linked into the binary.

import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { outputOf } from "./programs.js";

/**
 * @typedef {object} Crate
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string | null} license
 * @property {string | null} source Null for ours.
 * @property {string} manifest_path
 */
/** @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Links */
/** @typedef {{ packages: Crate[], resolve: { nodes: Links[] }, target_directory: string }} Metadata */

/** @param {string[]} options @returns {Metadata} */
const metadata = (...options) =>
  JSON.parse(outputOf("cargo", ["metadata", "--locked", "--format-version=1", ...options]));

/** @param {Metadata} workspace */
const binaryCrate = (workspace) =>
  /** @type {Crate} */ (workspace.packages.find(({ name }) => name === "tabscope"));

export function describeWorkspace() {
  const workspace = metadata("--no-deps");
  return { version: binaryCrate(workspace).version, targetFolder: workspace.target_directory };
}

/** @param {string} target */
function linkedCrates(target) {
  const workspace = metadata("--filter-platform", target);
  const links = new Map(workspace.resolve.nodes.map(({ id, deps }) => [id, deps]));
  const linked = new Set([binaryCrate(workspace).id]);
  for (const id of linked) {
    for (const { pkg, dep_kinds } of links.get(id) ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg);
    }
  }
  return workspace.packages.filter(({ id, source }) => source && linked.has(id));
}

/** The C libraries that crates bring, such as QuickJS, have theirs one folder down. @param {string} folder @returns {string[]} */
function licenceFiles(folder, depth = 1) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 ? licenceFiles(file, depth - 1) : [];
    return /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name) ? [file] : [];
  });
}

/** Each crate with its licence and its source, and then each text once. @param {string} target */
export function thirdPartyNotices(target) {
  const crates = linkedCrates(target);
  /** @type {Map<string, string[]>} */
  const namesByText = new Map();
  for (const { name, manifest_path } of crates) {
    for (const file of licenceFiles(path.dirname(manifest_path))) {
      const text = readFileSync(file, "utf8").trim();
      namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
    }
  }
  const list = crates.map(
    (it) => `${it.name} (${it.license}): https://crates.io/crates/${it.name}/${it.version}`,
  );
  const texts = [...namesByText].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}`);
  return ["tabscope's binary holds code from these crates.", list.join("\n"), ...texts].join("\n\n") + "\n";
}
