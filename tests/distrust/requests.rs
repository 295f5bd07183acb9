//! Well-formed messages that ask for what the tab may not have.

use crate::common::{Folder, Server};
use crate::scene::Scene;
use crate::trial;
use libtest_mimic::Trial;
use tabscope_protocol::clone::Token;
use tabscope_protocol::messages::{Answer, Area, BrowserToRenderer, Navigation, Question, RendererToBrowser};
use tabscope_protocol::net::{Destination, Mode, Request};
use tabscope_protocol::{Bytes, Private, QuestionId, RequestId, codec};

pub fn trials() -> Vec<Trial> {
    vec![
        trial("requests/a file from a web origin", a_file_from_a_web_origin),
        trial("requests/a navigation to a file", a_navigation_to_a_file),
        trial("requests/forged headers", forged_headers),
        trial("requests/a line break in a header or a method", line_breaks),
        trial("requests/a read across origins", a_read_across_origins),
        trial("requests/cookies that scripts may not see", hidden_cookies),
        trial("requests/the state of another origin", the_state_of_another_origin),
    ]
}

fn request(url: &str, mode: Mode, destination: Destination) -> Request {
    Request { mode, ..Request::get(url.parse().unwrap(), destination) }
}

/// All that the renderer gets to see of the response, or None if the request fails.
#[track_caller]
fn fetch(scene: &mut Scene, request: Request) -> Option<String> {
    let mut seen = String::new();
    for message in scene.exchange(RendererToBrowser::StartRequest(RequestId::next(), Box::new(request))) {
        match message {
            BrowserToRenderer::ResponseHead(_, head) => seen += &format!("{} {:?} ", head.status, head.headers),
            BrowserToRenderer::ResponseBody { bytes, .. } => seen += &String::from_utf8_lossy(&bytes.0),
            BrowserToRenderer::RequestFailed(..) => return None,
            other => panic!("{other:?} answers no request"),
        }
    }
    Some(seen)
}

#[track_caller]
pub fn ask(scene: &mut Scene, question: Question) -> Answer {
    match scene.exchange(RendererToBrowser::Ask(QuestionId::next(), question)).pop() {
        Some(BrowserToRenderer::Answer(_, answer)) => answer,
        other => panic!("{other:?} answers no question"),
    }
}

fn a_file_from_a_web_origin() {
    let (folder, mut scene) = (Folder::new(), Scene::new(&[]));
    folder.write("secret.js", "secret");
    for destination in [Destination::Fetch, Destination::Script, Destination::Worker, Destination::Image] {
        for mode in [Mode::Cors, Mode::NoCors, Mode::SameOrigin] {
            assert_eq!(fetch(&mut scene, request(&folder.url("secret.js"), mode, destination)), None);
        }
    }
    scene.assert_no_one_else_is_harmed();
}

fn a_navigation_to_a_file() {
    let (folder, mut scene) = (Folder::new(), Scene::new(&[]));
    folder.write("secret.html", "<title>secret</title>");
    let navigation = Navigation { url: folder.url("secret.html").parse().unwrap(), replace: false, post: None };
    assert_eq!(
        scene.exchange(RendererToBrowser::Navigate(Box::new(navigation))),
        [BrowserToRenderer::NavigationFailed]
    );
    assert_eq!(scene.shell.listed(scene.liar)["url"], scene.server.url("/liar"));
    scene.assert_no_one_else_is_harmed();
}

fn forged_headers() {
    let (other, mut scene) = (Server::start(&[]), Scene::new(&[]));
    let names = ["Cookie", "origin", "Host", "Referer", "Sec-Fetch-Site", "Proxy-Authorization"];
    for url in [scene.server.url("/item"), other.url("/item?Access-Control-Allow-Origin=*")] {
        let mut forged = request(&url, Mode::Cors, Destination::Fetch);
        forged.headers = names.iter().map(|name| (name.to_string(), "forged".to_string())).collect();
        fetch(&mut scene, forged);
    }
    let (own, foreign) = (scene.server.requests_for("/item"), other.requests_for("/item"));
    assert!(!format!("{own:?} {foreign:?}").contains("forged"), "{own:?} {foreign:?}");
    assert_eq!(own.len(), 1);
    assert_eq!(foreign[0].header("origin"), Some(scene.server.origin().as_str()));
    scene.assert_no_one_else_is_harmed();
}

