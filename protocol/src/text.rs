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

/// With asterisks for the password of each `scheme://user:password@host`, so that columns stay where they are.
pub fn without_url_passwords(text: &str) -> Cow<'_, str> {
    let mut hidden = Cow::Borrowed(text);
    for start in text.match_indices("://").map(|(at, _)| at + 3) {
        let ends_authority = |c: char| c.is_whitespace() || "/?#\\\"`<>".contains(c);
        let authority = text[start..].split(ends_authority).next().unwrap_or_default();
        if let Some((user, password)) = authority.rsplit_once('@').and_then(|(before, _)| before.split_once(':')) {
            let first = start + user.len() + 1;
            hidden.to_mut().replace_range(first..first + password.len(), &"*".repeat(password.len()));
        }
    }
    hidden
}

/// Whether a URL or a site is in code that the user did not write.
pub fn is_library(url: &str) -> bool {
    url.contains("/node_modules/") || url.starts_with("node:")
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

/// The start of the fields of an enum's variant, for people to read.
pub fn fields_of(message: &impl Debug) -> String {
    struct Capped(String);
    impl Write for Capped {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            let room = 160usize.saturating_sub(self.0.len());
            // First, since a URL that is cut inside its password no longer looks like one.
            let text = without_url_passwords(text);
            self.0.push_str(&clip(&text, room));
            if text.len() > room { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mut text = Capped(String::with_capacity(64));
    let whole = write!(text, "{message:?}").is_ok();
    let Some((_, fields)) = text.0.split_once(['(', '{']) else { return String::new() };
    if whole { &fields[..fields.len() - 1] } else { fields }.trim().into()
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

    #[test]
    fn hides_passwords_and_nothing_else() {
        assert_eq!(without_url_passwords("GET http://me:p@ss@h:80/a:1:2"), "GET http://me:****@h:80/a:1:2");
        assert_eq!(without_url_passwords("http://h:80/@me ws://me@h"), "http://h:80/@me ws://me@h");
    }

    proptest::proptest! {
        #[test]
        fn no_control_character_survives(text in "(?s).*") {
            assert!(!one_line(&text).contains(char::is_control));
        }
    }
}
