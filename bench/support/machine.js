// Finds the programs to measure, and describes them and the machine.
import { spawnSync } from "node:child_process";
import { accessSync, constants, readFileSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";

/** @typedef {{ tabscope: string, chromium?: string, lightpanda?: string, quickjs?: string }} Programs */
/** @typedef {keyof Programs} ProgramName */

export const TITLES = {
  tabscope: "tabscope",
  chromium: "Chromium",
  lightpanda: "Lightpanda",
  quickjs: "QuickJS",
};

const RELEASE_BUILD = path.join(import.meta.dirname, "../../target/release/tabscope");
const PEER_COMMANDS = { chromium: "chromium-headless-shell", lightpanda: "lightpanda", quickjs: "qjs" };
const VERSION_ARGUMENT = {
  tabscope: "--version",
  chromium: "--version",
  lightpanda: "version",
  quickjs: "--help",
};

/** @param {string} file */
function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** @param {string} command A path, or a name to look for on PATH. */
function locate(command) {
  // npm runs scripts in the package's folder, and keeps the user's own in INIT_CWD.
  const folders = command.includes("/") ? [process.env.INIT_CWD ?? "."] : (process.env.PATH ?? "").split(":");
  return folders.map((folder) => path.resolve(folder, command)).find(isProgram);
}

/**
 * pip puts a Python script on PATH, and Python's start would count against Lightpanda's cold start.
 * @param {string} program
 */
function behindPythonLauncher(program) {
  const python =
    statSync(program).size < 4096 && /^#!(\S*python\S*)/.exec(readFileSync(program, "utf8"))?.[1];
  if (!python) return program;
  const { stdout } = spawnSync(python, ["-c", "import lightpanda; print(lightpanda.__path__[0])"]);
  const binary = path.join(String(stdout).trim(), "lightpanda");
  if (!isProgram(binary))
    throw new Error(`${program} is a Python script: give --lightpanda the binary itself`);
  return binary;
}

/**
 * A peer may be missing, unless it was asked for.
 * @param {Partial<Programs>} given
 * @returns {Programs}
 */
export function findPrograms(given) {
  /** @param {ProgramName} name @param {string} usual */
  function find(name, usual) {
    const found = locate(given[name] ?? usual);
    if (!found && given[name] !== undefined) throw new Error(`--${name}: ${given[name]} is not a program`);
    return found;
  }
  const tabscope = find("tabscope", RELEASE_BUILD);
  if (!tabscope) throw new Error(`${RELEASE_BUILD} is missing: run \`cargo build --release\` first`);
  /** @type {Programs} */
  const programs = { tabscope };
  for (const name of /** @type {const} */ (["chromium", "lightpanda", "quickjs"])) {
    programs[name] = find(name, PEER_COMMANDS[name]);
    if (!programs[name])
      console.error(
        `${TITLES[name]} is left out: put ${PEER_COMMANDS[name]} on PATH, or give --${name} BIN.`,
      );
  }
  programs.lightpanda &&= behindPythonLauncher(programs.lightpanda);
  return programs;
}

/** @param {ProgramName} name @param {string} program */
function nameAndVersion(name, program) {
  const { stdout, stderr } = spawnSync(program, [VERSION_ARGUMENT[name]], { encoding: "utf8" });
  const output = `${stdout}\n${stderr}`;
  const title = output.includes("QuickJS-ng") ? "QuickJS-ng" : TITLES[name];
  return `${title} ${/\d+[.-]\d[\w.+-]*/.exec(output)?.[0] ?? "of unknown version"}`;
}

/** @param {Programs} programs @param {number} rounds */
export function describeMachine(programs, rounds) {
  const versions = /** @type {ProgramName[]} */ (Object.keys(programs)).map((name) => {
    const program = programs[name];
    return program ? nameAndVersion(name, program) : `no ${TITLES[name]}`;
  });
  const processor = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model ?? os.machine()}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`;
  return [
    `- Machine: ${processor}, ${memory}, Linux ${os.release()}; load ${os.loadavg()[0].toFixed(1)} at the start`,
    `- Programs: ${versions.join(", ")}; driven by Node ${process.versions.node}`,
    `- Rounds: ${rounds}`,
  ].join("\n");
}
