//! A malformed, oversized or out-of-turn message kills its sender and no one else.

use crate::common::{Folder, proc};
use crate::scene::Scene;
use crate::stand_in::Order;
use crate::trial;
use libtest_mimic::Trial;
use tabscope_protocol::limits::{CHANNEL_NAME_BYTES, CHANNELS, MESSAGE_BYTES, PAYLOAD_BYTES};
use tabscope_protocol::messages::{Finding, Question, Quiet, RendererToBrowser as Message, Reply, Sandbox};
use tabscope_protocol::net::{Destination, Request};
use tabscope_protocol::schedule::Offer;
use tabscope_protocol::service::{self, Call, DatabaseRequest, Operation};
use tabscope_protocol::{Bytes, CommandId, DocumentId, Id, Private, QuestionId, RequestId, codec};

const ID: Id = Id(1);
const NO_DOCUMENT: Option<DocumentId> = None;

pub type Lie = fn(&mut Scene) -> Order;

fn say(message: Message) -> Order {
    Order::Send(vec![message])
}

fn endless_request(scene: &Scene) -> Message {
    Message::StartRequest(RequestId(1), Box::new(Request::get(scene.url("/never"), Destination::Fetch)))
}

fn broadcast(scene: &mut Scene, length: usize) -> Order {
    scene.send(vec![Message::JoinChannel("news".into())]);
    Order::Broadcast("news".into(), length)
}

fn history(url: &str) -> Message {
    Message::History { url: url.parse().unwrap(), pushed: true }
}

fn ask_of_a_database(request: DatabaseRequest) -> Order {
    let request = service::Request::Database("notes".into(), request);
    say(Message::Call(Box::new(Call { client: ID, subject: ID, request, value: Bytes::default() })))
}

const FATAL: &[(&str, Lie)] = &[
    ("no bytes", |_| Order::SendBytes(Vec::new())),
    ("an unknown variant", |_| Order::SendBytes(vec![1, 200])),
    ("half a message", |_| {
        Order::SendBytes(codec::encode(&(ID, NO_DOCUMENT, Message::Title("cut short".into())))[..6].to_vec())
    }),
    ("stray bytes", |_| Order::SendBytes(codec::encode(&(ID, NO_DOCUMENT, Message::Title("a".into()), 0u8)))),
    ("a forged length", |_| Order::SendBytes(codec::encode(&(ID, NO_DOCUMENT, 2u8, u64::MAX)))),
    ("an oversized message", |scene| broadcast(scene, MESSAGE_BYTES)),
    ("an oversized payload", |scene| broadcast(scene, PAYLOAD_BYTES + 1)),
    ("a second sandboxed", |_| say(Message::Sandboxed(Sandbox::default()))),
    ("a second loaded", |_| say(Message::Loaded)),
    ("an unasked reply", |_| say(Message::Reply(CommandId(1 << 30), Ok(Reply::Done)))),
    ("an unasked receipt", |_| say(Message::RelayHandled)),
    ("a reused request id", |scene| Order::Send(vec![endless_request(scene), endless_request(scene)])),
    ("history in another origin", |_| say(history("https://bank.invalid/"))),
    ("history in a file", |_| say(history("file:///elsewhere/page.html"))),
    ("a broadcast without joining", |_| say(Message::Broadcast("news".into(), Bytes::default()))),
    ("a long channel name", |_| say(Message::JoinChannel("x".repeat(CHANNEL_NAME_BYTES + 1)))),
    ("too many channels", |_| Order::Send((0..=CHANNELS).map(|name| Message::JoinChannel(name.to_string())).collect())),
    ("a transaction without a connection", |_| {
        ask_of_a_database(DatabaseRequest::Begin { connection: ID, scope: vec![1], is_writing: true })
    }),
    ("a request without a transaction", |_| {
        ask_of_a_database(DatabaseRequest::Operate { transaction: ID, store: 1, operation: Operation::DeleteStore })
    }),
    ("an offer on real time", |_| {
        say(Message::Offer(Offer { is_waiting: false, round: 0, now: 0, enabled: Vec::new() }))
    }),
    ("the title of another tab", |_| {
        Order::SendBytes(codec::encode(&(ID, Some(DocumentId(1)), Message::Title("a".into()))))
    }),
    ("a request as a navigation", |scene| {
        say(Message::StartRequest(RequestId(1), Box::new(Request::get(scene.url("/"), Destination::Document))))
    }),
    ("a file read by a web page", |_| say(Message::ReadLocalFile("file:///a.css".parse().unwrap()))),
];

