//! Lists the files of `catalogue/`, which Cargo's manifest cannot do.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let mut table = String::from("&[\n");
    // With this set, the binary reads the catalogue from disk, so edits to it need no build.
    println!("cargo::rerun-if-env-changed=TABSCOPE_GLUE_DIR");
    if env::var_os("TABSCOPE_GLUE_DIR").is_none() {
        println!("cargo::rerun-if-changed=catalogue");
        let mut files: Vec<_> = fs::read_dir("catalogue").unwrap().map(|file| file.unwrap().path()).collect();
        files.sort();
        table.extend(files.iter().map(|file| format!("include_str!({:?}),\n", file.canonicalize().unwrap())));
    }
    fs::write(PathBuf::from(env::var("OUT_DIR").unwrap()).join("catalogue.rs"), table + "]").unwrap();
}
