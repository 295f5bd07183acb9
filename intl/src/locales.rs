//! <https://www.unicode.org/reports/tr35/#Unicode_locale_identifier>

use crate::data::{load, parse, request};
use icu_calendar::week::WeekInformation;
use icu_collator::provider::CollationMetadataV1;
use icu_datetime::provider::names::DatetimeNamesWeekdayV1;
use icu_locale::{Locale, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use serde_json::{Value, json};

/// None for a tag that is not well formed.
pub fn canonicalize(tag: &str) -> Option<String> {
    let mut locale = Locale::try_from_str(tag).ok()?;
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    Some(locale.to_string())
}

pub fn with_likely_subtags(tag: &str, should_add: bool) -> String {
    let (mut locale, expander) = (parse(tag), LocaleExpander::new_extended());
    if should_add {
        expander.maximize(&mut locale.id);
    } else {
        expander.minimize(&mut locale.id);
    }
    locale.to_string()
}

/// Whether there is data for more than the root locale. Every language has its own names for weekdays.
pub fn is_available(locale: &str) -> bool {
    const WIDE: &str = "5";
    let response = request::<DatetimeNamesWeekdayV1>(&icu_datetime::provider::Baked, locale, WIDE);
    let is_root = response.is_none_or(|found| found.metadata.locale.is_some_and(|it| it.language.is_unknown()));
    !is_root && !parse(locale).id.language.is_unknown()
}

pub fn has_collation(locale: &str, collation: &str) -> bool {
    load::<CollationMetadataV1>(&icu_collator::provider::Baked, locale, collation).is_some()
}

pub fn is_right_to_left(locale: &str) -> bool {
    LocaleDirectionality::new_extended().is_right_to_left(&parse(locale).id)
}

/// Monday is 1.
pub fn week(locale: &str) -> Option<Value> {
    let week = WeekInformation::try_new((&parse(locale)).into()).ok()?;
    let first_day = week.first_weekday as u8;
    let mut weekend: Vec<u8> = week.weekend().map(|day| day as u8).collect();
    weekend.sort_unstable();
    Some(json!({ "firstDay": first_day, "weekend": weekend }))
}
