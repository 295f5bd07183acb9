// Cross-compiles the binary. Zig is the C compiler and the linker, because it can link against an old glibc.

import { existsSync } from "node:fs";
import path from "node:path";
import { outputOf, run, succeeds } from "./programs.js";

const GLIBC = "2.28";
const TOOLS = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];

/** Gives the folder of their programs. @param {string} targetFolder */
export function installTools(targetFolder) {
  const home = path.join(targetFolder, "release-tools");
  run("python3", ["-m", "venv", home]);
  run(path.join(home, "bin/pip"), ["install", "--quiet", ...TOOLS]);
  return path.join(home, "bin");
}

/** @param {string} target */
function getStandardLibrary(target) {
  const isInstalled = existsSync(outputOf("rustc", ["--print", "target-libdir", "--target", target]));
  return isInstalled || succeeds("rustup", ["target", "add", target]);
}

/** The variables with which a stable Cargo builds the standard library itself. @param {string} target */
function toBuildStandardLibrary(target) {
  const installed = path.join(outputOf("rustc", ["--print", "sysroot"]), "lib/rustlib/src/rust/library");
  const source = process.env.RUST_SRC_PATH ?? installed;
  if (!existsSync(source)) {
    throw new Error(
      `rustup cannot add ${target}, and ${source} is missing. ` +
        "Install rust-src for this version of Rust, and set RUST_SRC_PATH to its folder `library`.",
    );
  }
  return { RUSTC_BOOTSTRAP: "1", __CARGO_TESTS_ONLY_SRC_ROOT: source };
}

/**
 * @param {import("./platforms.js").Platform} platform @param {string} tools @param {string} targetFolder
 * @returns {import("./platforms.js").Binary}
 */
export function compile(platform, tools, targetFolder) {
  const args = ["zigbuild", "--release", "--locked", "--target", `${platform.target}.${GLIBC}`];
  // With TABSCOPE_GLUE_DIR, the binary would hold no glue.
  const env = {
    ...process.env,
    PATH: tools + path.delimiter + process.env.PATH,
    TABSCOPE_GLUE_DIR: undefined,
  };
  if (getStandardLibrary(platform.target)) run("cargo", args, env);
  else run("cargo", [...args, "-Zbuild-std"], { ...env, ...toBuildStandardLibrary(platform.target) });
  return { platform, file: path.join(targetFolder, platform.target, "release/tabscope") };
}
