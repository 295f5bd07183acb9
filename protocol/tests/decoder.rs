//! Seeded fuzzing of the message decoder. Whatever the bytes, it gives a message or an error: it
//! does not panic, and a forged length makes it reserve no more than a message may have.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Debug;
use std::sync::Arc;
use tabscope_protocol::clone::Token;
use tabscope_protocol::codec::{decode, encode};
use tabscope_protocol::frames::{FrameRequest, Origin, Parcel};
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::MESSAGE_BYTES;
use tabscope_protocol::messages::{Area, BrowserToRenderer, Level, Navigation, Question, RendererToBrowser, Reply};
use tabscope_protocol::net::{Destination, Request, SocketData};
use tabscope_protocol::schedule::{Enabled, Event, Name, Offer, Rank, Role};
use tabscope_protocol::{Bytes, CommandId, Id, NavigableId, QuestionId, RequestId, text};
use url::Url;

thread_local!(static LARGEST_BLOCK: Cell<usize> = const { Cell::new(0) });

struct Measuring;

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

// SAFETY: every call is passed to `System` unchanged.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_BLOCK.set(LARGEST_BLOCK.get().max(layout.size()));
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        LARGEST_BLOCK.set(LARGEST_BLOCK.get().max(layout.size()));
        // SAFETY: as the caller promises.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(block, layout) }
    }
}

fn samples() -> Vec<RendererToBrowser> {
    use RendererToBrowser as Message;
    let url = Url::parse("http://localhost/a?b#c").unwrap();
    let (id, bytes) = (RequestId(1 << 30), Bytes(vec![0, 127, 255]));
    let request = Request {
        headers: vec![("accept".into(), "*/*".into())],
        body: Some(bytes.clone()),
        ..Request::get(url.clone(), Destination::Script)
    };
    let navigation = Navigation { url: url.clone(), replace: true, post: Some(("text/plain".into(), bytes.clone())) };
    let parcel = Parcel { tokens: bytes.clone(), ports: vec![Id(3)] };
    let event = Event::new(Name(7), Kind::Timeout.about(10), Some("a.js:1:1".into()));
    vec![
        Message::Loaded,
        Message::Console(Level::Warn, "事件循环".into()),
        Message::Reply(CommandId(1), Ok(Reply::Png(bytes.clone()))),
        Message::Reply(CommandId(1), Err(tabscope_words::Phrase::verbatim("no"))),
        Message::Ask(QuestionId(1), Question::StorageSet(Area::Local, Some("key".into()), None)),
        Message::Navigate(Box::new(navigation.clone())),
        Message::Traverse(-1),
        Message::History { url: url.clone(), pushed: true },
        Message::StartRequest(id, Box::new(request)),
        Message::Credit(id, 1 << 18),
        Message::OpenSocket(id, url, vec!["chat".into()]),
        Message::SendToSocket(id, SocketData::Binary(bytes.clone())),
        Message::CloseSocket(id, Some(1000), "bye".into()),
        Message::Frames(FrameRequest::Navigate(NavigableId(2), Box::new(navigation.into()))),
        Message::Frames(FrameRequest::PostMessage(
            NavigableId(2),
            Some(Origin { text: "null".into(), opaque: None }),
            parcel,
        )),
        Message::Broadcast("news".into(), bytes),
        Message::Offer(Offer {
            is_waiting: false,
            round: 1,
            now: 1 << 40,
            enabled: vec![Enabled {
                task: Id(1),
                agent: Name(0),
                rank: Rank::Future(9),
                time: 9,
                role: Role::Choice(Arc::new(event)),
            }],
        }),
    ]
}

fn check_as<T: Serialize + DeserializeOwned + Debug>(bytes: &[u8]) {
    LARGEST_BLOCK.set(0);
    let decoded = decode::<T>(bytes);
    assert!(LARGEST_BLOCK.get() <= MESSAGE_BYTES, "{bytes:?} made it reserve {} bytes", LARGEST_BLOCK.get());
    if let Ok(message) = decoded {
        // `--messages` and traces describe whatever was decoded.
        assert!(text::fields_of(&message).len() < 200);
        assert!(decode::<T>(&encode(&message)).is_ok(), "{message:?} cannot be passed on");
    }
}

fn check(bytes: &[u8]) {
    check_as::<RendererToBrowser>(bytes);
    check_as::<BrowserToRenderer>(bytes);
    check_as::<Vec<Token>>(bytes);
}

/// Small numbers pick variants, and those above 250 announce long integers.
fn telling_byte() -> impl Strategy<Value = u8> {
    proptest::prop_oneof![0..32u8, 250..=255u8, any::<u8>()]
}

/// PROPTEST_CASES and PROPTEST_RNG_SEED make a longer or another run.
fn config() -> Config {
    Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest::proptest! {
    #![proptest_config(config())]

    #[test]
    fn random_bytes(bytes in vec(telling_byte(), 0..64)) {
        check(&bytes);
    }

    #[test]
    fn damaged_messages(message in select(samples()), edits in vec((any::<Index>(), 0..3u8, telling_byte()), 1..4)) {
        let mut bytes = encode(&message);
        for (index, edit, byte) in edits {
            let at = index.index(bytes.len() + 1);
            match edit {
                0 if at < bytes.len() => bytes[at] = byte,
                1 if at < bytes.len() => _ = bytes.remove(at),
                _ => bytes.insert(at, byte),
            }
        }
        check(&bytes);
    }
}

#[test]
fn a_forged_length_in_any_place_reserves_little() {
    for bytes in samples().iter().map(encode) {
        for at in 0..bytes.len() {
            for length in [MESSAGE_BYTES - 64, MESSAGE_BYTES + 1, 1 << 40, usize::MAX] {
                check(&[&bytes[..at], &encode(&length)[..], &bytes[at + 1..]].concat());
            }
        }
    }
}

#[test]
fn only_the_whole_message_decodes() {
    for message in samples() {
        let mut bytes = encode(&message);
        assert_eq!(decode::<RendererToBrowser>(&bytes), Ok(message));
        for length in 0..bytes.len() {
            assert!(decode::<RendererToBrowser>(&bytes[..length]).is_err());
        }
        bytes.push(0);
        assert!(decode::<RendererToBrowser>(&bytes).unwrap_err().contains("stray"));
    }
}
