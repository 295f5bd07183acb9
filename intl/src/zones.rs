//! Time zones. ICU4X has their names but not their rules, which come from Jiff's copy of the IANA database:
//! a sandboxed process cannot read the system's.

use crate::data::parse;
use icu_datetime::NoCalendarFormatter;
use icu_datetime::fieldsets::{enums::ZoneFieldSet, zone};
use icu_time::zone::iana::IanaParserExtended;
use icu_time::zone::{TimeZone, UtcOffset, ZoneNameTimestamp};
use jiff::Timestamp;
use jiff::tz::TimeZoneDatabase;

/// The canonical name of the zone that a name or an alias stands for.
pub fn find(name: &str) -> Option<String> {
    let found = IanaParserExtended::new().parse(name);
    (!found.time_zone.is_unknown()).then(|| found.canonical.to_string())
}

pub fn all() -> Vec<String> {
    IanaParserExtended::new().iter().map(|zone| zone.canonical.to_string()).collect()
}

/// Where the C library looks too. It need not be a name that `find` knows.
pub fn local_name() -> Option<String> {
    let setting = match std::env::var("TZ") {
        Ok(setting) => setting,
        Err(_) => std::fs::read_link("/etc/localtime").ok()?.to_string_lossy().into_owned(),
    };
    setting.trim_start_matches(':').rsplit("zoneinfo/").next().map(String::from)
}

/// Seconds ahead of UTC, at `time` milliseconds since 1970.
pub fn offset(name: &str, time: f64) -> Option<i32> {
    let limit = if time < 0.0 { Timestamp::MIN } else { Timestamp::MAX };
    let instant = Timestamp::from_second((time / 1000.0).floor() as i64).unwrap_or(limit);
    Some(TimeZoneDatabase::bundled().get(name).ok()?.to_offset(instant).seconds())
}

/// `style` is a value of the option `timeZoneName`. A zone that is not known is named by its offset.
pub fn display_name(locale: &str, style: &str, name: &str, offset: i32, time: f64) -> Option<String> {
    let fields = match style {
        "short" => ZoneFieldSet::SpecificShort(zone::SpecificShort),
        "long" => ZoneFieldSet::SpecificLong(zone::SpecificLong),
        "shortGeneric" => ZoneFieldSet::GenericShort(zone::GenericShort),
        "longGeneric" => ZoneFieldSet::GenericLong(zone::GenericLong),
        "shortOffset" => ZoneFieldSet::LocalizedOffsetShort(zone::LocalizedOffsetShort),
        _ => ZoneFieldSet::LocalizedOffsetLong(zone::LocalizedOffsetLong),
    };
    let formatter = NoCalendarFormatter::<ZoneFieldSet>::try_new((&parse(locale)).into(), fields).ok()?;
    let zone = TimeZone::from_iana_id(name)
        .with_offset(UtcOffset::try_from_seconds(offset).ok())
        .with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds((time / 1000.0) as i64));
    Some(formatter.format(&zone).to_string())
}
