//! What Cargo's manifest cannot say.

use std::env;
use std::process::Command;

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
}

fn glibc_minor_version() -> Option<u32> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().strip_prefix("glibc 2.")?.parse().ok()
}
