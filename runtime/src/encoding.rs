//! <https://encoding.spec.whatwg.org/>

use crate::engine::{Binary, Js, Natives, Text, Value, function, type_error};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use std::cell::RefCell;

fn streaming_decoder(Text(name): Text, fatal: bool, ignore_bom: bool) -> Js<Value> {
    let encoding = Encoding::for_label(name.as_bytes()).ok_or_else(|| type_error("unknown encoding"))?;
    let fresh = move || {
        if ignore_bom { encoding.new_decoder_without_bom_handling() } else { encoding.new_decoder_with_bom_removal() }
    };
    let decoder = RefCell::new(fresh());
    function("decode", move |Binary(bytes), last: bool| {
        let text = decode_chunk(&mut decoder.borrow_mut(), &bytes, last, fatal);
        if last {
            decoder.replace(fresh());
        }
        text
    })
}

fn decode_chunk(decoder: &mut Decoder, bytes: &[u8], last: bool, fatal: bool) -> Option<String> {
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
    if fatal {
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, last);
        return (result == DecoderResult::InputEmpty).then_some(text);
    }
    let _ = decoder.decode_to_string(bytes, &mut text, last);
    Some(text)
}

pub(crate) fn install(natives: &Natives) {
    natives.add("encodeUtf8", |Text(text)| Binary(text.into_bytes()));
    natives.add("encode", |Text(text), Text(label)| {
        Binary(Encoding::for_label(label.as_bytes()).unwrap_or(UTF_8).encode(&text).0.into())
    });
    natives.add("encodingName", |Text(label)| Encoding::for_label(label.as_bytes()).map(Encoding::name));
    natives.add("decode", |Binary(bytes), label: Option<Text>| {
        let encoding = label.and_then(|label| Encoding::for_label(label.0.as_bytes()));
        encoding.unwrap_or(UTF_8).decode(&bytes).0.into_owned()
    });
    natives.add("decodeUtf8", |Binary(bytes)| String::from_utf8_lossy(&bytes).into_owned());
    natives.add("createDecoder", streaming_decoder);
}
