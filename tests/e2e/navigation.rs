//! Each document gets a fresh process, and the tab keeps its number and its history.

use crate::common::{ClosedPort, Server, Shell, Tab, assert_mentions, proc, run};
use serde_json::json;

/// Runs code that leaves the document, and waits for the next one.
#[track_caller]
fn leave(shell: &mut Shell, tab: Tab, code: &str, title: &str) {
    shell.eval(tab, &format!("void setTimeout(() => {code})"));
    shell.wait_until_listed(tab, "title", title);
    shell.ok(&format!("wait {tab}"));
}

#[test]
fn goto_and_reload_swap_the_process() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let first = shell.open(&server.url("/a"));
    shell.eval(first, "old = 1; addEventListener('pagehide', () => console.log('pagehide'))");
    let second = Tab::of(&shell.ok(&format!("goto 1 {}", server.url("/b"))));
    assert_eq!(shell.console_line(first), "pagehide");
    assert_eq!(shell.eval(second, "[document.title, typeof old]"), json!(["/b", "undefined"]));
    let third = Tab::of(&shell.ok("reload 1"));

    assert_eq!([second.number, third.number], [1, 1]);
    assert!(first.pid != second.pid && second.pid != third.pid);
    assert_eq!(server.requests_for("/b").len(), 2);
    proc::wait_until_gone(first.pid);
    proc::wait_until_gone(second.pid);
    shell.assert_no_event("crashed");
}

#[test]
fn a_failed_goto_leaves_the_document_in_place() {
    let (port, mut shell) = (ClosedPort::reserve(), Shell::start(&[]));
    let tab = shell.open("data:text/html,<title>Here</title>");
    assert_mentions(shell.error(&format!("goto 1 {}", port.url())), "refused");
    assert_eq!(shell.eval(tab, "document.title"), "Here");
}

#[test]
fn a_redirect_gives_the_document_its_final_url() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&server.url("/redirects/2#part"));
    assert_eq!(shell.eval(tab, "location.href"), server.url("/redirects/0#part"));
}

#[test]
fn an_error_page_of_the_server_is_shown() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&server.url("/lost?status=404"));
    assert_eq!(shell.eval(tab, "document.title"), "/lost");
}

#[test]
fn links_and_forms_navigate() {
    let link = "<a href=/form>Next</a>";
    let form =
        "<title>Form</title><form method=post action=/done><input name=q value='a b'><button>Send</button></form>";
    let (server, mut shell) = (Server::start(&[("/", link), ("/form", form)]), Shell::start(&[]));
    let tab = shell.open(&server.url("/"));
    shell.ok("click 1 a");
    shell.wait_until_listed(tab, "title", "Form");
    assert_eq!(shell.eval(tab, "document.referrer"), server.url("/"));
    shell.ok("click 1 button");
    shell.wait_until_listed(tab, "title", "/done");
    let sent = server.requests_for("/done");
    assert_eq!((sent.len(), sent[0].method.as_str(), sent[0].body.as_str()), (1, "POST", "q=a+b"));
}

#[test]
fn history_moves_between_documents() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&server.url("/a"));
    leave(&mut shell, tab, "location.assign('/b')", "/b");
    leave(&mut shell, tab, "location.assign('/c')", "/c");
    leave(&mut shell, tab, "location.replace('/d')", "/d");
    assert_eq!(shell.eval(tab, "history.length"), 3);
    leave(&mut shell, tab, "history.go(-2)", "/a");
    leave(&mut shell, tab, "history.forward()", "/b");
    leave(&mut shell, tab, "history.forward()", "/d");
    leave(&mut shell, tab, "history.go(-2)", "/a");
    leave(&mut shell, tab, "location.assign('/e')", "/e");
    assert_eq!(shell.eval(tab, "history.length"), 2);
}

#[test]
fn going_back_from_the_first_entry_does_nothing() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&server.url("/a"));
    shell.eval(tab, "history.back()");
    shell.ok("wait 1");
    assert_eq!(shell.listed(tab)["pid"], tab.pid);
}

#[test]
fn push_state_keeps_the_process_and_moves_what_reload_loads() {
    let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&server.url("/a"));
    shell.eval(tab, "history.pushState(null, '', '/b')");
    let row = shell.listed(tab);
    assert_eq!(row["url"], server.url("/b"));
    assert_eq!(row["pid"], tab.pid);
    shell.ok("reload 1");
    assert_eq!(shell.eval(tab, "document.title"), "/b");
}

#[test]
fn run_follows_a_page_that_leaves_while_it_loads() {
    let first = "<script>console.log('first'); location.href = '/second'</script>";
    let server = Server::start(&[("/", first), ("/second", "<script>setTimeout(console.log, 20, 'second')</script>")]);
    run(&["run", &server.url("/")]).exits(0).prints(&["first", "second"]);
}
