//! Zstandard, by its C library.

use super::{Engine, Fault, Progress, Settings};
use zstd_safe::zstd_sys::ZSTD_EndDirective;
use zstd_safe::{CCtx, CParameter, DCtx, DParameter, InBuffer, OutBuffer, SafeResult, Strategy};

const FRAME_START: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const D_WINDOW_LOG_MAX: u32 = 100;
/// In the order of their numbers, from 1.
const STRATEGIES: [Strategy; 9] = [
    Strategy::ZSTD_fast,
    Strategy::ZSTD_dfast,
    Strategy::ZSTD_greedy,
    Strategy::ZSTD_lazy,
    Strategy::ZSTD_lazy2,
    Strategy::ZSTD_btlazy2,
    Strategy::ZSTD_btopt,
    Strategy::ZSTD_btultra,
    Strategy::ZSTD_btultra2,
];

/// The library would begin another frame after the end of one.
struct Frame<Context> {
    context: Context,
    has_ended: bool,
}

fn compression_parameter(key: u32, value: i32) -> Option<CParameter> {
    let (number, is_on) = (value as u32, value != 0);
    Some(match key {
        100 => CParameter::CompressionLevel(value),
        101 => CParameter::WindowLog(number),
        102 => CParameter::HashLog(number),
        103 => CParameter::ChainLog(number),
        104 => CParameter::SearchLog(number),
        105 => CParameter::MinMatch(number),
        106 => CParameter::TargetLength(number),
        107 => CParameter::Strategy(*STRATEGIES.get(number.checked_sub(1)? as usize)?),
        160 => CParameter::EnableLongDistanceMatching(is_on),
        161 => CParameter::LdmHashLog(number),
        162 => CParameter::LdmMinMatch(number),
        163 => CParameter::LdmBucketSizeLog(number),
        164 => CParameter::LdmHashRateLog(number),
        200 => CParameter::ContentSizeFlag(is_on),
        201 => CParameter::ChecksumFlag(is_on),
        202 => CParameter::DictIdFlag(is_on),
        400 => CParameter::NbWorkers(number),
        401 => CParameter::JobSize(number),
        402 => CParameter::OverlapSizeLog(number),
        _ => return None,
    })
}

pub(super) fn create(settings: &Settings, pledged_size: Option<f64>) -> Option<Box<dyn Engine>> {
    if !settings.compresses {
        let mut context = DCtx::create();
        for &(key, value) in &settings.parameters {
            let parameter = (key == D_WINDOW_LOG_MAX).then_some(DParameter::WindowLogMax(value as u32))?;
            context.set_parameter(parameter).ok()?;
        }
        context.load_dictionary(&settings.dictionary).ok()?;
        return Some(Box::new(Frame { context, has_ended: false }));
    }
    let mut context = CCtx::create();
    for &(key, value) in &settings.parameters {
        context.set_parameter(compression_parameter(key, value)?).ok()?;
    }
    context.load_dictionary(&settings.dictionary).ok()?;
    context.set_pledged_src_size(pledged_size.map(|size| size as u64)).ok()?;
    Some(Box::new(Frame { context, has_ended: false }))
}

/// The library returns an error's number negated.
fn fault_of(result: SafeResult) -> Option<Fault> {
    result.err().map(|code| (code.wrapping_neg() as i32, zstd_safe::get_error_name(code)))
}

impl Engine for Frame<CCtx<'static>> {
    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        if self.has_ended && input.is_empty() {
            return Progress { has_ended: true, ..Progress::default() };
        }
        let directive = match flush {
            0 => ZSTD_EndDirective::ZSTD_e_continue,
            2 => ZSTD_EndDirective::ZSTD_e_end,
            _ => ZSTD_EndDirective::ZSTD_e_flush,
        };
        let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
        let result = self.context.compress_stream2(&mut output, &mut input, directive);
        self.has_ended = directive == ZSTD_EndDirective::ZSTD_e_end && result == Ok(0);
        Progress { read: input.pos(), written: output.pos(), has_ended: self.has_ended, fault: fault_of(result) }
    }
}

impl Engine for Frame<DCtx<'static>> {
    fn convert(&mut self, bytes: &[u8], output: &mut [u8], _: i32) -> Progress {
        let (mut input, mut output, mut fault) = (InBuffer::around(bytes), OutBuffer::around(output), None);
        while !self.has_ended || bytes[input.pos()..].starts_with(&FRAME_START) {
            let result = self.context.decompress_stream(&mut output, &mut input);
            (self.has_ended, fault) = (result == Ok(0), fault_of(result));
            if !self.has_ended {
                break;
            }
        }
        Progress { read: input.pos(), written: output.pos(), has_ended: self.has_ended, fault }
    }
}
