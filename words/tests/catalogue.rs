//! Neither language lacks an entry, and the catalogue has just the keys that the code uses.

use std::collections::BTreeSet;
use std::path::Path;
use tabscope_words::catalogue;

/// Keys that start with these are put together at run time.
const BUILT: &[&str] = &["event.", "help.", "names.event-", "names.poll-", "names.queue-", "trace.fate-", "why.queue-"];

fn marks(wording: &str) -> BTreeSet<&str> {
    wording.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
}

fn sources(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.flat_map(|path| match path.extension().and_then(|ending| ending.to_str()) {
        Some("rs" | "js") => vec![std::fs::read_to_string(path).unwrap()],
        _ if path.is_dir() && !path.ends_with("examples") && !path.ends_with("tests") => sources(&path),
        _ => Vec::new(),
    });
    texts.collect()
}

fn all_sources() -> String {
    let folders =
        "browser explore network node protocol release renderer runtime scheduler trace words worker".split(' ');
    folders.flat_map(|name| sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name))).collect()
}

#[test]
fn each_entry_has_both_languages_with_the_same_marks() {
    for (key, entry) in catalogue() {
        assert!(!entry.en.is_empty() && !entry.zh.is_empty(), "{key}");
        // A character's English name has no place in Chinese.
        assert!(marks(&entry.en) == marks(&entry.zh) || key == "hint.stray-character", "{key}");
        assert!(entry.one.as_deref().is_none_or(|one| marks(one).is_subset(&marks(&entry.en))), "{key}");
        let words = entry.en.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count();
        assert!(words < 3 || !entry.zh.is_ascii(), "{key} is not translated");
    }
}

#[test]
fn each_key_that_the_code_says_has_an_entry() {
    let source: String = all_sources().split_whitespace().collect();
    let said = ["say!(\"", "say(\""].into_iter().flat_map(|call| source.split(call).skip(1));
    let keys: BTreeSet<&str> = said.filter_map(|rest| rest.split('"').next()).filter(|key| key.contains('.')).collect();
    assert!(keys.len() > 300);
    assert_eq!(keys.into_iter().filter(|key| !catalogue().contains_key(*key)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_entry_is_used() {
    let source = all_sources();
    let quoted: BTreeSet<&str> = source.split('"').collect();
    let is_used = |key: &str| quoted.contains(key) || BUILT.iter().any(|start| key.starts_with(start));
    assert_eq!(catalogue().keys().filter(|key| !is_used(key)).collect::<Vec<_>>(), [""; 0]);
}
