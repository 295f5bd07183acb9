//! Amounts of a unit: "3 km", "3 days ago". A `style` is "long", "short" or "narrow".

use crate::data::{load, request, single};
use crate::plurals::{operands, rules};
use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_provider::DataPayload;

/// ICU4X has units of duration, length, mass, area and volume.
pub fn unit_pattern(locale: &str, unit: &str, style: &str, count: &str) -> Option<String> {
    let (operands, rules, name) = (operands(count)?, rules(locale, false)?, format!("{style}-{unit}"));
    // A unit is in one table or another by how usual it is in a locale. The match for the longest locale is right.
    let mut found = Vec::new();
    macro_rules! search {
        ($($Marker:ident)*) => {$(
            if let Some(response) = request::<$Marker>(&Baked, locale, &name) {
                let length = response.metadata.locale.map_or(usize::MAX, |it| it.to_string().replace("und", "").len());
                found.push((length, single(response.payload.get().get(operands, &rules))));
            }
        )*};
    }
    search!(UnitsNamesDurationCoreV1 UnitsNamesDurationOutlierV1);
    search!(UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1);
    search!(UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1);
    search!(UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1);
    search!(UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1);
    found.into_iter().max().map(|(_, pattern)| pattern)
}

fn relative_times(locale: &str, unit: &str, style: &str) -> Option<DataPayload<DatetimeRelativeDayLongV1>> {
    macro_rules! by_style {
        ($Long:ident $Short:ident $Narrow:ident) => {
            match style {
                "long" => load::<$Long>(&Baked, locale, "")?.cast(),
                "short" => load::<$Short>(&Baked, locale, "")?.cast(),
                _ => load::<$Narrow>(&Baked, locale, "")?.cast(),
            }
        };
    }
    Some(match unit {
        "second" => {
            by_style!(DatetimeRelativeSecondLongV1 DatetimeRelativeSecondShortV1 DatetimeRelativeSecondNarrowV1)
        }
        "minute" => {
            by_style!(DatetimeRelativeMinuteLongV1 DatetimeRelativeMinuteShortV1 DatetimeRelativeMinuteNarrowV1)
        }
        "hour" => by_style!(DatetimeRelativeHourLongV1 DatetimeRelativeHourShortV1 DatetimeRelativeHourNarrowV1),
        "day" => by_style!(DatetimeRelativeDayLongV1 DatetimeRelativeDayShortV1 DatetimeRelativeDayNarrowV1),
        "week" => by_style!(DatetimeRelativeWeekLongV1 DatetimeRelativeWeekShortV1 DatetimeRelativeWeekNarrowV1),
        "month" => by_style!(DatetimeRelativeMonthLongV1 DatetimeRelativeMonthShortV1 DatetimeRelativeMonthNarrowV1),
        "quarter" => {
            by_style!(DatetimeRelativeQuarterLongV1 DatetimeRelativeQuarterShortV1 DatetimeRelativeQuarterNarrowV1)
        }
        "year" => by_style!(DatetimeRelativeYearLongV1 DatetimeRelativeYearShortV1 DatetimeRelativeYearNarrowV1),
        _ => return None,
    })
}

pub fn relative_pattern(locale: &str, unit: &str, style: &str, is_past: bool, count: &str) -> Option<String> {
    let (payload, rules) = (relative_times(locale, unit, style)?, rules(locale, false)?);
    let patterns = if is_past { &payload.get().past } else { &payload.get().future };
    Some(single(patterns.get(operands(count)?, &rules)))
}

/// A word such as "yesterday".
pub fn relative_name(locale: &str, unit: &str, style: &str, offset: i32) -> Option<String> {
    let payload = relative_times(locale, unit, style)?;
    payload.get().get_relative(i8::try_from(offset).ok()?).map(String::from)
}
