//! Everything that tabscope says to people, in English and in Chinese.
//!
//! Code makes a [`Phrase`], which is a key of the catalogue and the values for its marks. Only the edge,
//! which knows the reader's language, turns it into text. The inspector's page reads the same catalogue.

mod catalogue;
mod phrase;

pub use catalogue::{Entry, catalogue};
pub use phrase::{Both, Phrase, Value};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

/// Makes a [`Phrase`] from a key, and from `name = value` or a variable for each of its marks.
#[macro_export]
macro_rules! say {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Phrase::new($key)$(.with(stringify!($name), $crate::say!(@value $name $($value)?)))*
    };
    (@value $name:ident) => { &$name };
    (@value $name:ident $value:expr) => { &$value };
}
