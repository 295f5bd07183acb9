//! The state behind one `zlib` stream, which works on the pool or, for the `Sync` functions, on `js`.

use crate::failure::or_failure;
use crate::operations::operation;
use crate::pool;
use parking_lot::Mutex;
use rquickjs::IntoJs;
use std::sync::Arc;
use tabscope_runtime::engine::{Binary, Ctx, Js, Natives, Text, Value, function, range_error, undefined};
use tabscope_runtime::object;
use tabscope_scheduler::enabled::thread_pool::Access;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

const Z_FINISH: i32 = 4;
const GZIP_FIRST_BYTE: u8 = 0x1f;

enum Engine {
    Deflate(Deflate),
    Inflate(Inflate),
}

struct Codec {
    engine: Engine,
    /// As in the C library: negative for raw data, 16 more for gzip, 32 more for either header.
    window_bits: i32,
    input: Vec<u8>,
    used: usize,
}

/// The C library's code and message.
type Fault = (i32, &'static str);

struct Piece {
    output: Vec<u8>,
    has_more: bool,
    has_leftovers: bool,
    fault: Option<Fault>,
}

impl IntoJs<'static> for Piece {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let (errno, message) = self.fault.unzip();
        object! {
            "output": Binary(self.output), "hasMore": self.has_more, "hasLeftovers": self.has_leftovers,
            "errno": errno, "message": message,
        }
    }
}

fn inflater(window_bits: i32) -> Engine {
    Engine::Inflate(Inflate::new(window_bits > 0, window_bits.unsigned_abs() as u8))
}

impl Engine {
    fn totals(&self) -> [usize; 2] {
        match self {
            Engine::Deflate(engine) => [engine.total_in(), engine.total_out()],
            Engine::Inflate(engine) => [engine.total_in(), engine.total_out()],
        }
        .map(|total| total as usize)
    }

    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Status, Fault> {
        match self {
            Engine::Deflate(engine) => engine
                .compress(input, output, DeflateFlush::try_from(flush).unwrap_or_default())
                .map_err(|error| (error as i32, "zlib error")),
            Engine::Inflate(engine) => {
                engine.decompress(input, output, InflateFlush::NoFlush).map_err(|error| match error {
                    InflateError::NeedDict { .. } => (2, "Missing dictionary"),
                    _ => (-3, engine.error_message().unwrap_or("zlib error")),
                })
            }
        }
    }
}

impl Codec {
    fn next_piece(&mut self, flush: i32, room: usize) -> Piece {
        let (mut output, mut filled) = (vec![0; room], 0);
        let status = loop {
            let [read, written] = self.engine.totals();
            let status = self.engine.convert(&self.input[self.used..], &mut output[filled..], flush);
            let after = self.engine.totals();
            (self.used, filled) = (self.used + after[0] - read, filled + after[1] - written);
            // One gzip file may follow another.
            let is_followed = self.window_bits > 15 && self.input.get(self.used) == Some(&GZIP_FIRST_BYTE);
            if status != Ok(Status::StreamEnd) || !is_followed || matches!(self.engine, Engine::Deflate(_)) {
                break status;
            }
            self.engine = inflater(self.window_bits);
        };
        output.truncate(filled);
        let has_ended = status == Ok(Status::StreamEnd);
        let has_more = filled == room && !has_ended;
        let is_cut_short = flush == Z_FINISH && !has_ended && !has_more;
        let fault = status.err().or(is_cut_short.then_some((-5, "unexpected end of file")));
        Piece { output, has_more, has_leftovers: self.used < self.input.len(), fault }
    }
}

/// Gives the codec as a function, so that it is freed with its stream.
fn create_codec(label: Text, level: Option<i32>, window_bits: i32, room: usize) -> Js<Value> {
    let is_known = matches!(window_bits, -15..=-9 | 9..=15 | 25..=31) || (level.is_none() && window_bits == 47);
    if !is_known || !(-1..=9).contains(&level.unwrap_or_default()) {
        return Err(range_error("zlib has no such level or window size"));
    }
    let deflater = |level| Deflate::new_with_config(DeflateConfig { level, window_bits, ..DeflateConfig::default() });
    let engine = level.map_or_else(|| inflater(window_bits), |level| Engine::Deflate(deflater(level)));
    let codec = Arc::new(Mutex::new(Codec { engine, window_bits, input: Vec::new(), used: 0 }));
    function("codec", move |input: Option<Binary>, flush: i32, callback: Option<Value>| {
        let codec = codec.clone();
        let work = operation(move || {
            let mut codec = codec.lock();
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
