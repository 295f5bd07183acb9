//! Collects what an ICU4X formatter writes, as the pairs of type and text of a `formatToParts`.

use serde_json::{Value, json};
use std::fmt;
use writeable::{Part, PartsWrite, Writeable};

#[derive(Default)]
struct Parts {
    pairs: Vec<(&'static str, String)>,
    is_inside: bool,
}

impl fmt::Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self.pairs.last_mut() {
            Some((kind, so_far)) if self.is_inside || *kind == "literal" => so_far.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pairs.push(("literal", text.into())),
        }
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        if self.is_inside || part.value == "literal" {
            return write(self);
        }
        self.pairs.push((part.value, String::new()));
        self.is_inside = true;
        let result = write(self);
        self.is_inside = false;
        result
    }
}

pub fn parts_of(formatted: &impl Writeable) -> Option<Value> {
    let mut parts = Parts::default();
    formatted.write_to_parts(&mut parts).ok()?;
    Some(parts.pairs.into_iter().map(|(kind, text)| json!({ "type": kind, "value": text })).collect())
}
