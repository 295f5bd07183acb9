//! <https://url.spec.whatwg.org/>

use crate::engine::{Js, List, Natives, Text, Value, type_error};
use crate::object;
use encoding_rs::Encoding;
use std::borrow::Cow;
use url::{Url, form_urlencoded, quirks};

fn parse(Text(input): Text, base: Option<Text>) -> Option<Url> {
    match base {
        Some(Text(base)) => Url::parse(&base).ok()?.join(&input).ok(),
        None => Url::parse(&input).ok(),
    }
}

/// `encode` in the encoding with that label, if there is one.
fn encoder(label: Option<Text>, encode: fn(&'static Encoding, &str) -> Vec<u8>) -> Option<impl Fn(&str) -> Cow<[u8]>> {
    fn typed<F: Fn(&str) -> Cow<[u8]>>(encode: F) -> F {
        encode
    }
    let encoding = Encoding::for_label(label?.0.as_bytes())?;
    Some(typed(move |text| encode(encoding, text).into()))
}

/// A character that the encoding lacks becomes `&#N;`, which in a query must not read as a separator.
fn encode_query(encoding: &'static Encoding, query: &str) -> Vec<u8> {
    let encode = |character: &str| match encoding.encode(character) {
        (reference, _, true) => form_urlencoded::byte_serialize(&reference).collect::<String>().into(),
        (bytes, ..) => bytes.into_owned(),
    };
    match encoding.encode(query) {
        (bytes, _, false) => bytes.into_owned(),
        _ => query.split_inclusive(|_| true).flat_map(encode).collect(),
    }
}

/// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#encoding-parsing-a-url>
fn resolve(Text(input): Text, base: Option<Text>, encoding: Option<Text>) -> Option<String> {
    let (base, encoder) = (base.map(|base| Url::parse(&base.0)).transpose().ok()?, encoder(encoding, encode_query));
    let options = Url::options().base_url(base.as_ref()).encoding_override(encoder.as_ref().map(|it| it as _));
    options.parse(&input).ok().map(String::from)
}

fn parts(url: &Url) -> Js<Value> {
    object! {
        "href": quirks::href(url),
        "origin": if url.scheme() == "file" { "file://".into() } else { quirks::origin(url) },
        "protocol": quirks::protocol(url),
        "username": quirks::username(url),
        "password": quirks::password(url),
        "host": quirks::host(url),
        "hostname": quirks::hostname(url),
        "port": quirks::port(url),
        "pathname": quirks::pathname(url),
        "search": quirks::search(url),
        "hash": quirks::hash(url),
    }
}

fn set_part(href: Text, Text(part): Text, Text(value): Text) -> Js<Value> {
    let url = &mut parse(href, None).ok_or_else(|| type_error("Invalid URL"))?;
    // A value that does not fit leaves the URL as it was.
    match part.as_str() {
        "protocol" => quirks::set_protocol(url, &value).unwrap_or(()),
        "username" => quirks::set_username(url, &value).unwrap_or(()),
        "password" => quirks::set_password(url, &value).unwrap_or(()),
        "host" => quirks::set_host(url, &value).unwrap_or(()),
        "hostname" => quirks::set_hostname(url, &value).unwrap_or(()),
        "port" => quirks::set_port(url, &value).unwrap_or(()),
        "pathname" => quirks::set_pathname(url, &value),
        "search" => quirks::set_search(url, &value),
        "hash" => quirks::set_hash(url, &value),
        _ => return Err(type_error(&format!("a URL's {part} cannot be set"))),
    }
    parts(url)
}

pub(crate) fn install(natives: &Natives) {
    natives.add("parseUrl", |input, base| parse(input, base).map(|url| parts(&url)));
    natives.add("resolveUrl", resolve);
    natives.add("setUrlPart", set_part);
    natives.add("parseUrlEncoded", |Text(text)| {
        form_urlencoded::parse(text.as_bytes()).into_owned().map(List).collect::<Vec<_>>()
    });
    natives.add("serializeUrlEncoded", |pairs: Vec<List<(Text, Text)>>, encoding| {
        let encoder = encoder(encoding, |encoding, text| encoding.encode(text).0.into_owned());
        let pairs = pairs.into_iter().map(|List((name, value))| (name.0, value.0));
        form_urlencoded::Serializer::new(String::new())
            .encoding_override(encoder.as_ref().map(|it| it as _))
            .extend_pairs(pairs)
            .finish()
    });
}
