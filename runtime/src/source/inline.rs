//! Finds inline scripts and event handlers in the text of their document. The parser keeps only a
//! script's line, and nothing of an attribute's place.

/// Where a source starts in its document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Start {
    /// From 1.
    pub line: u32,
    /// How many UTF-16 units stand before it on that line.
    pub indent: u32,
}

impl Start {
    fn at(document: &str, offset: usize) -> Start {
        let before = &document[..offset];
        let on_its_line = before.rsplit('\n').next().unwrap_or_default();
        Start { line: before.matches('\n').count() as u32 + 1, indent: on_its_line.encode_utf16().count() as u32 }
    }
}

/// Each inline source is compiled under a name of its own: its document's URL, then `#inline-…`.
pub(super) fn document_of(name: &str) -> Option<&str> {
    name.rsplit_once("#inline-").map(|(document, _)| document)
}

/// Whether `text` starts with `source`, and then ends or goes on as `ends_it` allows. The parser
/// has dropped the document's carriage returns.
fn starts_with_source(text: &str, source: &str, ends_it: impl Fn(char) -> bool) -> bool {
    let mut text = text.chars().filter(|it| *it != '\r');
    source.chars().filter(|it| *it != '\r').all(|it| text.next() == Some(it)) && text.next().is_none_or(ends_it)
}

/// A script follows a tag on that line, or is the whole document. None for one that a script made.
pub(super) fn find_script(document: &str, line: u32, source: &str) -> Option<Start> {
    let start: usize = document.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let after_tags = document[start..].lines().next()?.match_indices('>').map(|(at, _)| start + at + 1);
    let is_there = |offset: &usize| starts_with_source(&document[*offset..], source, |next| next == '<');
    std::iter::once(0).chain(after_tags).find(is_there).map(|offset| Start::at(document, offset))
}

/// The value of an attribute, for the `index`th of the `count` elements that have it with this value.
pub(super) fn find_attribute(document: &str, name: &str, value: &str, index: usize, count: usize) -> Option<Start> {
    let value_after = |(at, _): (usize, &str)| {
        let rest = document[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let quote = rest.chars().next().filter(|it| matches!(it, '"' | '\''));
        let rest = &rest[quote.map_or(0, char::len_utf8)..];
        let ends_it = |next: char| quote.map_or(next == '>' || next.is_whitespace(), |quote| next == quote);
        starts_with_source(rest, value, ends_it).then_some(document.len() - rest.len())
    };
    let offsets: Vec<usize> = document.to_ascii_lowercase().match_indices(name).filter_map(value_after).collect();
    let offset = match offsets.len() {
        // One piece of markup can make many elements.
        1 => offsets.first(),
        found if found == count => offsets.get(index),
        _ => None,
    };
    offset.map(|offset| Start::at(document, *offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_script_of_a_line() {
        let document = "<p>\r\n<b>中</b><script>a()</script><script>b(\r\n)</script>";
        assert_eq!(find_script(document, 2, "a()"), Some(Start { line: 2, indent: 16 }));
        assert_eq!(find_script(document, 2, "b(\n)"), Some(Start { line: 2, indent: 36 }));
        assert_eq!(find_script(document, 1, "a()"), None);
    }

    #[test]
    fn tells_equal_attributes_apart_only_if_all_are_there() {
        let document = "<a onClick='f()'>\n<a onclick = f()>\n<a onclick=\"f();g()\">";
        assert_eq!(find_attribute(document, "onclick", "f()", 1, 2), Some(Start { line: 2, indent: 13 }));
        assert_eq!(find_attribute(document, "onclick", "f()", 1, 3), None);
        assert_eq!(find_attribute(document, "onclick", "f();g()", 4, 5), Some(Start { line: 3, indent: 12 }));
    }
}
