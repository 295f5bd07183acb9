// The app on Ant Design that stands for a real one: 1.2 MB of minified React and components.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { REPOSITORY } from "../../tests/support/programs.mjs";

/**
 * Builds it, and serves it meanwhile.
 * @template T
 * @param {(url: string) => Promise<T>} work
 */
export async function withApp(work) {
  const server = spawn(process.execPath, [path.join(REPOSITORY, "tests/apps/serve.mjs"), "antd-admin"]);
  try {
    return await work(`${await once(server.stdout, "data")}`.trim());
  } finally {
    server.kill();
  }
}
