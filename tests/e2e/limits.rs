//! Each limit ends in an error that the page can catch, or in a crash that names it.

use crate::common::{Folder, MB, Server, Shell, Tab, Witness, assert_mentions, run};
use tabscope_protocol::limits::*;

fn open_page(options: &[&str]) -> (Shell, Tab, Server) {
    let (server, mut shell) = (Server::start(&[("/hello.js", "postMessage(0)")]), Shell::start(options));
    let tab = shell.open(&server.url("/"));
    (shell, tab, server)
}

/// Gives what the statements throw, and checks that the tab lives on.
#[track_caller]
fn thrown_by(shell: &mut Shell, tab: Tab, statements: &str) -> String {
    let thrown = shell.attempt(tab, statements);
    assert_ne!(thrown, "ok");
    assert_eq!(shell.eval(tab, "'alive'"), "alive");
    thrown
}

#[test]
fn memory_counts_the_heap_the_dom_and_workers_together() {
    let hoard = "globalThis.kept = []; for (let i = 0; i < 30; i++) kept.push(new Uint8Array(1 << 20))";
    let (server, mut shell) = (Server::start(&[("/hoard.js", hoard)]), Shell::start(&["--memory-limit", "64"]));
    let witness = Witness::open(&mut shell);
    let modest = shell.open(&server.url("/"));
    shell.eval(modest, hoard);
    for greed in [
        "for (const kept = []; ; ) kept.push({ text: 'x'.repeat(1000) + kept.length })",
        "for (const text = 'x'.repeat(1e5); ; ) document.body.append(text)",
        "workers = [1, 2, 3].map(() => new Worker('/hoard.js'))",
    ] {
        let tab = shell.open(&server.url("/"));
        shell.ask(&format!("eval {tab} {greed}"));
        assert_mentions(shell.crash_reason(tab), "memory limit of 64 MB");
    }
    witness.assert_unharmed(&mut shell);
    assert_eq!(shell.eval(modest, "kept.length"), 30);
}

#[test]
fn a_message_handler_that_was_removed_does_not_count() {
    let (mut shell, tab, _server) = open_page(&["--memory-limit", "64"]);
    let ask_once = "for (let i = 0; i < 40; i++) {
        const bytes = new Uint8Array(5 << 20), { port1, port2 } = new MessageChannel();
        port1.postMessage(0);
        await new Promise((done) => (port2.onmessage = () => done((port2.onmessage = null, bytes.length))));
    }";
    assert_eq!(shell.attempt(tab, &ask_once.replace('\n', " ")), "ok");
}

#[test]
fn one_allocation_over_the_limit_can_be_caught_and_garbage_does_not_count() {
    let (mut shell, tab, _server) = open_page(&["--memory-limit", "64"]);
    thrown_by(&mut shell, tab, "new ArrayBuffer(200 << 20)");
    let churn =
        "for (let i = 0; i < 300; i++) { const cycle = { bytes: new Uint8Array(1 << 20) }; cycle.self = cycle; }";
    assert_eq!(shell.attempt(tab, churn), "ok");
}

#[test]
fn endless_recursion_is_a_range_error() {
    let (mut shell, tab, _server) = open_page(&[]);
    for recursion in [
        "(function again() { again(); })()",
        "(function again() { [0].forEach(again); })()",
        "const value = { get again() { return structuredClone(value); } }; value.again",
        "const value = { toString: () => (document.body.id = value) }; `${value}`",
        "JSON.parse('['.repeat(1e6))",
    ] {
        assert_mentions(thrown_by(&mut shell, tab, recursion), "RangeError");
    }
}

#[test]
fn workers() {
    let (mut shell, tab, _server) = open_page(&[]);
    let start = "all = []; start = () => new Promise((resolve) => {
        all.push(Object.assign(new Worker('/hello.js'), { onmessage: resolve, onerror: resolve }));
    }).then((event) => event.type); 0";
    shell.eval(tab, start);
    for _ in 0..WORKERS {
        assert_eq!(shell.eval(tab, "start()"), "message");
    }
    assert_eq!(shell.eval(tab, "start()"), "error");
    assert_mentions(shell.console_line(tab), &format!("{WORKERS} workers"));
    assert_eq!(shell.eval(tab, "all[0].terminate(); start()"), "message");
}

#[test]
fn tree_depth_and_the_deepest_tree_still_lays_out() {
    let (mut shell, tab, _server) = open_page(&[]);
    let dig = "globalThis.depth = 2; for (let at = document.body; ; depth++) at = at.appendChild(document.createElement('div'))";
    assert_mentions(thrown_by(&mut shell, tab, dig), &TREE_DEPTH.to_string());
    assert!(shell.eval(tab, "depth").as_u64().unwrap().abs_diff(TREE_DEPTH as u64) <= 2);
    assert_eq!(shell.eval(tab, "document.body.firstChild.offsetWidth"), 784);
    assert_eq!(shell.eval(tab, "document.body.cloneNode(true).innerHTML === document.body.innerHTML"), true);
}

#[test]
fn the_parser_stops_nesting() {
    let (folder, mut shell) = (Folder::new(), Shell::start(&[]));
    let tab = shell.open(&folder.write("deep.html", "<span>".repeat(3000) + "<b id=last></b>"));
    assert_eq!(shell.eval(tab, "document.querySelectorAll('span').length"), 3000);
    let depth = shell.eval(tab, "let depth = 0; for (let at = last; at; at = at.parentElement) depth++; depth");
    assert!(depth.as_u64().unwrap().abs_diff(PARSER_DEPTH as u64) <= 2, "{depth}");
}

