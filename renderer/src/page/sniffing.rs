//! <https://html.spec.whatwg.org/multipage/parsing.html#encoding-sniffing-algorithm>

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use data_url::mime::Mime;
use encoding_rs::{Encoding, WINDOWS_1252};
use html5ever::tokenizer::{BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind};
use std::cell::Cell;
use tabscope_protocol::messages::DocumentInit;

/// Past the head, a `<meta>` counts only this near the start, as in Chromium.
const PRESCAN_BYTES: usize = 1024;

/// A BOM wins over this when the text is decoded.
pub(super) fn encoding_of(init: &DocumentInit, mime: Option<&Mime>) -> &'static Encoding {
    let is_html = init.run_script.is_none() && mime.is_none_or(|mime| mime.subtype.contains("html"));
    let declared = mime.and_then(|mime| Encoding::for_label(mime.get_parameter("charset")?.as_bytes()));
    declared.or_else(|| is_html.then(|| declared_by_meta(&init.body.0))?).unwrap_or_else(|| {
        // As in Chromium, a page from a server must say that it is UTF-8.
        let utf8 =
            if is_html && init.url.scheme().starts_with("http") { Utf8Detection::Deny } else { Utf8Detection::Allow };
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&init.body.0, true);
        detector.guess(None, utf8)
    })
}

#[derive(Default)]
struct Prescan {
    found: Cell<Option<&'static Encoding>>,
    has_left_the_head: Cell<bool>,
}

impl TokenSink for Prescan {
    type Handle = ();

    fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
        let Token::TagToken(tag) = token else { return TokenSinkResult::Continue };
        let attribute = |name: &str| tag.attrs.iter().find(|it| &*it.name.local == name).map(|it| &*it.value);
        match (&*tag.name, tag.kind) {
            ("meta", _) => {
                let content = attribute("http-equiv")
                    .filter(|it| it.eq_ignore_ascii_case("content-type"))
                    .and(attribute("content"));
                let in_content =
                    content.and_then(|it| Some(it.to_ascii_lowercase().split_once("charset")?.1.to_string()));
                let in_content = in_content
                    .as_deref()
                    .and_then(|rest| rest.split(['=', '"', '\'', ';', ' ']).find(|it| !it.is_empty()));
                let encoding =
                    attribute("charset").or(in_content).and_then(|label| Encoding::for_label(label.as_bytes()));
                self.found.set(self.found.get().or(encoding.map(Encoding::output_encoding)));
            }
            ("script" | "style" | "title", TagKind::StartTag) => return TokenSinkResult::RawData(RawKind::Rawtext),
            ("html" | "head", TagKind::StartTag) | ("script" | "style" | "title" | "link" | "base" | "noscript", _) => {
            }
            _ => self.has_left_the_head.set(true),
        }
        TokenSinkResult::Continue
    }
}

fn declared_by_meta(body: &[u8]) -> Option<&'static Encoding> {
    let (tokenizer, input) = (Tokenizer::new(Prescan::default(), Default::default()), BufferQueue::default());
    for chunk in body.chunks(PRESCAN_BYTES) {
        input.push_back((*WINDOWS_1252.decode_without_bom_handling(chunk).0).into());
        _ = tokenizer.feed(&input);
        if tokenizer.sink.found.get().is_some() || tokenizer.sink.has_left_the_head.get() {
            break;
        }
    }
    tokenizer.sink.found.get()
}
