//! The state behind one `zlib` stream, which works on the pool or, for the `Sync` functions, on `js`.

mod brotli;
mod deflate;
mod zstd;

use crate::failure::or_failure;
use crate::operations::operation;
use crate::pool;
use parking_lot::Mutex;
use rquickjs::IntoJs;
use std::sync::Arc;
use tabscope_runtime::engine::{Binary, Ctx, Js, List, Natives, Object, Text, Value, function, undefined};
use tabscope_runtime::object;
use tabscope_scheduler::enabled::thread_pool::Access;

/// The C library's code and message.
type Fault = (i32, &'static str);

/// What one call of an engine has done.
#[derive(Default)]
struct Progress {
    read: usize,
    written: usize,
    has_ended: bool,
    fault: Option<Fault>,
}

/// One algorithm, in one direction.
trait Engine: Send {
    /// Goes on until the input is used up, the output is full or the stream ends. `flush` is the C library's number.
    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress;
    /// Only deflate can change its level on the way.
    fn set_level(&mut self, _level: i32) {}
}

/// `CodecSettings` of `native.d.ts`.
struct Settings {
    compresses: bool,
    dictionary: Vec<u8>,
    /// For Brotli and Zstd, by their C libraries' numbers.
    parameters: Vec<(u32, i32)>,
    others: Object,
}

struct Codec {
    engine: Box<dyn Engine>,
    input: Vec<u8>,
    used: usize,
}

struct Piece {
    output: Vec<u8>,
    unread: usize,
    has_more: bool,
    has_ended: bool,
    fault: Option<Fault>,
}

impl IntoJs<'static> for Piece {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let (errno, message) = self.fault.unzip();
        object! {
            "output": Binary(self.output), "unread": self.unread, "hasMore": self.has_more,
            "hasEnded": self.has_ended, "errno": errno, "message": message,
        }
    }
}

impl Codec {
    fn next_piece(&mut self, flush: i32, room: usize) -> Piece {
        let mut output = vec![0; room];
        let Progress { read, written, has_ended, fault } =
            self.engine.convert(&self.input[self.used..], &mut output, flush);
        self.used += read;
        output.truncate(written);
        let (unread, has_more) = (self.input.len() - self.used, written == room && !has_ended);
        Piece { output, unread, has_more, has_ended, fault }
    }
}

/// None if the algorithm refuses the settings.
fn create_engine(given: Object) -> Js<Option<Box<dyn Engine>>> {
    let Text(algorithm) = given.get("algorithm")?;
    let dictionary: Option<Binary> = given.get("dictionary")?;
    let parameters: Option<Vec<List<(u32, i32)>>> = given.get("parameters")?;
    let settings = Settings {
        compresses: given.get("compresses")?,
        dictionary: dictionary.map(|bytes| bytes.0).unwrap_or_default(),
        parameters: parameters.into_iter().flatten().map(|pair| pair.0).collect(),
        others: given,
    };
    match algorithm.as_str() {
        "brotli" => Ok(brotli::create(settings)),
        "zstd" => Ok(zstd::create(&settings, settings.others.get("pledgedSize")?)),
        _ => deflate::create(settings),
    }
}

/// Gives the codec as a function, so that it is freed with its stream.
fn create_codec(label: Text, settings: Object, room: usize) -> Js<Value> {
    let Some(engine) = create_engine(settings)? else { return Ok(undefined()) };
    let codec = Arc::new(Mutex::new(Codec { engine, input: Vec::new(), used: 0 }));
    function("codec", move |input: Option<Binary>, flush: i32, callback: Option<Value>, level: Option<i32>| {
        let codec = codec.clone();
        let work = operation(move || {
            let mut codec = codec.lock();
            if let Some(level) = level {
                codec.engine.set_level(level);
            }
            if let Some(Binary(input)) = input {
                (codec.input, codec.used) = (input, 0);
            }
            Ok(codec.next_piece(flush, room))
        });
        let Some(callback) = callback else { return or_failure(work()) };
        pool::submit(&label.0, Access::None, work, callback);
        Ok(undefined())
    })
}

pub fn install(natives: &Natives) {
    natives.add("createCodec", create_codec);
    natives.add("crc32", |Binary(bytes), before: f64| f64::from(zlib_rs::crc32::crc32(before as u32, &bytes)));
}
