//! Reading a saved trace.
//!
//! `file` and `event` parse it, and `index` finds things in it. `trace show` picks the rows of a
//! `sequence`, which `diagram` or `mermaid` draws. `trace why` does a `search`, follows the `chain`
//! of causes, works out the `delays` and tells the `story`. The inspector gets the same causes, and
//! each event's sentence, as `notes`.
//!
//! Anyone may have written the file, so no id, time or text in it is trusted.

mod chain;
mod delays;
pub mod diagram;
mod event;
mod file;
mod index;
pub mod mermaid;
pub mod notes;
mod search;
pub mod sequence;
mod story;
mod terminal;

pub use file::{TraceFile, starts_like_a_trace};
pub use index::Trace;
pub use terminal::fit;

use tabscope_words::{Language, Phrase, say};

/// The lines that follow the `nth` event that has `text` back to its first cause. It counts from 1.
pub fn why(trace: &Trace, text: &str, nth: usize, unfolded: bool, language: Language) -> Result<Vec<String>, Phrase> {
    let matches = search::matches(trace, text, language);
    let (text, count) = (terminal::quoted(text), matches.len());
    let target = matches.get(nth - 1).ok_or_else(|| match count {
        0 => say!("why.no-match", text),
        _ => say!("why.too-few", nth, text, count),
    })?;
    let mut lines = story::tell(trace, &chain::follow(trace, target), unfolded, language);
    if count > 1 {
        let others = say!("why.other-matches", nth, count, text);
        lines.extend([String::new(), others.text(language)]);
    }
    Ok(lines)
}
