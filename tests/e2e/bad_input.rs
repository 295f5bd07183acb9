//! Bad input gets one line that names the cause, and untidy input works like clean input.

use crate::common::{ClosedPort, Folder, Shell, assert_mentions, run, run_with_input};

#[test]
fn a_target_that_does_not_load_exits_1_with_its_cause() {
    let (folder, port) = (Folder::new(), ClosedPort::reserve());
    let missing = folder.path("missing.html");
    run(&["run", &missing]).exits(1).prints(&[]).says_in_one_line("missing.html").says("no such file");
    run(&["run", &port.url()]).exits(1).prints(&[]).says_in_one_line("refused");
    run(&["run", "http://[bad"]).exits(1).prints(&[]).says_in_one_line("http://[bad");
    run(&["run", "about:nonsense"]).exits(1).prints(&[]).says_in_one_line("about:nonsense");
}

#[test]
fn an_option_before_the_command_gets_a_hint() {
    run(&["--lang", "zh", "demo"]).exits(2).prints(&[]).says_in_one_line("options go after the command");
}

#[test]
fn a_file_that_is_only_shown_is_not_passed_over_in_silence() {
    let folder = Folder::new();
    run(&["run", &folder.write("app.txt", "console.log(1)")]).exits(0).prints(&[]).says_in_one_line("app.txt as text");
}

#[test]
fn one_bad_target_does_not_stop_the_others() {
    let folder = Folder::new();
    let good = folder.write("good.js", "console.log('ran')");
    let output = run(&["run", &folder.path("missing.js"), &good]).exits(1).says("missing.js");
    assert_mentions(output.stdout, "ran");
}

#[test]
fn the_shell_names_the_cause_and_goes_on() {
    let (folder, port, mut shell) = (Folder::new(), ClosedPort::reserve(), Shell::start(&[]));
    let tab = shell.open("about:blank");
    for (command, cause) in [
        ("frobnicate", "frobnicate"),
        ("eval 99 1", "99"),
        ("close first", "first"),
        ("eval", "eval"),
        ("open", "open"),
        ("kill 1 SIGNOPE", "SIGNOPE"),
        ("hang 1 -3", "-3"),
        ("click 1 p[", "p["),
        ("messages maybe", "off"),
        ("open http://[bad", "http://[bad"),
        (format!("open {}", folder.path("missing.html")).as_str(), "no such file"),
        (format!("open {}", port.url()).as_str(), "refused"),
        (format!("screenshot 1 {}", folder.path("absent/tab.png")).as_str(), "no such file"),
    ] {
        let error = shell.error(command);
        assert_mentions(&error, cause);
        assert_eq!(error.lines().count(), 1, "{error}");
    }
    assert_eq!(shell.eval(tab, "'alive'"), "alive");
    assert_eq!(shell.tabs().len(), 1);
}

#[test]
fn a_script_error_shows_its_file_line_and_column() {
    let folder = Folder::new();
    let script = folder.write("broken.js", "const a = 1;\n\n  throw new Error('boom');\n");
    run(&["run", &script]).exits(0).says("Error: boom").says("broken.js:3:");
    let page = folder.write("broken.html", "<!doctype html>\n<p>text\n<script>\nlet x = ;\n</script>");
    run(&["run", &page]).exits(0).says("SyntaxError").says("broken.html:4:9");
}

#[test]
fn a_pasted_snippet_gets_a_hint() {
    for (snippet, hint) in [
        ("console.log(1)\u{ff1b}", "U+FF1B"),
        ("console.log(\u{201c}hi\u{201d})", "U+201C"),
        ("let a = \u{200b}1;", "U+200B"),
        ("const value = await fetch('data:,');", ".mjs"),
        ("const fs = require('fs');", "tabscope node"),
        ("process.nextTick(() => {});", "tabscope node"),
    ] {
        run_with_input(&["run", "-"], snippet).exits(0).prints(&[]).says(hint);
    }
}

#[test]
fn a_bom_crlf_and_any_file_name_work() {
    let folder = Folder::new();
    let code = "// 注释\r\nconsole.log(`事件\r\n循环`);\r\n";
    for name in ["with space", "中文 目录/事件循环", "50% #1 (a+b)?"] {
        let script = folder.write(&format!("{name}.js"), format!("\u{feff}{code}"));
        let page =
            folder.write(&format!("{name}.html"), format!("\u{feff}<!doctype html>\r\n<script>\r\n{code}</script>"));
        for arguments in [["run", script.as_str()], ["run", page.as_str()], ["node", script.as_str()]] {
            run(&arguments).exits(0).prints(&["事件", "循环"]);
        }
    }
    run_with_input(&["run", "-"], &format!("\u{feff}{code}")).exits(0).prints(&["事件", "循环"]);
    run_with_input(&["run", "-"], &format!("\u{feff}\r\n<script>{code}</script>")).exits(0).prints(&["事件", "循环"]);
}

#[test]
fn a_page_in_gbk_is_decoded() {
    let folder = Folder::new();
    let page = folder.write("gbk.html", b"<meta charset=gbk><script>console.log('\xd6\xd0\xce\xc4')</script>");
    run(&["run", &page]).exits(0).prints(&["中文"]);
}

#[test]
fn a_shell_script_may_have_a_bom_crlf_and_names_with_spaces() {
    let (folder, mut shell) = (Folder::new(), Shell::start(&[]));
    let page = folder.write("我的 页面.html", "<meta charset=utf-8><title>你好</title>");
    shell.ok(&format!("\u{feff}open {page}\r"));
    shell.ok(&format!("open \"{page}\"\r"));
    assert_eq!(shell.ok("eval 1 document.title\r")["value"], "你好");
    assert_eq!(shell.ok("  eval   2   document.title  \r")["value"], "你好");
    shell.finish();
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let script = "open about:blank\neval 1 void (document.title = 'a\\x1b[2Jb')\nwait 1\nps\n";
    let output = run_with_input(&["shell"], script).exits(0);
    assert_mentions(&output.stdout, "[2Jb");
    assert!(!output.stdout.contains('\x1b'), "{output:?}");
}
