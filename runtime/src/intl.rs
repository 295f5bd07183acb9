//! The natives of `Intl`, as `js/intl/native.d.ts` describes them. They are made when glue first asks for them.

use crate::engine::{Js, Natives, Text, Value, ctx, function, glue, range_error, undefined, with_string_bytes};
use tabscope_intl::{dates, locales, names, numbers, plurals, text, units, zones};

fn from_json(json: Option<serde_json::Value>) -> Js<Value> {
    json.map_or_else(|| Ok(undefined()), |json| ctx().json_parse(json.to_string()))
}

fn create_collator(Text(locale): Text, Text(sensitivity): Text, ignores_punctuation: bool) -> Js<Value> {
    let collator = text::collator(&locale, &sensitivity, ignores_punctuation);
    let collator = collator.ok_or_else(|| range_error("Incorrect locale information provided"))?;
    function("compare", move |left: Value, right: Value| -> Js<i32> {
        with_string_bytes(&left, |left| with_string_bytes(&right, |right| collator.compare_utf8(left, right) as i32))?
    })
}

fn add_locales(natives: &Natives) {
    natives.add("canonicalizeLocale", |Text(tag)| locales::canonicalize(&tag));
    natives.add("withLikelySubtags", |Text(tag), should_add: bool| locales::with_likely_subtags(&tag, should_add));
    natives.add("isAvailableLocale", |Text(locale)| locales::is_available(&locale));
    natives.add("hasCollation", |Text(locale), Text(collation)| locales::has_collation(&locale, &collation));
    natives.add("isRightToLeft", |Text(locale)| locales::is_right_to_left(&locale));
    natives.add("weekInfo", |Text(locale)| from_json(locales::week(&locale)));
    natives.add("displayName", |Text(locale), Text(kind), Text(code), is_short: bool| {
        names::display_name(&locale, &kind, &code, is_short)
    });
}

fn add_numbers(natives: &Natives) {
    natives.add("digitsOf", |Text(system)| numbers::digits(&system));
    natives.add("numberSymbols", |Text(locale), Text(currency)| from_json(numbers::symbols(&locale, &currency)));
    natives.add("percentPatterns", |Text(locale)| from_json(numbers::percent_patterns(&locale)));
    natives.add("compactPattern", |Text(locale), is_long: bool, magnitude: i32, Text(count)| {
        from_json(numbers::compact_pattern(&locale, is_long, magnitude, &count))
    });
    natives.add("currencyDigits", |Text(currency)| numbers::currency_digits(&currency));
    natives.add("currencyPatterns", |Text(locale), Text(currency), Text(display), is_accounting: bool| {
        from_json(numbers::currency_patterns(&locale, &currency, &display, is_accounting))
    });
    natives.add("currencyNamePattern", |Text(locale), Text(currency), Text(count)| {
        from_json(numbers::currency_name_pattern(&locale, &currency, &count))
    });
    natives.add("pluralCategories", |Text(locale), is_ordinal: bool| plurals::categories(&locale, is_ordinal));
    natives.add("pluralCategory", |Text(locale), is_ordinal: bool, Text(count)| {
        plurals::category(&locale, is_ordinal, &count)
    });
    natives.add("pluralRangeCategory", |Text(locale), Text(start), Text(end)| {
        plurals::range_category(&locale, &start, &end)
    });
    natives.add("unitPattern", |Text(locale), Text(unit), Text(style), Text(count)| {
        units::unit_pattern(&locale, &unit, &style, &count)
    });
    natives.add("relativePattern", |Text(locale), Text(unit), Text(style), is_past: bool, Text(count)| {
        units::relative_pattern(&locale, &unit, &style, is_past, &count)
    });
    natives.add("relativeName", |Text(locale), Text(unit), Text(style), offset: i32| {
        units::relative_name(&locale, &unit, &style, offset)
    });
}

fn add_dates(natives: &Natives) {
    natives.add("datePattern", |Text(locale), Text(calendar), skeleton: Vec<String>| {
        dates::pattern(&locale, &calendar, &skeleton)
    });
    natives.add("joiningPattern", |Text(locale), Text(name)| dates::joining_pattern(&locale, &name));
    natives.add("dateField", |Text(locale), Text(calendar), Text(letters), time: f64| {
        dates::field(&locale, &calendar, &letters, time)
    });
    natives.add("canonicalTimeZone", |Text(name)| zones::find(&name));
    natives.add("timeZones", zones::all);
    natives.add("localTimeZone", zones::local_name);
    natives.add("timeZoneOffset", |Text(name), time: f64| zones::offset(&name, time));
    natives.add("timeZoneName", |Text(locale), Text(style), Text(name), offset: i32, time: f64| {
        zones::display_name(&locale, &style, &name, offset, time)
    });
}

fn add_text(natives: &Natives) {
    natives.add("createCollator", create_collator);
    natives.add("boundaries", |Text(input), Text(granularity)| from_json(Some(text::boundaries(&input, &granularity))));
    natives.add("listParts", |Text(locale), Text(kind), Text(style), items: Vec<String>| {
        from_json(text::list_parts(&locale, &kind, &style, &items))
    });
    natives.add("changeCase", |Text(locale), Text(input), to_upper: bool| text::change_case(&locale, &input, to_upper));
}

pub(crate) fn install(natives: &Natives) {
    natives.add("intlNatives", || -> Js<Value> {
        const NAME: &str = "runtime/intl/native";
        let natives = Natives::module(NAME)?;
        add_locales(&natives);
        add_numbers(&natives);
        add_dates(&natives);
        add_text(&natives);
        glue::require(NAME)
    });
}
