//! Pages for someone who has none at hand.

use crate::Result;
use tabscope_protocol::net::Head;
use tabscope_words::say;
use url::Url;

const PAGES: [(&str, &str); 4] = [
    ("blank", "<!doctype html>"),
    ("ticker", include_str!("about/ticker.html")),
    ("fetch", include_str!("about/fetch.html")),
    ("worker", include_str!("about/worker.html")),
];

pub fn page(url: &Url) -> Result<(Head, Vec<u8>)> {
    let known = PAGES.iter().find(|(name, _)| *name == url.path());
    let (_, html) = known.ok_or_else(|| say!("network.no-such-page"))?;
    Ok((Head::local(url.clone(), "text/html; charset=utf-8".into()), html.as_bytes().into()))
}
