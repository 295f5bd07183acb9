//! The folders that are built into the binary.

use include_dir::{Dir, include_dir};
use std::path::Path;
use tabscope_runtime::engine::glue;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");
static INSPECTOR: Dir = include_dir!("$CARGO_MANIFEST_DIR/inspector");

/// Paths within the folder, in order, each with its text.
pub type Files = Vec<(String, String)>;

pub fn examples() -> Files {
    read("examples", &EXAMPLES)
}

pub fn inspector() -> Files {
    read("inspector", &INSPECTOR)
}

/// With `TABSCOPE_GLUE_DIR` set, the same files come from that checkout, so edits need no build.
fn read(name: &str, folder: &Dir) -> Files {
    let on_disk = |path: &Path| std::fs::read_to_string(glue::folder()?.join("browser").join(name).join(path)).ok();
    let text = |file: &include_dir::File| on_disk(file.path()).or_else(|| file.contents_utf8().map(String::from));
    let own = folder.files().filter_map(|file| Some((file.path().to_str()?.into(), text(file)?)));
    let mut files: Files = own.chain(folder.dirs().flat_map(|inner| read(name, inner))).collect();
    files.sort();
    files
}
