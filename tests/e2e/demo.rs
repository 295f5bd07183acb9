//! `tabscope demo`.

use crate::common::{assert_mentions, repository, run};
use unicode_width::UnicodeWidthStr;

#[test]
fn the_first_demo_crashes_one_tab_and_hangs_another_in_80_columns() {
    let output = run(&["demo"]).exits(0);
    let screen = output.stdout + output.stderr.as_str();
    for words in ["LoadDocument", "SIGSEGV", "crashed", "unresponsive", "SIGKILL", "Game"] {
        assert_mentions(&screen, words);
    }
    for line in screen.lines() {
        assert!(line.width() <= 80, "too wide: {line}");
    }
}

#[test]
fn the_list_has_every_lesson() {
    let list = run(&["demo", "--list"]).exits(0).stdout;
    for entry in std::fs::read_dir(repository().join("browser/examples")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let (_number, name) = file.split('.').next().unwrap().split_once('-').unwrap();
        assert_mentions(&list, name);
    }
}

#[test]
fn a_lesson_is_played_by_name() {
    assert_mentions(run(&["demo", "tasks-and-microtasks"]).exits(0).stdout, "microtask");
}

#[test]
fn an_unknown_lesson_is_named() {
    run(&["demo", "nonsense"]).exits(2).says_in_one_line("nonsense");
}
