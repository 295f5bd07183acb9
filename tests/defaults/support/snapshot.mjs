import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";

/** The content, mode, owner and date of everything in a folder, by name. */
export function snapshotOf(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, describe(path.join(folder, name))]));
}

function describe(file) {
  const stats = lstatSync(file);
  if (stats.isSymbolicLink()) return { link: readlinkSync(file), owner: stats.uid, modified: stats.mtimeMs };
  const content = stats.isDirectory()
    ? snapshotOf(file)
    : createHash("md5").update(readFileSync(file)).digest("hex");
  return { content, mode: stats.mode, owner: stats.uid, modified: stats.mtimeMs };
}
