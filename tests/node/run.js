// Runs scripts under tabscope and under the Node that it is compared with.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const TABSCOPE = path.resolve(process.env.TABSCOPE ?? path.join(__dirname, "../../target/debug/tabscope"));
const NODE = process.env.REFERENCE_NODE ?? process.execPath;
const TIMEOUT_MS = 30_000;

if (!fs.existsSync(TABSCOPE)) throw new Error(`${TABSCOPE} is missing: run \`cargo build\`, or set TABSCOPE`);

async function run(command, args, { input = "", cwd } = {}) {
  const child = spawn(command, args, { cwd, timeout: TIMEOUT_MS, killSignal: "SIGKILL" });
  const result = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (result[name] += text));
  child.stdin.on("error", () => {}); // A script may end without reading its input.
  if (input !== null) child.stdin.end(input);
  const [code, signal] = await once(child, "close");
  return { ...result, code: code ?? 128 + os.constants.signals[signal] };
}

/** Writes `files` into a folder that is removed when the test ends. */
function folderWith(t, files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tabscope-node-")));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

module.exports = { NODE, TABSCOPE, TIMEOUT_MS, folderWith, run };
