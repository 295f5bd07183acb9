//! What tabs of one origin share through the browser process: storage, cookies and channels.

use crate::common::{Server, Shell, Tab, assert_mentions, run};
use serde_json::{Value, json};

/// Two tabs of one origin, and one of another.
struct Tabs {
    shell: Shell,
    writer: Tab,
    reader: Tab,
    stranger: Tab,
    servers: [Server; 2],
}

fn open_tabs() -> Tabs {
    let (servers, mut shell) = ([Server::start(&[]), Server::start(&[])], Shell::start(&[]));
    let [writer, reader, stranger] = [0, 0, 1].map(|index: usize| shell.open(&servers[index].url("/")));
    Tabs { shell, writer, reader, stranger, servers }
}

#[test]
fn local_storage_belongs_to_the_origin() {
    let Tabs { mut shell, writer, reader, stranger, .. } = open_tabs();
    for tab in [writer, reader, stranger] {
        shell.eval(tab, "seen = []; addEventListener('storage', (e) => seen.push([e.key, e.oldValue, e.newValue]))");
    }
    shell.eval(writer, "localStorage.setItem('键', 1); localStorage.setItem('键', 1); localStorage.setItem('键', 2)");
    assert_eq!(shell.eval(reader, "localStorage.getItem('键')"), "2");
    assert_eq!(shell.eval(stranger, "localStorage.length"), 0);
    shell.eval(writer, "localStorage.clear()");
    shell.wait(reader, "seen.length >= 3");
    assert_eq!(shell.eval(reader, "seen"), json!([["键", null, "1"], ["键", "1", "2"], [null, null, null]]));
    assert_eq!([shell.eval(writer, "seen"), shell.eval(stranger, "seen")], [json!([]), json!([])]);
}

#[test]
fn session_storage_belongs_to_the_tab_and_outlives_its_process() {
    let Tabs { mut shell, writer, reader, servers, .. } = open_tabs();
    shell.eval(writer, "sessionStorage.draft = 'kept'");
    assert_eq!(shell.eval(reader, "sessionStorage.getItem('draft')"), Value::Null);
    shell.ok(&format!("kill {writer}"));
    shell.crash_reason(writer);
    shell.ok(&format!("reload {writer}"));
    assert_eq!(shell.eval(writer, "sessionStorage.draft"), "kept");
    shell.ok(&format!("goto {writer} {}", servers[1].url("/")));
    assert_eq!(shell.eval(writer, "sessionStorage.length"), 0);
}

#[test]
fn an_opaque_origin_has_no_storage() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("data:text/html,");
    assert_mentions(shell.attempt(tab, "localStorage.setItem('a', 1)"), "SecurityError");
}

#[test]
fn a_broadcast_reaches_the_same_name_in_the_same_origin_in_order() {
    let Tabs { mut shell, writer, reader, stranger, .. } = open_tabs();
    let join = "seen = []; [news, other] = ['news', 'other'].map((name) => new BroadcastChannel(name));
        news.onmessage = (e) => seen.push(e.data.get('n')); other.onmessage = () => seen.push('other'); 0";
    for tab in [writer, reader, stranger] {
        shell.eval(tab, join);
    }
    shell.eval(writer, "for (let n = 0; n < 200; n++) news.postMessage(new Map([['n', n]]))");
    shell.wait(reader, "seen.length >= 200");
    assert_eq!(shell.eval(reader, "seen"), Value::from_iter(0..200));
    assert_eq!([shell.eval(writer, "seen"), shell.eval(stranger, "seen")], [json!([]), json!([])]);
}

#[test]
fn a_broadcast_of_many_frames_arrives_whole() {
    let Tabs { mut shell, writer, reader, .. } = open_tabs();
    shell.eval(reader, "channel = new BroadcastChannel('big'); channel.onmessage = (e) => (got = e.data); 0");
    shell.eval(writer, "new BroadcastChannel('big').postMessage('0123456'.repeat(500000))");
    shell.wait(reader, "got");
    assert_eq!(shell.eval(reader, "got === '0123456'.repeat(500000)"), true);
}

#[test]
fn run_waits_for_messages_between_tabs() {
    let page = "<script>
        const channel = new BroadcastChannel('rally');
        const hello = setInterval(() => location.search && channel.postMessage(0), 20);
        let next = location.search ? 1 : 0;
        channel.onmessage = ({ data }) => {
          if (data !== next) return;
          clearInterval(hello);
          next += 2;
          if (data < 100) channel.postMessage(data + 1);
          else console.log('rally over');
        };
        </script>";
    let server = Server::start(&[("/", page)]);
    run(&["run", &server.url("/"), &server.url("/?serves")]).exits(0).prints(&["[tab 1] rally over"]);
}

#[test]
fn another_site_sends_no_ordinary_cookie() {
    let Tabs { mut shell, writer, stranger, servers, .. } = open_tabs();
    shell.eval(writer, "document.cookie = 'session=1'");
    let foreigner = shell.open("data:text/html,");
    for tab in [stranger, foreigner] {
        let url = servers[0].url("/check");
        shell.eval(tab, &format!("(await fetch('{url}', {{ mode: 'no-cors', credentials: 'include' }})).type"));
    }
    // Another port is another origin, but the same site.
    let requests = servers[0].requests_for("/check");
    assert_eq!([requests[0].header("cookie"), requests[1].header("cookie")], [Some("session=1"), None]);
}

#[test]
fn cookies_are_shared_and_http_only_ones_are_hidden() {
    let Tabs { mut shell, writer, reader, servers, .. } = open_tabs();
    shell.eval(writer, "document.cookie = 'open=1'; (await fetch('/?Set-Cookie=secret=2;HttpOnly')).status");
    shell.eval(reader, "document.cookie = 'secret=forged'");
    assert_eq!(shell.eval(reader, "document.cookie"), "open=1");
    shell.eval(reader, "(await fetch('/check')).status");
    let requests = servers[0].requests_for("/check");
    let mut sent: Vec<&str> = requests[0].header("cookie").unwrap().split("; ").collect();
    sent.sort_unstable();
    assert_eq!(sent, ["open=1", "secret=2"]);
}
