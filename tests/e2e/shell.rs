//! The shell's commands and their replies.

use crate::common::{Folder, Shell, assert_mentions, proc, run_with_input};
use serde_json::{Value, json};

#[test]
fn each_tab_is_a_child_process() {
    let mut shell = Shell::start(&[]);
    assert!(shell.tabs().is_empty());
    let (first, second) = (shell.open("data:text/html,<title>One</title>"), shell.open("about:blank"));
    assert_eq!((first.number, second.number), (1, 2));
    assert_ne!(first.pid, second.pid);
    let children = proc::children(shell.pid());
    assert!(children.contains(&first.pid) && children.contains(&second.pid));

    let row = shell.listed(first);
    assert_eq!(row["pid"], first.pid);
    assert_eq!(row["url"], "data:text/html,<title>One</title>");
    assert_eq!(row["title"], "One");
    assert_eq!(row["state"], "running");
    assert!(row["memory"].as_u64().unwrap() > 100_000);
}

#[test]
fn targets_on_the_command_line_become_the_first_tabs() {
    let mut shell = Shell::start(&["data:text/html,<title>A</title>", "data:text/html,<title>B</title>"]);
    assert_eq!(shell.ok("eval 2 document.title")["value"], "B");
    assert_eq!(shell.open("about:blank").number, 3);
}

#[test]
fn open_replies_after_load() {
    let folder = Folder::new();
    folder.write("late.js", "addEventListener('load', () => (loaded = true))");
    let mut shell = Shell::start(&[]);
    let tab = shell.open(&folder.write("page.html", "<script defer src=late.js></script>"));
    assert_eq!(shell.eval(tab, "[document.readyState, loaded]"), json!(["complete", true]));
}

#[test]
fn eval_gives_json_and_awaits_promises() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    assert_eq!(shell.eval(tab, "1 + 1"), 2);
    assert_eq!(shell.eval(tab, "({ a: [1, null, '事件'], b: true })"), json!({ "a": [1, null, "事件"], "b": true }));
    assert_eq!(shell.eval(tab, "new Promise((resolve) => setTimeout(resolve, 5, 'late'))"), "late");
    assert_eq!(shell.eval(tab, r#""two  spaces and a \"quote\"""#), "two  spaces and a \"quote\"");
    assert_eq!(shell.eval(tab, "undefined"), Value::Null);
    shell.eval(tab, "const kept = await Promise.resolve(7)");
    assert_eq!(shell.eval(tab, "kept"), 7);
}

#[test]
fn eval_reports_what_was_thrown() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    assert_mentions(shell.error("eval 1 missing"), "ReferenceError");
    assert_mentions(shell.error("eval 1 1 +"), "SyntaxError");
    assert_mentions(shell.error("eval 1 Promise.reject(new Error('refused'))"), "refused");
    assert_eq!(shell.eval(tab, "'alive'"), "alive");
}

#[test]
fn tabs_share_no_globals() {
    let mut shell = Shell::start(&[]);
    let (first, second) = (shell.open("about:blank"), shell.open("about:blank"));
    shell.eval(first, "mine = 1");
    assert_eq!(shell.eval(second, "typeof mine"), "undefined");
}

#[test]
fn console_lines_and_uncaught_errors_are_events() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.eval(tab, r"console.log('a\nb', 1); console.warn('careful'); setTimeout(() => null.x)");
    assert_eq!(shell.event(tab, "console"), json!({ "event": "console", "tab": 1, "level": "log", "text": "a\nb 1" }));
    assert_eq!(shell.event(tab, "console")["level"], "warn");
    assert!(shell.event(tab, "error")["text"].as_str().unwrap().starts_with("Uncaught TypeError"));
}

#[test]
fn input_commands_reply_once_their_trusted_events_are_handled() {
    let page = "<form><input id=name></form><p><button>Go</button></p><script>
        log = [];
        document.querySelector('button').onclick = (event) => log.push(`click ${event.isTrusted}`);
        document.forms[0].onsubmit = (event) => (event.preventDefault(), log.push(event.target.elements[0].value));
        </script>";
    let (folder, mut shell) = (Folder::new(), Shell::start(&[]));
    let tab = shell.open(&folder.write("form.html", page));
    shell.ok("type 1 #name 你好 world");
    shell.ok("press 1 Enter");
    shell.ok("click 1 \"p > button\"");
    assert_eq!(shell.eval(tab, "log"), json!(["你好 world", "click true"]));
}

#[test]
fn click_waits_for_its_selector_and_then_gives_up() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.eval(tab, "setTimeout(() => (document.body.innerHTML = '<button onclick=clicked=1>Go</button>'), 50)");
    shell.ok("click 1 button");
    assert_eq!(shell.eval(tab, "clicked"), 1);
    assert_mentions(shell.error("click 1 #absent"), "#absent");
}

#[test]
fn wait_replies_at_idle_or_when_its_expression_is_true() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.eval(tab, "done = false; setTimeout(() => setTimeout(() => (done = true), 30), 30)");
    shell.ok("wait 1");
    assert_eq!(shell.eval(tab, "done"), true);
    shell.eval(tab, "count = 0; setInterval(() => count++, 5)");
    shell.wait(tab, "count >= 10");
    assert_eq!(shell.eval(tab, "count >= 10"), true);
}

#[test]
fn close_fires_pagehide_and_unload_and_frees_no_number() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.eval(tab, "for (const type of ['unload', 'pagehide']) addEventListener(type, () => console.log(type))");
    shell.ok("close 1");
    assert_eq!([shell.console_line(tab), shell.console_line(tab)], ["pagehide", "unload"]);
    proc::wait_until_gone(tab.pid);
    assert!(shell.tabs().is_empty());
    assert_eq!(shell.open("about:blank").number, 2);
    shell.assert_no_event("crashed");
}

#[test]
fn piped_commands_get_one_reply_each_in_order() {
    let slow = "eval 1 new Promise((resolve) => setTimeout(resolve, 50, 'slow'))";
    let script = format!("open about:blank\n{slow}\nnonsense\neval 1 'quick'\nhelp\neval 9 0\n");
    let output = run_with_input(&Shell::arguments(&[]), &script).exits(0);
    let replies: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let successes: Vec<bool> = replies.iter().map(|reply| reply["ok"].as_bool().unwrap()).collect();
    assert_eq!(successes, [true, true, false, true, true, false]);
    assert_eq!(replies[1]["value"], "slow");
    assert_eq!(replies[3]["value"], "quick");
}

#[test]
fn quit_ends_the_shell_while_its_input_is_open() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:ticker");
    shell.ok("quit");
    shell.process.wait().exits(0);
    proc::wait_until_gone(tab.pid);
}

#[test]
fn without_json_it_prints_for_people() {
    let output = run_with_input(&[], "open data:text/html,<title>Hello</title>\neval 1 600 + 54321\nps\n").exits(0);
    for words in ["54921", "Hello", "running", "pid"] {
        assert_mentions(&output.stdout, words);
    }
    assert!(!output.stdout.contains("\"ok\""));
}

#[test]
fn help_names_every_command() {
    let help = run_with_input(&["shell"], "help\n").exits(0).stdout;
    let commands = "open goto reload ps eval click type press wait screenshot close kill crash hang messages quit";
    for command in commands.split(' ') {
        assert_mentions(&help, command);
    }
}
