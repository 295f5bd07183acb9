//! Brotli, by the crate of that name.

use super::{Engine, Progress, Settings};
use brotli::enc::StandardAlloc;
use brotli::enc::encode::{BrotliEncoderOperation, BrotliEncoderParameter, BrotliEncoderStateStruct};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState};

type Encoder = BrotliEncoderStateStruct<StandardAlloc>;
type Decoder = BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>;

/// In the order of their numbers.
const ENCODER_PARAMETERS: [BrotliEncoderParameter; 7] = [
    BrotliEncoderParameter::BROTLI_PARAM_MODE,
    BrotliEncoderParameter::BROTLI_PARAM_QUALITY,
    BrotliEncoderParameter::BROTLI_PARAM_LGWIN,
    BrotliEncoderParameter::BROTLI_PARAM_LGBLOCK,
    BrotliEncoderParameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
    BrotliEncoderParameter::BROTLI_PARAM_SIZE_HINT,
    BrotliEncoderParameter::BROTLI_PARAM_LARGE_WINDOW,
];
const DECODER_PARAM_LARGE_WINDOW: u32 = 1;

pub(super) fn create(settings: Settings) -> Option<Box<dyn Engine>> {
    let (Settings { compresses, dictionary, parameters, .. }, heap) = (settings, StandardAlloc::default());
    if !compresses {
        let mut decoder = Decoder::new_strict(heap, heap, heap);
        decoder.large_window = parameters.iter().any(|(key, value)| *key == DECODER_PARAM_LARGE_WINDOW && *value != 0);
        if !dictionary.is_empty() && !decoder.attach_dictionary(dictionary.into()) {
            return None;
        }
        return Some(Box::new(decoder));
    }
    let mut encoder = Encoder::new(heap);
    for (key, value) in parameters {
        // The crate lacks the last two, which only tune how distances are coded.
        if ENCODER_PARAMETERS.get(key as usize).is_some_and(|name| !encoder.set_parameter(*name, value as u32)) {
            return None;
        }
    }
    if !dictionary.is_empty() {
        encoder.set_custom_dictionary(dictionary.len(), &dictionary);
    }
    Some(Box::new(encoder))
}

impl Engine for Encoder {
    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Progress {
        let operation = match flush {
            0 => BrotliEncoderOperation::BROTLI_OPERATION_PROCESS,
            2 => BrotliEncoderOperation::BROTLI_OPERATION_FINISH,
            _ => BrotliEncoderOperation::BROTLI_OPERATION_FLUSH,
        };
        let (mut unread, mut room, mut read, mut written) = (input.len(), output.len(), 0, 0);
        let is_fine = self.compress_stream(
            operation,
            &mut unread,
            input,
            &mut read,
            &mut room,
            output,
            &mut written,
            &mut None,
            &mut |_, _, _, _| (),
        );
        Progress {
            read,
            written,
            has_ended: self.is_finished(),
            fault: (!is_fine).then_some((-1, "Compression failed")),
        }
    }
}

impl Engine for Decoder {
    fn convert(&mut self, input: &[u8], output: &mut [u8], _: i32) -> Progress {
        let (mut unread, mut room, mut read, mut written) = (input.len(), output.len(), 0, 0);
        let result =
            BrotliDecompressStream(&mut unread, &mut read, input, &mut room, &mut written, output, &mut 0, self);
        let fault =
            matches!(result, BrotliResult::ResultFailure).then_some((self.error_code as i32, "Decompression failed"));
        Progress { read, written, has_ended: matches!(result, BrotliResult::ResultSuccess), fault }
    }
}
