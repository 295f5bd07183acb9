//! Comparing, splitting, joining and changing the case of text.

use crate::data::parse;
use crate::parts::parts_of;
use icu_casemap::CaseMapper;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::{Collator, CollatorBorrowed};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use serde_json::{Value, json};

/// The other options are keywords of the locale: `co`, `kf` and `kn`.
pub fn collator(locale: &str, sensitivity: &str, ignores_punctuation: bool) -> Option<CollatorBorrowed<'static>> {
    let mut options = CollatorOptions::default();
    options.strength = Some(match sensitivity {
        "base" | "case" => Strength::Primary,
        "accent" => Strength::Secondary,
        _ => Strength::Tertiary,
    });
    options.case_level = Some(if sensitivity == "case" { CaseLevel::On } else { CaseLevel::Off });
    options.alternate_handling =
        Some(if ignores_punctuation { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
    Collator::try_new((&parse(locale)).into(), options).ok()
}

/// Every boundary, in UTF-16 units from 0. For words, also whether each boundary ends one.
pub fn boundaries(text: &str, granularity: &str) -> Value {
    let units: Vec<u16> = text.encode_utf16().collect();
    let (offsets, ends_word): (Vec<usize>, Vec<bool>) = match granularity {
        "word" => {
            let found = WordSegmenter::new_auto(Default::default()).segment_utf16(&units).iter_with_word_type();
            found.map(|(offset, kind)| (offset, kind.is_word_like())).unzip()
        }
        "sentence" => (SentenceSegmenter::new(Default::default()).segment_utf16(&units).collect(), Vec::new()),
        _ => (GraphemeClusterSegmenter::new().segment_utf16(&units).collect(), Vec::new()),
    };
    json!({ "offsets": offsets, "endsWord": ends_word })
}

pub fn list_parts(locale: &str, kind: &str, style: &str, items: &[String]) -> Option<Value> {
    let options = ListFormatterOptions::default().with_length(match style {
        "long" => ListLength::Wide,
        "short" => ListLength::Short,
        _ => ListLength::Narrow,
    });
    let preferences = (&parse(locale)).into();
    let formatter = match kind {
        "conjunction" => ListFormatter::try_new_and(preferences, options),
        "disjunction" => ListFormatter::try_new_or(preferences, options),
        _ => ListFormatter::try_new_unit(preferences, options),
    };
    let formatter = formatter.ok()?;
    parts_of(&formatter.format(items.iter().map(String::as_str)))
}

pub fn change_case(locale: &str, text: &str, to_upper: bool) -> String {
    let (mapper, language) = (CaseMapper::new(), parse(locale).id);
    let changed = if to_upper {
        mapper.uppercase_to_string(text, &language)
    } else {
        mapper.lowercase_to_string(text, &language)
    };
    changed.into_owned()
}
