//! <https://www.unicode.org/reports/tr35/tr35-numbers.html>

use crate::data::{double, load, load_for_digits, numbering_system, single};
use crate::plurals::{operands, rules};
use icu_decimal::provider::{
    Baked as Decimals, CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1, DecimalDigitsV1, DecimalSymbols,
    DecimalSymbolsV1,
};
use icu_experimental::dimension::currency::CurrencyType;
use icu_experimental::dimension::provider::currency::{
    essentials::CurrencyEssentialsV1,
    extended::CurrencyExtendedDataV1,
    fractions::CurrencyFractionsV1,
    patterns::CurrencyPatternsDataV1,
    symbols::{CurrencyDecimalSymbolsV1, CurrencySymbolsV1},
};
use icu_experimental::dimension::provider::percent::DecimalPercentV1;
use icu_experimental::provider::Baked;
use icu_pattern::SinglePlaceholder;
use serde_json::{Value, json};

/// The digits from 0 to 9.
pub fn digits(numbering_system: &str) -> Option<String> {
    let digits = load::<DecimalDigitsV1>(&Decimals, "und", numbering_system)?;
    Some(digits.get().iter().collect())
}

/// A few locales have other separators for a `currency`, which may be "".
pub fn symbols(locale: &str, currency: &str) -> Option<Value> {
    let describe = |symbols: &DecimalSymbols| {
        let (strings, sizes) = (&symbols.strings, &symbols.grouping_sizes);
        json!({
            "numberingSystem": strings.numsys(),
            "decimal": strings.decimal_separator(),
            "group": strings.grouping_separator(),
            "minus": [strings.minus_sign_prefix(), strings.minus_sign_suffix()],
            "plus": [strings.plus_sign_prefix(), strings.plus_sign_suffix()],
            "primaryGroup": sizes.primary,
            "secondaryGroup": sizes.secondary,
            "minimumGrouping": sizes.min_grouping,
        })
    };
    if numbering_system(locale).is_empty()
        && let Some(symbols) = load::<CurrencyDecimalSymbolsV1>(&Baked, locale, currency)
    {
        return Some(describe(symbols.get()));
    }
    let symbols = load_for_digits::<DecimalSymbolsV1>(&Decimals, locale)?;
    Some(describe(symbols.get()))
}

/// In `signed`, `{1}` is the sign.
pub fn percent_patterns(locale: &str) -> Option<Value> {
    let payload = load_for_digits::<DecimalPercentV1>(&Baked, locale)?;
    let percent = payload.get();
    Some(json!({
        "unsigned": single(&percent.unsigned_pattern),
        "signed": double(&percent.signed_pattern),
        "approximately": percent.approximately_sign.to_string(),
    }))
}

/// For a number whose first digit stands at `magnitude`: the power of ten that it is divided by, and its pattern.
pub fn compact_pattern(locale: &str, is_long: bool, magnitude: i32, count: &str) -> Option<Value> {
    let (operands, rules) = (operands(count)?, rules(locale, false)?);
    let choose = |patterns: &CompactPatterns<SinglePlaceholder>| -> Option<Value> {
        let entry = patterns.0.iter().take_while(|entry| i32::from(entry.sized) <= magnitude).last()?;
        let exponent = entry.sized - entry.variable.get_default().0.get();
        Some(json!({ "exponent": exponent, "pattern": single(entry.variable.get(operands, &rules).1) }))
    };
    if is_long {
        choose(load_for_digits::<DecimalCompactLongV1>(&Decimals, locale)?.get())
    } else {
        choose(load_for_digits::<DecimalCompactShortV1>(&Decimals, locale)?.get())
    }
}

pub fn currency_digits(currency: &str) -> Option<u8> {
    let fractions = load::<CurrencyFractionsV1>(&Baked, "und", "")?;
    Some(fractions.get().resolve(CurrencyType::try_from_str(currency).ok()?).digits)
}

/// `display` is a value of `currencyDisplay`. In the patterns, `{1}` is the symbol.
pub fn currency_patterns(locale: &str, currency: &str, display: &str, is_accounting: bool) -> Option<Value> {
    let narrow = || load::<CurrencySymbolsV1>(&Baked, locale, &format!("{currency}n"));
    let usual = || load::<CurrencySymbolsV1>(&Baked, locale, currency);
    let found = match display {
        "narrowSymbol" => narrow().or_else(usual),
        "symbol" => usual(),
        _ => None,
    };
    let (symbol, starts, ends) = match found.as_ref().map(|payload| payload.get()) {
        Some(symbol) => (symbol.as_str(), symbol.starts_with_letter(), symbol.ends_with_letter()),
        None => (currency, true, true),
    };
    let payload = load_for_digits::<CurrencyEssentialsV1>(&Baked, locale)?;
    let patterns = payload.get();
    let (positive, negative) = if is_accounting {
        (patterns.get_positive_accounting(starts, ends), patterns.get_negative_accounting(starts, ends))
    } else {
        (patterns.get_positive(starts, ends), patterns.get_negative(starts, ends))
    };
    Some(json!({ "symbol": symbol, "positive": double(positive), "negative": negative.map(double) }))
}

/// As in "2 US dollars". In the pattern, `{1}` is the name.
pub fn currency_name_pattern(locale: &str, currency: &str, count: &str) -> Option<Value> {
    let (operands, rules) = (operands(count)?, rules(locale, false)?);
    let names = load::<CurrencyExtendedDataV1>(&Baked, locale, currency);
    let name = names.as_ref().map_or(currency, |names| names.get().get(operands, &rules));
    let patterns = load::<CurrencyPatternsDataV1>(&Baked, locale, "")?;
    Some(json!({ "name": name, "pattern": double(patterns.get().get(operands, &rules)) }))
}
