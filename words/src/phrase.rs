//! Something to say, before its language is known.

use crate::{Language, catalogue, say};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::error::Error;
use std::{fmt, io};

/// It is stored flat, so one from an untrusted process cannot overflow the reader's stack.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Phrase {
    key: Cow<'static, str>,
    values: Vec<(Cow<'static, str>, Both)>,
}

/// A text in each language.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Both {
    pub en: String,
    pub zh: String,
}

impl Both {
    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::Chinese => &self.zh,
        }
    }

    pub fn from_fn(mut text: impl FnMut(Language) -> String) -> Both {
        Both { en: text(Language::English), zh: text(Language::Chinese) }
    }
}

/// What can stand in the place of a mark.
pub trait Value {
    fn text(&self, language: Language) -> String;
}

macro_rules! alike_in_all_languages {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn text(&self, _: Language) -> String {
                self.to_string()
            }
        }
    )*};
}

alike_in_all_languages!(str, String, Cow<'_, str>, std::path::Display<'_>, u16, u32, u64, usize, i32, i64, f64);

impl<T: Value + ?Sized> Value for &T {
    fn text(&self, language: Language) -> String {
        (**self).text(language)
    }
}

/// Nothing, if there is no value.
impl<T: Value> Value for Option<T> {
    fn text(&self, language: Language) -> String {
        self.as_ref().map(|value| value.text(language)).unwrap_or_default()
    }
}

/// A list, with commas.
impl<T: Value> Value for Vec<T> {
    fn text(&self, language: Language) -> String {
        self.iter().map(|item| item.text(language)).collect::<Vec<_>>().join(&say!("common.comma").text(language))
    }
}

impl Value for Both {
    fn text(&self, language: Language) -> String {
        self.get(language).into()
    }
}

impl Value for Phrase {
    fn text(&self, language: Language) -> String {
        Phrase::text(self, language)
    }
}

/// An operating system's error, without its number.
impl Value for io::Error {
    fn text(&self, language: Language) -> String {
        use io::ErrorKind::*;
        let known = match self.kind() {
            NotFound => say!("common.not-found"),
            PermissionDenied => say!("common.permission-denied"),
            IsADirectory => say!("common.is-a-directory"),
            NotADirectory => say!("common.not-a-directory"),
            StorageFull => say!("common.storage-full"),
            ReadOnlyFilesystem => say!("common.read-only"),
            ConnectionRefused => say!("common.connection-refused"),
            ConnectionReset => say!("common.connection-reset"),
            AddrInUse => say!("common.address-in-use"),
            _ => return self.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
        };
        known.text(language)
    }
}

impl Phrase {
    pub fn new(key: impl Into<Cow<'static, str>>) -> Phrase {
        Phrase { key: key.into(), values: Vec::new() }
    }

    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: &(impl Value + ?Sized)) -> Phrase {
        self.values.push((name.into(), Both::from_fn(|language| value.text(language))));
        self
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// In English.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, value)| value.en.as_str())
    }

    /// Text that has no translation: a page's own, or a library's.
    pub fn verbatim(text: impl fmt::Display) -> Phrase {
        say!("common.verbatim", text = text.to_string())
    }

    /// The words of any error.
    pub fn of(error: &(dyn Error + 'static)) -> Phrase {
        match (error.downcast_ref::<Phrase>(), error.downcast_ref::<io::Error>()) {
            (Some(phrase), _) => phrase.clone(),
            (_, Some(text)) => say!("common.verbatim", text),
            _ => Phrase::verbatim(error),
        }
    }

    /// A key that the catalogue lacks stands for itself. Values are never searched for marks.
    pub fn text(&self, language: Language) -> String {
        self.fill(language, "`")
    }

    /// With quotes for the backticks that mark code in its wording.
    pub fn in_plain_text(&self, language: Language) -> String {
        self.fill(language, "\"")
    }

    fn fill(&self, language: Language, code_mark: &str) -> String {
        let Some(entry) = catalogue().get(&*self.key) else { return self.key.to_string() };
        let value = |name: &str| self.values.iter().find(|(known, _)| known == name).map(|(_, it)| it.get(language));
        let wording = match language {
            Language::English => entry.one.as_ref().filter(|_| value("count") == Some("1")).unwrap_or(&entry.en),
            Language::Chinese => &entry.zh,
        };
        let wording = wording.replace('`', code_mark);
        let mut pieces = wording.split('{');
        let mut text = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some([value(name)?, rest])) {
                Some(parts) => text.extend(parts),
                None => text.extend(["{", piece]),
            }
        }
        text
    }

    pub fn both(&self) -> Both {
        Both::from_fn(|language| self.text(language))
    }
}

/// In English, for logs and for programs that read errors.
impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text(Language::English))
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text(Language::English).fmt(f)
    }
}

impl Error for Phrase {}

impl From<io::Error> for Phrase {
    fn from(error: io::Error) -> Phrase {
        Phrase::of(&error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_not_searched_for_marks() {
        assert_eq!(Phrase::verbatim("{text} {").text(Language::Chinese), "{text} {");
    }

    #[test]
    fn a_phrase_inside_another_takes_its_language() {
        let outer = say!("common.verbatim", text = vec![say!("common.not-found"), Phrase::verbatim("x")]);
        assert_eq!(outer.text(Language::English), "no such file or directory, x");
        assert_eq!(outer.text(Language::Chinese), "文件或目录不存在、x");
    }
}
