//! Lies about frames and popups. The browser process owns the tree, and knows each document's origin.

use crate::common::{Folder, Server, assert_mentions};
use crate::lies::{Lie, check_fatal, check_odd};
use crate::requests::ask;
use crate::scene::Scene;
use crate::stand_in::Order;
use crate::trial;
use libtest_mimic::Trial;
use tabscope_protocol::clone::Token;
use tabscope_protocol::frames::{Aim, FrameNavigation, FrameRequest, NavigableInfo, Origin, Parcel, Sandboxing};
use tabscope_protocol::limits::{FRAME_SIDE, FRAMES, NAME_BYTES, POPUPS};
use tabscope_protocol::messages::{Answer, Navigation, Question, RendererToBrowser};
use tabscope_protocol::{Bytes, CommandId, Id, NavigableId, codec};

fn order(requests: impl IntoIterator<Item = FrameRequest>) -> Order {
    Order::Send(requests.into_iter().map(RendererToBrowser::Frames).collect())
}

fn create(scene: &mut Scene, question: Question) -> Option<NavigableInfo> {
    match ask(scene, question) {
        Answer::Navigable(info) => Some(*info),
        _ => None,
    }
}

fn new_frame(scene: &mut Scene) -> Option<NavigableInfo> {
    create(scene, Question::CreateFrame(String::new(), Sandboxing::default()))
}

fn frame(scene: &mut Scene) -> NavigableId {
    new_frame(scene).unwrap().id
}

fn own_navigable(scene: &mut Scene) -> NavigableId {
    new_frame(scene).unwrap().parent.unwrap()
}

fn parcel(ports: Vec<Id>) -> Parcel {
    Parcel { tokens: Bytes(codec::encode(&vec![Token::Null])), ports }
}

fn to(url: &str) -> Box<FrameNavigation> {
    Box::new(Navigation { url: url.parse().unwrap(), replace: false, post: None }.into())
}

const FATAL: &[(&str, Lie)] = &[
    ("removing what is not its frame", |scene| order([FrameRequest::Remove(own_navigable(scene))])),
    ("lifting its own sandbox", |scene| order([FrameRequest::Restrict(own_navigable(scene), Sandboxing::default())])),
    ("resizing what is not its frame", |scene| order([FrameRequest::Resize(own_navigable(scene), (1, 1))])),
    ("an oversized frame", |scene| order([FrameRequest::Resize(frame(scene), (FRAME_SIDE + 1, 1))])),
    ("a long name", |scene| order([FrameRequest::Rename(frame(scene), "x".repeat(NAME_BYTES + 1))])),
    ("closing what is no popup", |scene| order([FrameRequest::Close(own_navigable(scene))])),
    ("a click that the user has not made", |scene| {
        order([FrameRequest::PassCommand(CommandId(1 << 30), frame(scene), Aim::Point(1.0, 1.0))])
    }),
    ("a port that is sent twice", |scene| {
        order([FrameRequest::PostMessage(frame(scene), None, parcel(vec![Id(7); 2]))])
    }),
];

const ODD: &[(&str, Lie)] = &[
    ("ids of nothing", |_| {
        let nothing = NavigableId(u32::MAX);
        order([
            FrameRequest::Remove(nothing),
            FrameRequest::Close(nothing),
            FrameRequest::PostToPort(Id(7), parcel(Vec::new())),
            FrameRequest::ClosePort(Id(7)),
        ])
    }),
    ("an endless joint history", |_| {
        order(
            [i32::MIN, i32::MAX]
                .into_iter()
                .flat_map(|by| [FrameRequest::Traversed(by), FrameRequest::TraverseJointHistory(by)]),
        )
    }),
];

pub fn trials() -> Vec<Trial> {
    let fatal = FATAL.iter().map(|&(name, lie)| trial(&format!("frames/fatal/{name}"), move || check_fatal(lie)));
    let odd = ODD.iter().map(|&(name, lie)| trial(&format!("frames/odd/{name}"), move || check_odd(lie)));
    let others = [
        trial("frames/an unrelated tab", an_unrelated_tab),
        trial("frames/a message to another site", a_message_to_another_site),
        trial("frames/a file in a frame", a_file_in_a_frame),
        trial("frames/without end", without_end),
    ];
    fatal.chain(odd).chain(others).collect()
}

fn an_unrelated_tab() {
    let mut scene = Scene::new(&[]);
    scene.shell.eval(scene.honest, "heard = 0; onmessage = () => heard++; 0");
    let (own, elsewhere) = (own_navigable(&mut scene), scene.server.url("/elsewhere"));
    for id in (0..own.0).map(NavigableId) {
        let requests = [
            FrameRequest::PostMessage(id, None, parcel(Vec::new())),
            FrameRequest::Navigate(id, to(&elsewhere)),
            FrameRequest::Rename(id, "taken".into()),
            FrameRequest::Close(id),
        ];
        assert_eq!(scene.order(&order(requests))["ok"], true);
    }
    scene.shell.ok(&format!("wait {}", scene.honest));
    assert_eq!(scene.shell.eval(scene.honest, "heard + name + location.pathname"), "0/honest");
    scene.assert_no_one_else_is_harmed();
}

fn a_message_to_another_site() {
    const PAGE: &str = "<script>
        onmessage = (event) => console.log(event.origin, event.ports.length);
        console.log('ready');
        </script>";
    let (other, mut scene) = (Server::start(&[("/frame", PAGE)]), Scene::new(&[]));
    let frame = frame(&mut scene);
    scene.order(&order([FrameRequest::Navigate(frame, to(&other.url("/frame").replace("127.0.0.1", "localhost")))]));
    assert_eq!(scene.shell.console_line(scene.liar), "ready");
    assert_ne!(scene.shell.listed(scene.liar)["frames"][0]["pid"], scene.liar.pid);
    let own_origin = Origin::of(&scene.url("/"));
    scene.order(&order([
        FrameRequest::PostMessage(frame, Some(own_origin), parcel(vec![Id(7)])),
        FrameRequest::PostMessage(frame, None, parcel(Vec::new())),
    ]));
    assert_eq!(scene.shell.console_line(scene.liar), format!("{} 0", scene.server.origin()));
    scene.assert_no_one_else_is_harmed();
}

fn a_file_in_a_frame() {
    let (folder, mut scene) = (Folder::new(), Scene::new(&[]));
    folder.write("secret.html", "secret");
    let frame = frame(&mut scene);
    scene.order(&order([FrameRequest::Navigate(frame, to(&folder.url("secret.html")))]));
    assert_mentions(scene.shell.event(scene.liar, "notice")["text"].as_str().unwrap(), "may not load files");
    scene.assert_no_one_else_is_harmed();
}

fn without_end() {
    let mut scene = Scene::new(&[]);
    assert_eq!((0..=FRAMES).filter_map(|_| new_frame(&mut scene)).count(), FRAMES);
    assert_eq!((0..=POPUPS).filter_map(|_| create(&mut scene, Question::OpenPopup(String::new()))).count(), POPUPS);
    scene.assert_no_one_else_is_harmed();
}
