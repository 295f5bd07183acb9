//! <https://url.spec.whatwg.org/>

use crate::engine::{Js, List, Natives, Text, Value, type_error};
use crate::object;
use url::{Url, form_urlencoded, quirks};

fn parse(Text(input): Text, base: Option<Text>) -> Option<Url> {
    match base {
        Some(Text(base)) => Url::parse(&base).ok()?.join(&input).ok(),
        None => Url::parse(&input).ok(),
    }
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
    natives.add("resolveUrl", |input, base| parse(input, base).map(String::from));
    natives.add("setUrlPart", set_part);
    natives.add("parseUrlEncoded", |Text(text)| {
        form_urlencoded::parse(text.as_bytes()).into_owned().map(List).collect::<Vec<_>>()
    });
    natives.add("serializeUrlEncoded", |pairs: Vec<List<(Text, Text)>>| {
        let pairs = pairs.into_iter().map(|List((name, value))| (name.0, value.0));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
    });
}
