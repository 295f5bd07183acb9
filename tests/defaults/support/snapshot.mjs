import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";

/** The content, mode and date of everything in a folder, by name. */
export function snapshotOf(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, describe(path.join(folder, name))]));
}

function describe(file) {
  const stats = lstatSync(file);
  if (stats.isSymbolicLink()) return `a link to ${readlinkSync(file)}`;
  const content = stats.isDirectory()
    ? snapshotOf(file)
    : createHash("md5").update(readFileSync(file)).digest("hex");
  return { content, mode: stats.mode, modified: stats.mtimeMs };
}
