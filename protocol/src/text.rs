//! Text from a page stays text.

use std::borrow::Cow;
use std::fmt::{Debug, Write};

/// Writes out what could move a terminal's cursor or reorder its line. Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// As `printable`, on one line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// At most `bytes` of the text, with a mark where it was cut.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(bytes)]).into()
}

/// A URL or a site without its folders: `app.js:3:14`.
pub fn file_name(url: &str) -> String {
    if url.starts_with("data:") || url.starts_with("blob:") {
        let position = url.rsplitn(3, ':').take(2).take_while(|part| part.parse::<u32>().is_ok());
        let length: usize = position.map(|part| part.len() + 1).sum();
        return format!("{}…{}", &url[..5], &url[url.len() - length..]);
    }
    let path_end = url.find(['?', '#']).unwrap_or(url.len());
    let name = match url[..path_end].rfind('/') {
        Some(slash) if slash + 1 < path_end && !url[slash + 1..].starts_with(':') => &url[slash + 1..],
        Some(slash) => &url[slash..],
        None => url,
    };
    let escaped = name.replace('+', "%2B").replace('&', "%26").replace('=', "%3D");
    let decoded: String = url::form_urlencoded::parse(escaped.as_bytes()).map(|(text, _)| text).collect();
    clip(&decoded, 80).into_owned()
}

/// The name of an enum's variant and the start of its fields.
pub fn describe(message: &impl Debug) -> (String, String) {
    struct Capped(String);
    impl Write for Capped {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            let room = 160usize.saturating_sub(self.0.len());
            self.0.push_str(&clip(text, room));
            if text.len() > room { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mut text = Capped(String::with_capacity(64));
    let whole = write!(text, "{message:?}").is_ok();
    let Some((name, fields)) = text.0.split_once(['(', '{']) else {
        return (text.0, String::new());
    };
    let fields = if whole { &fields[..fields.len() - 1] } else { fields };
    (name.trim().into(), fields.trim().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_files() {
        assert_eq!(file_name("http://h/a/b.js?x=/1:3:4"), "b.js?x=/1:3:4");
        assert_eq!(file_name("file:///a/%E4%B8%AD%20a+b.js"), "中 a+b.js");
        assert_eq!(file_name("http://h/:1:2"), "/:1:2");
        assert_eq!(file_name("data:text/html,<b>:1:20"), "data:…:1:20");
    }

    proptest::proptest! {
        #[test]
        fn no_control_character_survives(text in "(?s).*") {
            assert!(!one_line(&text).contains(char::is_control));
        }
    }
}
