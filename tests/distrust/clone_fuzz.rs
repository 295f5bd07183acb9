//! Seeded fuzzing of the structured-clone reader. The stand-in broadcasts to a real tab, which must
//! get one `message` or one `messageerror` for each. TABSCOPE_CLONES makes a longer run.

use crate::common::{seed, setting};
use crate::scene::Scene;
use crate::trial;
use fastrand::Rng;
use libtest_mimic::Trial;
use tabscope_protocol::clone::Token;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::{Bytes, codec};

const BATCH: u64 = 250;
/// Tags of described objects, and text that their heads and keys give a meaning to.
const WORDS: &str = "Map Set Date RegExp Error DOMException DataView Uint8Array Float64Array BigInt64Array String BigInt \
    Number TypeError runtime/files/blob runtime/native renderer/main __proto__ constructor length 0 4294967295 ( g -1";

/// Each value is used, because a badly built one may fail only then.
const LISTEN: &str = "read = refused = 0; channel = new BroadcastChannel('fuzz');
    channel.onmessage = ({ data }) => { read++; try { structuredClone(data); } catch {} };
    channel.onmessageerror = () => refused++; 0";

pub fn trials() -> Vec<Trial> {
    vec![trial("clones/seeded", seeded), trial("clones/by hand", by_hand)]
}

fn text(word: &str) -> Token {
    Token::Text(Bytes(word.into()))
}

fn word(random: &mut Rng) -> Token {
    text(random.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap())
}

fn noise(random: &mut Rng) -> Vec<u8> {
    (0..random.usize(..24)).map(|_| if random.bool() { random.u8(..16) } else { random.u8(..) }).collect()
}

fn any_token(random: &mut Rng) -> Token {
    let number = [0, 1, 2, 8, 1 << 16, i32::MAX as u32, u32::MAX][random.usize(..7)];
    match random.u8(..16) {
        0 => Token::Undefined,
        1 => Token::Null,
        2 => Token::Bool(random.bool()),
        3 | 4 => Token::Int(number as i32),
        5 => Token::Float(f64::from_bits(random.u64(..) | [0, 0x7ff8 << 48][random.usize(..2)])),
        6 => Token::BigInt(["1", "-0", "", "x", "1e9"][random.usize(..5)].into()),
        7 => Token::Text(Bytes(noise(random))),
        8 => Token::Seen(number),
        9 => Token::Buffer(Bytes(noise(random))),
        10 => Token::SharedBuffer(number),
        11 => [Token::Object, Token::Array(number), Token::Described, Token::End][random.usize(..4)].clone(),
        _ => word(random),
    }
}

/// Mostly in the right shape, so that it gets past the reader's first checks.
fn value(random: &mut Rng, depth: u32) -> Vec<Token> {
    let list = |random: &mut Rng, length: usize| -> Vec<Token> {
        (0..length).flat_map(|_| value(random, depth - 1)).chain([Token::End]).collect()
    };
    let (first, second) = (random.usize(..4), random.usize(..3));
    match if depth == 0 { 0 } else { random.u8(..5) } {
        0 | 1 => vec![any_token(random)],
        2 => {
            let start = if random.bool() { Token::Object } else { Token::Array(random.u32(..4)) };
            [vec![start], list(random, 2 * second)].concat()
        }
        _ => [vec![Token::Described, word(random)], list(random, first), list(random, second)].concat(),
    }
}

fn payload(random: &mut Rng) -> Vec<u8> {
    let mut bytes = codec::encode(&value(random, 3));
    match random.u8(..8) {
        0 => bytes = noise(random),
        1 => {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        _ => {}
    }
    bytes
}

fn start() -> Scene {
    let mut scene = Scene::new(&[]);
    scene.shell.eval(scene.honest, LISTEN);
    scene.send(vec![RendererToBrowser::JoinChannel("fuzz".into())]);
    scene
}

/// Gives how many were read and how many refused.
#[track_caller]
fn deliver(scene: &mut Scene, payloads: Vec<Vec<u8>>) -> [u64; 2] {
    let count = payloads.len();
    scene.send(payloads.into_iter().map(|bytes| RendererToBrowser::Broadcast("fuzz".into(), Bytes(bytes))).collect());
    scene.shell.wait(scene.honest, &format!("read + refused === {count}"));
    serde_json::from_value(scene.shell.eval(scene.honest, "[[read, refused], (read = refused = 0)][0]")).unwrap()
}

fn seeded() {
    let (mut scene, mut random) = (start(), Rng::with_seed(seed()));
    for _ in 0..setting("TABSCOPE_CLONES", 5000).div_ceil(BATCH) {
        let [read, refused] = deliver(&mut scene, (0..BATCH).map(|_| payload(&mut random)).collect());
        assert!(read > 0 && refused > 0, "{read} were read and {refused} refused");
    }
    scene.assert_no_one_else_is_harmed();
}

fn by_hand() {
    let mut scene = start();
    let described =
        |tag: &str, head: Vec<Token>| [vec![Token::Described, text(tag)], head, vec![Token::End; 2]].concat();
    let unreadable = [
        vec![],
        vec![Token::End],
        vec![Token::Seen(0)],
        vec![Token::SharedBuffer(0)],
        vec![Token::Object, Token::Object, Token::End, Token::Null, Token::End],
        vec![Token::Described; 100_000],
        (0..100_000).flat_map(|_| [Token::Object, Token::Int(0)]).collect(),
        described("Date", vec![Token::Seen(0)]),
        described("Uint8Array", vec![Token::Buffer(Bytes(vec![0; 4])), Token::Int(2), Token::Int(8)]),
        described("renderer/main", vec![]),
        // A length in the place of a buffer would make the reader allocate what the sender never sent.
        described("Float64Array", vec![Token::Int(100_000_000)]),
    ];
    for (number, tokens) in unreadable.iter().enumerate() {
        assert_eq!(deliver(&mut scene, vec![codec::encode(tokens)]), [0, 1], "payload {number}");
    }

    let pollution =
        vec![Token::Object, text("__proto__"), Token::Object, text("polluted"), Token::Int(1), Token::End, Token::End];
    scene.shell.eval(scene.honest, "channel.addEventListener('message', ({ data }) => (last = data))");
    assert_eq!(deliver(&mut scene, vec![codec::encode(&pollution)]), [1, 0]);
    assert_eq!(scene.shell.eval(scene.honest, "'polluted' in last || 'polluted' in {}"), false);
    scene.assert_no_one_else_is_harmed();
}
