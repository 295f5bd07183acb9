//! Passwords in URLs. Other secrets are `Private` in their messages, and never reach a record.

use parking_lot::RwLock;
use std::borrow::Cow;
use std::collections::BTreeSet;
use tabscope_protocol::text::without_url_passwords;

const MOST_FIELDS: usize = 100;

/// The names under which forms have put a password into a query. The URL then turns up in every process.
static PASSWORD_FIELDS: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

pub(crate) fn note_password_field(name: &str) {
    let mut fields = PASSWORD_FIELDS.write();
    if fields.len() < MOST_FIELDS {
        fields.insert(format!("{name}="));
    }
}

pub fn hide(text: &str) -> Cow<'_, str> {
    let mut text = without_url_passwords(text);
    for field in PASSWORD_FIELDS.read().iter() {
        let in_query = text.rmatch_indices(field).filter(|(at, _)| text[..*at].ends_with(['?', '&']));
        for start in in_query.map(|(at, _)| at + field.len()).collect::<Vec<_>>() {
            let length = text[start..].find(|c: char| c.is_whitespace() || "&#:\"\\".contains(c));
            let end = length.map_or(text.len(), |length| start + length);
            text.to_mut().replace_range(start..end, "***");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_password_leaves_a_query() {
        super::note_password_field("pin");
        assert_eq!(super::hide("/a?spin=1&pin=p%40ss:3:4 /b?pin=x"), "/a?spin=1&pin=***:3:4 /b?pin=***");
    }
}
