import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** A folder that holds `files`, by relative path, and goes with the test. Its name is awkward on purpose. */
export function folderWith(t, files = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "tabscope 测试 ")));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** The same, as a function from a name to its path. */
export function folder(t, files) {
  const root = folderWith(t, files);
  return (name) => path.join(root, name);
}
