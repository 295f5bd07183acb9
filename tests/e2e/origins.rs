//! What a page may read: other origins by CORS, and files only from beside a file.

use crate::common::{Folder, Server, Shell, Tab, assert_mentions};
use serde_json::json;

fn open_page() -> (Shell, Tab, Server, Server) {
    let (own, other, mut shell) = (Server::start(&[]), Server::start(&[]), Shell::start(&[]));
    let tab = shell.open(&own.url("/"));
    (shell, tab, own, other)
}

fn can_fetch(shell: &mut Shell, tab: Tab, url: &str, init: &str) -> bool {
    let outcome = shell.attempt(tab, &format!("await (await fetch({url:?}, {init})).text()"));
    assert!(outcome == "ok" || outcome.starts_with("TypeError"), "{outcome}");
    outcome == "ok"
}

#[test]
fn another_origin_must_allow_the_read() {
    let (mut shell, tab, own, other) = open_page();
    let allowing = |origin: &str| other.url(&format!("/?Access-Control-Allow-Origin={origin}"));
    assert!(!can_fetch(&mut shell, tab, &other.url("/"), "{}"));
    assert_mentions(shell.console_line(tab), "Access-Control-Allow-Origin");
    assert!(!can_fetch(&mut shell, tab, &allowing(&other.origin()), "{}"));
    assert!(!can_fetch(&mut shell, tab, &allowing("*"), "{ mode: 'same-origin' }"));
    assert!(can_fetch(&mut shell, tab, &allowing("*"), "{}"));
    assert!(can_fetch(&mut shell, tab, &allowing(&own.origin()), "{}"));

    let with_cookies = "{ credentials: 'include' }";
    let credentials = "&Access-Control-Allow-Credentials=true";
    assert!(!can_fetch(&mut shell, tab, &(allowing("*") + credentials), with_cookies));
    assert!(!can_fetch(&mut shell, tab, &allowing(&own.origin()), with_cookies));
    assert!(can_fetch(&mut shell, tab, &(allowing(&own.origin()) + credentials), with_cookies));
}

#[test]
fn a_redirect_does_not_get_around_it() {
    let (mut shell, tab, _own, other) = open_page();
    assert!(!can_fetch(&mut shell, tab, &format!("/?status=302&Location={}", other.url("/secret")), "{}"));
    assert_eq!(other.requests_for("/secret").len(), 1);
}

#[test]
fn a_refused_preflight_keeps_the_request_from_being_sent() {
    let (mut shell, tab, _own, other) = open_page();
    assert!(!can_fetch(&mut shell, tab, &other.url("/item?Access-Control-Allow-Origin=*"), "{ method: 'DELETE' }"));
    let methods: Vec<String> = other.requests_for("/item").into_iter().map(|request| request.method).collect();
    assert_eq!(methods, ["OPTIONS"]);
}

#[test]
fn a_no_cors_response_is_opaque() {
    let (mut shell, tab, _own, other) = open_page();
    let read = format!(
        "const r = await fetch('{}', {{ mode: 'no-cors' }}); [r.type, r.status, await r.text()]",
        other.url("/")
    );
    assert_eq!(shell.eval(tab, &read), json!(["opaque", 0, ""]));
}

#[test]
fn a_web_page_reaches_no_file() {
    let (folder, (mut shell, tab, _own, _)) = (Folder::new(), open_page());
    folder.write("secret.js", "leaked = true");
    let url = folder.url("secret.js");
    assert!(!can_fetch(&mut shell, tab, &url, "{}"));
    assert!(!can_fetch(&mut shell, tab, &url, "{ mode: 'no-cors' }"));
    assert!(!can_fetch(&mut shell, tab, &format!("/?status=302&Location={url}"), "{}"));
    assert_ne!(shell.attempt(tab, &format!("await import('{url}')")), "ok");
    let script = format!(
        "new Promise((resolve) => document.head.append(Object.assign(document.createElement('script'),
            {{ src: '{url}', onload: () => resolve('load'), onerror: () => resolve('error') }})))"
    );
    assert_eq!(shell.eval(tab, &script), "error");

    shell.attempt(tab, &format!("location.href = '{url}'"));
    shell.ok("wait 1");
    assert_eq!(shell.eval(tab, "[location.protocol, typeof leaked]"), json!(["http:", "undefined"]));
}

#[test]
fn a_data_page_reaches_no_file() {
    let (folder, mut shell) = (Folder::new(), Shell::start(&[]));
    folder.write("secret.txt", "secret");
    let tab = shell.open("data:text/html,");
    assert!(!can_fetch(&mut shell, tab, &folder.url("secret.txt"), "{}"));
}

#[test]
fn a_file_reads_its_own_folder_and_below() {
    let (folder, mut shell) = (Folder::new(), Shell::start(&[]));
    for name in ["site/beside.txt", "site/data/below.txt", "secret.txt", "site-two/secret.txt"] {
        folder.write(name, "text");
    }
    std::os::unix::fs::symlink(folder.path("secret.txt"), folder.path("site/link.txt")).unwrap();
    let tab = shell.open(&folder.write("site/index.html", "<title>Site</title>"));
    for url in ["beside.txt", "data/below.txt", "data/../beside.txt?query"] {
        assert!(can_fetch(&mut shell, tab, url, "{}"), "{url}");
    }
    for url in ["../secret.txt", "..%2Fsecret.txt", "../site-two/secret.txt", "link.txt", "absent.txt"] {
        assert!(!can_fetch(&mut shell, tab, url, "{}"), "{url}");
    }
}