#[test]
fn clone_depth() {
    let (mut shell, tab, _server) = open_page(&[]);
    let nest =
        |wrap: &str, depth: usize| format!("let v; for (let i = 0; i < {depth}; i++) v = {wrap}; structuredClone(v)");
    assert_eq!(shell.attempt(tab, &nest("[v]", CLONE_DEPTH)), "ok");
    for wrap in ["[v]", "new Set([v])"] {
        assert_mentions(thrown_by(&mut shell, tab, &nest(wrap, CLONE_DEPTH + 2)), "RangeError");
    }
}

#[test]
fn redirects() {
    let (mut shell, tab, server) = open_page(&[]);
    assert_eq!(shell.attempt(tab, &format!("await fetch('/redirects/{REDIRECTS}')")), "ok");
    let too_many = format!("/redirects/{}", REDIRECTS + 1);
    assert_mentions(thrown_by(&mut shell, tab, &format!("await fetch('{too_many}')")), "TypeError");
    assert_mentions(shell.error(&format!("open {}", server.url(&too_many))), "redirects");
}

#[test]
fn storage() {
    let (mut shell, tab, _server) = open_page(&[]);
    for area in ["localStorage", "sessionStorage"] {
        assert_eq!(shell.attempt(tab, &format!("{area}.a = 'x'.repeat({STORAGE_UNITS} - 1)")), "ok");
        assert_mentions(thrown_by(&mut shell, tab, &format!("{area}.b = ''")), "QuotaExceededError");
        assert_eq!(shell.attempt(tab, &format!("{area}.a = ''; {area}.b = ''")), "ok");
    }
}

#[test]
fn channels() {
    let (mut shell, tab, _server) = open_page(&[]);
    let long_name = format!("new BroadcastChannel('x'.repeat({CHANNEL_NAME_BYTES} + 1))");
    assert_mentions(thrown_by(&mut shell, tab, &long_name), "RangeError");
    let open_all = "globalThis.all = []; for (;;) all.push(new BroadcastChannel(all.length))";
    assert_mentions(thrown_by(&mut shell, tab, open_all), "RangeError");
    assert_eq!(shell.eval(tab, "all.length"), CHANNELS);
}

#[test]
fn sockets() {
    let (mut shell, tab, _server) = open_page(&[]);
    let open_all = "globalThis.all = []; for (;;) all.push(new WebSocket(`ws://${location.host}/never`))";
    assert_mentions(thrown_by(&mut shell, tab, open_all), "RangeError");
    assert_eq!(shell.eval(tab, "all.length"), SOCKETS);
}

#[test]
fn cookies() {
    let (mut shell, tab, _server) = open_page(&[]);
    assert_eq!(shell.eval(tab, "document.cookie = 'big=' + 'x'.repeat(4096); document.cookie"), "");
    let set_many = "for (let i = 0; i < 200; i++) document.cookie = `c${i}=1`; document.cookie.split('; ').length";
    assert_eq!(shell.eval(tab, set_many), 180);
}

#[test]
fn payloads_and_urls() {
    let (mut shell, tab, _server) = open_page(&[]);
    shell.eval(tab, &format!("void (big = new Uint8Array({PAYLOAD_BYTES} + 1))"));
    assert_mentions(thrown_by(&mut shell, tab, "new BroadcastChannel('a').postMessage(big)"), "DataCloneError");
    for (request, limit) in [
        ("await fetch('/', { method: 'POST', body: big })".to_string(), PAYLOAD_BYTES),
        (format!("await fetch('/' + 'x'.repeat({URL_BYTES}))"), URL_BYTES),
    ] {
        assert_mentions(thrown_by(&mut shell, tab, &request), "TypeError");
        assert_mentions(shell.console_line(tab), &format!("{} MB", limit / MB));
    }
}

#[test]
fn a_long_console_message_is_cut() {
    let (mut shell, tab, _server) = open_page(&[]);
    shell.eval(tab, &format!("console.log('x'.repeat({CONSOLE_BYTES} + 1000))"));
    assert_eq!(shell.console_line(tab).strip_suffix('…').map(str::len), Some(CONSOLE_BYTES));
}

#[test]
fn pending_requests() {
    let (mut shell, tab, server) = open_page(&[]);
    shell.eval(tab, &format!("for (let i = 0; i < {PENDING_REQUESTS}; i++) fetch('/never'); 0"));
    assert_mentions(thrown_by(&mut shell, tab, "await fetch('/one-more')"), "TypeError");
    assert_mentions(shell.console_line(tab), &format!("{PENDING_REQUESTS} requests"));

    let neighbour = shell.open(&server.url("/neighbour"));
    assert_eq!(shell.attempt(neighbour, "await fetch('/one-more')"), "ok");
}

#[test]
fn a_response_that_is_read_whole() {
    let (mut shell, tab, _server) = open_page(&["--memory-limit", "2048"]);
    assert_mentions(thrown_by(&mut shell, tab, "await (await fetch('/endless')).arrayBuffer()"), "TypeError");
    assert_mentions(shell.console_line(tab), &format!("{} MB", WHOLE_RESPONSE_BYTES / MB));
}

#[test]
fn a_document() {
    let (server, folder, limit) = (Server::start(&[]), Folder::new(), format!("{} MB", DOCUMENT_BYTES / MB));
    run(&["run", &server.url("/endless")]).exits(1).says_in_one_line(&limit);
    run(&["run", &folder.write("huge.html", vec![b' '; DOCUMENT_BYTES + 1])]).exits(1).says_in_one_line(&limit);
}
