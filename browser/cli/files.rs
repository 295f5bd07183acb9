//! The folders that are built into the binary.

use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};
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

/// With `TABSCOPE_GLUE_DIR` set, the files come from that checkout, so edits need no build.
fn read(name: &str, built_in: &Dir) -> Files {
    let mut files = match glue::folder() {
        Some(checkout) => on_disk(&checkout.join("browser").join(name), Path::new("")),
        None => embedded(built_in),
    };
    files.sort();
    files
}

fn embedded(folder: &Dir) -> Files {
    let own = folder.files().filter_map(|file| Some((file.path().to_str()?.into(), file.contents_utf8()?.into())));
    own.chain(folder.dirs().flat_map(embedded)).collect()
}

fn on_disk(root: &Path, folder: &Path) -> Files {
    let paths = root.join(folder).read_dir().into_iter().flatten().flatten().map(|it| folder.join(it.file_name()));
    let files = |path: PathBuf| match std::fs::read_to_string(root.join(&path)) {
        Ok(text) => vec![(path.display().to_string(), text)],
        Err(_) => on_disk(root, &path),
    };
    paths.flat_map(files).collect()
}
