//! `--messages`, `messages on` and diagnostics.

use crate::common::{Folder, Process, Shell, assert_mentions, eventually, run, tabscope};

#[track_caller]
fn wait_for_line(shell: &Shell, words: &[&str]) {
    let has_all = |line: &str| words.iter().all(|word| line.contains(word));
    eventually(&format!("a line of stderr has {words:?}"), || shell.process.stderr().lines().any(has_all));
}

#[test]
fn run_shows_messages_on_standard_error_only() {
    let page = "data:text/html,<script>console.log('hello')</script>";
    let output = run(&["run", "--messages", page]).exits(0).prints(&["hello"]);
    let place = |name: &str| output.stderr.find(name).unwrap_or_else(|| panic!("no {name} in\n{}", output.stderr));
    assert!(["spawn", "Configure", "LoadDocument", "Console", "Loaded"].map(place).is_sorted(), "{}", output.stderr);
}

#[test]
fn node_shows_its_messages_too() {
    let folder = Folder::new();
    let script = folder.write("hello.js", "console.log('hello')");
    run(&["node", "--messages", &script]).exits(0).prints(&["hello"]).says("RunScript");
}

#[test]
fn each_message_appears_as_it_happens_with_both_pids() {
    let mut shell = Shell::start(&["--messages"]);
    let tab = shell.open("about:blank");
    let (browser, renderer) = (shell.pid().to_string(), tab.pid.to_string());
    shell.eval(tab, "6 * 7");
    wait_for_line(&shell, &["Command", &browser, &renderer]);
    wait_for_line(&shell, &["Reply", &browser, &renderer]);
    assert_mentions(shell.process.stderr(), "6 * 7");
    shell.ok("kill 1 SIGTERM");
    wait_for_line(&shell, &["signal", "SIGTERM", &renderer]);
    wait_for_line(&shell, &["exit", &renderer]);
}

#[test]
fn messages_can_be_turned_on_and_off() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.eval(tab, "'before'");
    shell.ok("messages on");
    shell.eval(tab, "'during'");
    wait_for_line(&shell, &["during"]);
    shell.ok("messages off");
    shell.eval(tab, "'after'");
    let stderr = shell.finish().stderr;
    assert!(!stderr.contains("'before'") && !stderr.contains("'after'"), "{stderr}");
}

#[test]
fn rust_log_reaches_the_renderers() {
    let output = Process::start(tabscope(&["run", "about:blank"]).env("RUST_LOG", "debug")).finish();
    output.exits(0).prints(&[]).says("tabscope_runtime");
    assert!(!run(&["run", "about:blank"]).exits(0).stderr.contains("tabscope_runtime"));
}
