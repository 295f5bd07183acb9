//! The files of `catalogue/`, which are read when the first word is needed.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

const BUILT_IN: &[&str] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

/// `{name}` in a wording marks the place of a value.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub en: String,
    /// The English for when the value `count` is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one: Option<String>,
    pub zh: String,
}

pub fn catalogue() -> &'static BTreeMap<String, Entry> {
    static ENTRIES: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| match std::env::var_os("TABSCOPE_GLUE_DIR") {
        Some(checkout) => read_from(&Path::new(&checkout).join("words/catalogue")),
        None => BUILT_IN.iter().flat_map(|file| parse(file)).collect(),
    });
    &ENTRIES
}

fn parse(file: &str) -> BTreeMap<String, Entry> {
    serde_json::from_str(file).expect("a file of the catalogue maps keys to entries")
}

fn read_from(folder: &Path) -> BTreeMap<String, Entry> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).flat_map(|file| parse(&file)).collect()
}
