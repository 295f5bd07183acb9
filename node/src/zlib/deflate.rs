//! Deflate, bare or with a zlib or gzip header, by zlib-rs.

use super::{Engine, Fault, Progress, Settings};
use tabscope_runtime::engine::Js;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy};

const GZIP_FIRST_BYTE: u8 = 0x1f;
const Z_NEED_DICT: i32 = 2;
const Z_DATA_ERROR: i32 = -3;

struct Inflater {
    state: Inflate,
    /// As in the C library: negative for raw data, 16 more for gzip, 32 more for either header.
    window_bits: i32,
    dictionary: Vec<u8>,
    /// Known from the first byte on.
    is_gzip: Option<bool>,
}

pub(super) fn create(settings: Settings) -> Js<Option<Box<dyn Engine>>> {
    let Settings { compresses, dictionary, others, .. } = settings;
    let window_bits: i32 = others.get("windowBits")?;
    if !compresses {
        if !matches!(window_bits, -15 | 15 | 31 | 47) {
            return Ok(None);
        }
        let mut state = new_inflate(window_bits);
        // Raw data has no header that could ask for it.
        if window_bits < 0 && !dictionary.is_empty() && state.set_dictionary(&dictionary).is_err() {
            return Ok(None);
        }
        return Ok(Some(Box::new(Inflater { state, window_bits, dictionary, is_gzip: None })));
    }
    let (level, mem_level, strategy): (i32, i32, i32) =
        (others.get("level")?, others.get("memLevel")?, others.get("strategy")?);
    if !matches!((window_bits, level, mem_level), (-15..=-9 | 9..=15 | 25..=31, -1..=9, 1..=9)) {
        return Ok(None);
    }
    let strategy = Strategy::try_from(strategy).unwrap_or_default();
    let config = DeflateConfig { level, window_bits, mem_level, strategy, ..DeflateConfig::default() };
    let mut state = Deflate::new_with_config(config);
    // gzip has no dictionaries.
    if window_bits <= 15 && !dictionary.is_empty() && state.set_dictionary(&dictionary).is_err() {
        return Ok(None);
    }
    Ok(Some(Box::new(state)))
}

fn new_inflate(window_bits: i32) -> Inflate {
    Inflate::new(window_bits > 0, window_bits.unsigned_abs() as u8)
}

impl Engine for Deflate {
    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let (read_before, written_before) = (self.total_in(), self.total_out());
        let status = self.compress(input, output, DeflateFlush::try_from(flush).unwrap_or_default());
        Progress {
            read: (self.total_in() - read_before) as usize,
            written: (self.total_out() - written_before) as usize,
            has_ended: status == Ok(Status::StreamEnd),
            fault: status.err().map(|error| (error as i32, "zlib error")),
        }
    }

    fn set_level(&mut self, level: i32) {
        Deflate::set_level(self, level).ok();
    }
}

impl Inflater {
    fn supply_dictionary(&mut self) -> Option<Fault> {
        if self.dictionary.is_empty() {
            return Some((Z_NEED_DICT, "Missing dictionary"));
        }
        self.state.set_dictionary(&self.dictionary).err().map(|_| (Z_NEED_DICT, "Bad dictionary"))
    }
}

impl Engine for Inflater {
    fn convert(&mut self, input: &[u8], output: &mut [u8], _: i32) -> Progress {
        self.is_gzip = self.is_gzip.or(input.first().map(|byte| self.window_bits > 15 && *byte == GZIP_FIRST_BYTE));
        let mut progress = Progress::default();
        while progress.fault.is_none() {
            let (read_before, written_before) = (self.state.total_in(), self.state.total_out());
            let status =
                self.state.decompress(&input[progress.read..], &mut output[progress.written..], InflateFlush::NoFlush);
            progress.read += (self.state.total_in() - read_before) as usize;
            progress.written += (self.state.total_out() - written_before) as usize;
            // One gzip file may follow another. Zeros are padding.
            let is_followed = self.is_gzip == Some(true) && input.get(progress.read).is_some_and(|byte| *byte != 0);
            match status {
                Ok(Status::StreamEnd) if is_followed => self.state = new_inflate(self.window_bits),
                Ok(status) => return Progress { has_ended: status == Status::StreamEnd, ..progress },
                Err(InflateError::NeedDict { .. }) => progress.fault = self.supply_dictionary(),
                Err(_) => progress.fault = Some((Z_DATA_ERROR, self.state.error_message().unwrap_or("zlib error"))),
            }
        }
        progress
    }
}
