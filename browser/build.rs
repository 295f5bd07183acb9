//! What Cargo's manifest cannot say.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    // `include_dir!` cannot tell Cargo which files it embeds.
    println!("cargo::rerun-if-changed=examples");
    println!("cargo::rerun-if-changed=inspector");
    // Every process reads the whole table of relocations as it starts: 1.6 MB, or 30 KB when packed.
    // A linker of one's own, such as Zig for a release, may aim at a C library that is too old to unpack them.
    let is_for_this_system = env::var("HOST") == env::var("TARGET") && env::var_os("RUSTC_LINKER").is_none();
    if is_for_this_system && glibc_minor_version() >= Some(36) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && linker_takes_scripts() {
        gather_startup_functions();
    }
}

/// The kernel maps a program 64 KB at a time. Left where they fall, the functions that every start needs bring in
/// three quarters of the code. A name that no longer exists is ignored.
fn gather_startup_functions() {
    let patterns = include_str!("startup/functions.txt").lines().map(|name| format!(".text.{name}*"));
    let sections = patterns.collect::<Vec<_>>().join("\n");
    let script = format!("SECTIONS {{ .text.startup : {{ *({sections}) *(.text.unlikely.*) }} }} INSERT BEFORE .text;");
    let file = Path::new(&env::var("OUT_DIR").unwrap()).join("startup.ld");
    fs::write(&file, script).unwrap();
    println!("cargo::rustc-link-arg-bins=-T{}", file.display());
}

/// GNU ld and LLD do.
fn linker_takes_scripts() -> bool {
    let choices = ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].map(|name| env::var(name).unwrap_or_default());
    !choices.iter().any(|choice| ["gold", "mold", "wild"].iter().any(|linker| choice.contains(linker)))
}

fn glibc_minor_version() -> Option<u32> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().strip_prefix("glibc 2.")?.parse().ok()
}
