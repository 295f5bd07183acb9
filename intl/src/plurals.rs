//! <https://www.unicode.org/reports/tr35/tr35-numbers.html#Language_Plural_Rules>

use crate::data::parse;
use fixed_decimal::CompactDecimal;
use icu_plurals::{PluralCategory, PluralOperands, PluralRules, PluralRulesWithRanges};

pub(crate) fn rules(locale: &str, is_ordinal: bool) -> Option<PluralRules> {
    let preferences = (&parse(locale)).into();
    let make = if is_ordinal { PluralRules::try_new_ordinal } else { PluralRules::try_new_cardinal };
    make(preferences).ok()
}

pub(crate) fn operands(count: &str) -> Option<PluralOperands> {
    CompactDecimal::try_from_str(count).ok().map(|number| PluralOperands::from(&number))
}

fn name_of(category: PluralCategory) -> String {
    format!("{category:?}").to_lowercase()
}

pub fn categories(locale: &str, is_ordinal: bool) -> Option<Vec<String>> {
    let rules = rules(locale, is_ordinal)?;
    Some(rules.categories().map(name_of).collect())
}

pub fn category(locale: &str, is_ordinal: bool, count: &str) -> Option<String> {
    Some(name_of(rules(locale, is_ordinal)?.category_for(operands(count)?)))
}

/// That of a range, from those of its ends.
pub fn range_category(locale: &str, start: &str, end: &str) -> Option<String> {
    let rules = PluralRulesWithRanges::<PluralRules>::try_new_cardinal((&parse(locale)).into()).ok()?;
    let (start, end) = (PluralCategory::get_for_cldr_string(start)?, PluralCategory::get_for_cldr_string(end)?);
    Some(name_of(rules.resolve_range(start, end)))
}