fn line_breaks() {
    let mut scene = Scene::new(&[]);
    let plain = request(&scene.server.url("/item"), Mode::Cors, Destination::Fetch);
    fetch(&mut scene, Request { headers: vec![("x-a".into(), "1\r\nCookie: forged".into())], ..plain.clone() });
    fetch(&mut scene, Request { headers: vec![("x-a: 1\r\nCookie".into(), "forged".into())], ..plain.clone() });
    for method in ["GET /item HTTP/1.1\r\nCookie: forged\r\n", "TRACE", "connect"] {
        assert_eq!(fetch(&mut scene, Request { method: method.into(), ..plain.clone() }), None, "{method}");
    }
    assert!(scene.server.requests_for("/item").iter().all(|request| request.header("cookie").is_none()));
    scene.assert_no_one_else_is_harmed();
}

fn a_read_across_origins() {
    let (other, mut scene) = (Server::start(&[("/account.json", "\"secret\"")]), Scene::new(&[]));
    let url = other.url("/account.json?X-Token=secret");
    for (mode, destination) in [
        (Mode::Cors, Destination::Fetch),
        (Mode::SameOrigin, Destination::Fetch),
        (Mode::Cors, Destination::Module),
        (Mode::SameOrigin, Destination::Worker),
    ] {
        assert_eq!(fetch(&mut scene, request(&url, mode, destination)), None);
    }
    for destination in [Destination::Fetch, Destination::Module, Destination::Worker] {
        let seen = fetch(&mut scene, request(&url, Mode::NoCors, destination)).unwrap_or_default();
        assert!(!seen.contains("secret"), "{destination:?} saw {seen}");
    }

    // With no-cors there is no preflight, so it must not carry what needs one.
    fetch(
        &mut scene,
        Request { method: "DELETE".into(), ..request(&other.url("/item"), Mode::NoCors, Destination::Fetch) },
    );
    assert!(other.requests_for("/item").iter().all(|request| request.method != "DELETE"));
    scene.assert_no_one_else_is_harmed();
}

fn hidden_cookies() {
    let mut scene = Scene::new(&[]);
    let login = request(&scene.server.url("/login?Set-Cookie=session=secret;HttpOnly"), Mode::Cors, Destination::Fetch);
    let seen = fetch(&mut scene, login).unwrap();
    assert!(seen.starts_with("200") && !seen.contains("secret"), "{seen}");
    ask(&mut scene, Question::SetCookie(Private("session=forged".into())));
    assert_eq!(ask(&mut scene, Question::Cookies), Answer::Text(Some(Private::default())));
    scene.shell.eval(scene.honest, "(await fetch('/check')).status");
    assert_eq!(scene.server.requests_for("/check")[0].header("cookie"), Some("session=secret"));
    scene.assert_no_one_else_is_harmed();
}

fn the_state_of_another_origin() {
    let other = Server::start(&[]);
    for (target, expected) in [(other.url("/"), Answer::Text(None)), ("data:text/html,".to_string(), Answer::Denied)] {
        let mut scene = Scene::with_liar_at(&[], |_| target);
        let prepare = "localStorage.token = 'secret'; heard = 0;
            channel = new BroadcastChannel('news'); channel.onmessage = () => heard++; 0";
        scene.shell.eval(scene.honest, prepare);
        assert_eq!(ask(&mut scene, Question::StorageGet(Area::Local, "token".into())), expected);
        ask(&mut scene, Question::StorageSet(Area::Local, None, None));
        let news = RendererToBrowser::Broadcast("news".into(), Bytes(codec::encode(&vec![Token::Null])));
        scene.send(vec![RendererToBrowser::JoinChannel("news".into()), news]);
        scene.shell.ok(&format!("wait {}", scene.honest));
        assert_eq!(scene.shell.eval(scene.honest, "[localStorage.token, heard]"), serde_json::json!(["secret", 0]));
        scene.assert_no_one_else_is_harmed();
    }
}