/// The browser may punish these or shrug them off.
const ODD: &[(&str, Lie)] = &[
    ("endless credit", |scene| {
        Order::Send(vec![
            endless_request(scene),
            Message::Credit(RequestId(1), usize::MAX),
            Message::Credit(RequestId(1), usize::MAX),
        ])
    }),
    ("ids of nothing", |_| {
        Order::Send(vec![
            Message::Credit(RequestId(9), 1),
            Message::AbortRequest(RequestId(9)),
            Message::CloseSocket(RequestId(9), None, String::new()),
        ])
    }),
    ("a request as a socket", |scene| {
        Order::Send(vec![endless_request(scene), Message::CloseSocket(RequestId(1), Some(1), String::new())])
    }),
    ("a socket to a file", |_| {
        say(Message::OpenSocket(RequestId(1), "file:///elsewhere".parse().unwrap(), vec!["\n".into()]))
    }),
    ("leaving without joining", |_| say(Message::LeaveChannel("news".into()))),
    ("responsive out of the blue", |_| {
        Order::Send(vec![Message::Responsive, Message::Unresponsive, Message::Unresponsive])
    }),
    ("finished with no plan", |_| say(Message::Finished)),
    ("a choice with no schedule", |_| say(Message::Ask(QuestionId(1), Question::Choose(Vec::new())))),
    ("listening outside exploration", |_| say(Message::Finding(Finding::Listens))),
    ("being stuck outside exploration", |_| say(Message::Finding(Finding::Stuck))),
    ("a quiet step outside exploration", |_| say(Message::Finding(Finding::StepWasQuiet(Quiet::Loading)))),
    ("an endless history", |scene| {
        Order::Send(vec![history(&scene.server.url("/b")), Message::Traverse(i32::MIN), Message::Traverse(i32::MAX)])
    }),
    ("a picture for an eval", |_| Order::Reply(Reply::Png(Bytes(vec![1, 2, 3])))),
];

pub fn trials() -> Vec<Trial> {
    let fatal = FATAL.iter().map(|&(name, lie)| trial(&format!("fatal/{name}"), move || check_fatal(lie)));
    let odd = ODD.iter().map(|&(name, lie)| trial(&format!("odd/{name}"), move || check_odd(lie)));
    let others = [
        trial("odd/a reply that forges an event", forged_event),
        trial("odd/noise in the trace ring", noise_in_the_ring),
    ];
    fatal.chain(odd).chain(others).collect()
}

pub fn check_fatal(lie: Lie) {
    let mut scene = Scene::new(&[]);
    let order = lie(&mut scene);
    assert_eq!(scene.order(&order)["ok"], false, "the browser listened on after the lie");
    let reason = scene.shell.crash_reason(scene.liar);
    assert!(reason.starts_with("bad message"), "{reason}");
    proc::wait_until_gone(scene.liar.pid);
    assert_eq!(scene.shell.listed(scene.liar)["state"], "crashed");
    scene.shell.assert_no_event("crashed");
    scene.assert_no_one_else_is_harmed();
}

pub fn check_odd(lie: Lie) {
    let mut scene = Scene::new(&[]);
    let order = lie(&mut scene);
    scene.order(&order);
    scene.assert_no_one_else_is_harmed();
}

fn forged_event() {
    let forgery = r#"{"event":"responsive","tab":1"#;
    for text in [format!("1}}\n{forgery}"), format!("[\n{forgery}}}\n]")] {
        let mut scene = Scene::new(&[]);
        scene.order(&Order::Reply(Reply::Json(Private(text))));
        scene.shell.tabs();
        scene.shell.assert_no_event("responsive");
        scene.assert_no_one_else_is_harmed();
    }
}

fn noise_in_the_ring() {
    let folder = Folder::new();
    let trace = folder.path("trace.json");
    for seed in 0..8 {
        let mut scene = Scene::new(&["--trace", &trace]);
        scene.order(&Order::Scribble(seed));
        scene.shell.ok(&format!("kill {}", scene.liar));
        scene.shell.crash_reason(scene.liar);
        scene.assert_no_one_else_is_harmed();
        assert!(serde_json::from_slice::<serde_json::Value>(&std::fs::read(&trace).unwrap()).is_ok(), "seed {seed}");
    }
}
