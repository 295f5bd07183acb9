//! <https://www.unicode.org/reports/tr35/tr35-dates.html>
//!
//! A *skeleton* says what to show, in four words: the date's fields (such as "YMD"), the length ("long", "medium"
//! or "short"), the year's style ("full" or "era") and the time's last field ("hour", "minute" or "second").
//! Each may be "". Times are milliseconds since 1970 on the wall clock.

use crate::data::{load, parse};
use icu_calendar::cal::{Buddhist, ChineseTraditional, Gregorian, Japanese, Persian};
use icu_calendar::{AsCalendar, Iso};
use icu_datetime::FixedCalendarDateTimeFormatter;
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder};
use icu_datetime::fieldsets::enums::CompositeDateTimeFieldSet as FieldSet;
use icu_datetime::options::{Length, TimePrecision, YearStyle};
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_datetime::provider::fields::{Field, FieldLength, FieldNumericOverrides, FieldSymbol};
use icu_datetime::provider::pattern::{PatternItem, runtime};
use icu_datetime::provider::semantic_skeletons::DatetimePatternsGlueV1;
use icu_time::zone::UtcOffset;
use icu_time::{DateTime, ZonedDateTime};
use writeable::TryWriteable;

/// Each calendar brings its own data for every locale, so only these are linked.
macro_rules! in_calendar {
    ($name:expr, $work:ident) => {
        match $name {
            "buddhist" => $work!(Buddhist, Buddhist),
            "chinese" => $work!(ChineseTraditional, ChineseTraditional::new()),
            "japanese" => $work!(Japanese, Japanese::new()),
            "persian" => $work!(Persian, Persian),
            _ => $work!(Gregorian, Gregorian),
        }
    };
}

fn date_time<C: AsCalendar>(time: f64, calendar: C) -> DateTime<C> {
    let utc = ZonedDateTime::<Iso, UtcOffset>::from_epoch_milliseconds_and_utc_offset(time as i64, UtcOffset::zero());
    DateTime { date: utc.date.to_calendar(calendar), time: utc.time }
}

fn field_set(skeleton: &[String]) -> Option<FieldSet> {
    let [date, length, year, time] = skeleton else { return None };
    let mut builder = FieldSetBuilder::new();
    builder.date_fields = DateFields::VALUES.iter().copied().find(|fields| format!("{fields:?}") == *date);
    builder.length = Some(match length.as_str() {
        "long" => Length::Long,
        "short" => Length::Short,
        _ => Length::Medium,
    });
    builder.year_style = match year.as_str() {
        "full" => Some(YearStyle::Full),
        "era" => Some(YearStyle::WithEra),
        _ => None,
    };
    builder.time_precision = match time.as_str() {
        "hour" => Some(TimePrecision::Hour),
        "minute" => Some(TimePrecision::Minute),
        "second" => Some(TimePrecision::Second),
        _ => None,
    };
    builder.build_composite_datetime().ok()
}

/// A pattern such as `MMM d, y`. The locale's `hc` keyword chooses the clock.
pub fn pattern(locale: &str, calendar: &str, skeleton: &[String]) -> Option<String> {
    // ICU4X adds the century and the era to a distant year, so it is given a near one.
    const IN_2020: f64 = 1.6e12;
    let (preferences, fields) = ((&parse(locale)).into(), field_set(skeleton)?);
    macro_rules! find {
        ($Calendar:ty, $calendar:expr) => {{
            let formatter = FixedCalendarDateTimeFormatter::<$Calendar, FieldSet>::try_new(preferences, fields).ok()?;
            Some(formatter.format(&date_time(IN_2020, $calendar)).pattern().to_string())
        }};
    }
    in_calendar!(calendar, find)
}

/// The pattern that joins a date (`{1}`), a time (`{0}`) and a zone (`{2}`). `name` is the first letter of a length,
/// and then "dt", "dz", "tz" or "dtz".
pub fn joining_pattern(locale: &str, name: &str) -> Option<String> {
    let glue = load::<DatetimePatternsGlueV1>(&icu_datetime::provider::Baked, locale, name)?;
    Some(glue.get().pattern.to_string())
}

/// A run of one letter. ICU4X writes a field that has digits of its own, such as 初一, as a run of 17 or more.
fn one_field(letters: &str) -> Option<DateTimePattern> {
    let length = match letters.len() {
        1 => FieldLength::One,
        2 => FieldLength::Two,
        3 => FieldLength::Three,
        4 => FieldLength::Four,
        5 => FieldLength::Five,
        6 => FieldLength::Six,
        length => {
            let index = u8::try_from(length.checked_sub(17)?).ok()?;
            FieldLength::NumericOverride(FieldNumericOverrides::try_from(index).ok()?)
        }
    };
    let symbol = FieldSymbol::try_from(letters.chars().next()?).ok()?;
    Some(runtime::Pattern::from(vec![PatternItem::Field(Field { symbol, length })]).into())
}

/// The text of one field of a pattern, such as `MMM`.
pub fn field(locale: &str, calendar: &str, letters: &str, time: f64) -> Option<String> {
    let (preferences, pattern) = ((&parse(locale)).into(), one_field(letters)?);
    macro_rules! write_field {
        ($Calendar:ty, $calendar:expr) => {{
            let mut names = FixedCalendarDateTimeNames::<$Calendar, FieldSet>::try_new(preferences).ok()?;
            let formatted = names.include_for_pattern(&pattern).ok()?.format(&date_time(time, $calendar));
            formatted.try_write_to_string().ok().map(|text| text.into_owned())
        }};
    }
    in_calendar!(calendar, write_field)
}
