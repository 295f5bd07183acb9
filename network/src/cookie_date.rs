//! <https://httpwg.org/specs/rfc6265.html#cookie-date>, which takes far more than an HTTP date.

use std::time::SystemTime;
use time::{Date, Month};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The number that a token starts with, if it has that many digits.
fn number(token: &str, digits: std::ops::RangeInclusive<usize>) -> Option<u16> {
    let length = token.bytes().take_while(u8::is_ascii_digit).count();
    token[..length].parse().ok().filter(|_| digits.contains(&length))
}

fn time_of_day(token: &str) -> Option<[u16; 3]> {
    token.splitn(3, ':').map(|part| number(part, 1..=2)).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn parse(text: &str) -> Option<SystemTime> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.to_ascii_lowercase().split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != ':') {
        if let (None, Some(found)) = (time, time_of_day(token)) {
            time = Some(found);
        } else if let (None, Some(found)) = (day, number(token, 1..=2)) {
            day = Some(found);
        } else if let (None, Some(found)) = (month, MONTHS.iter().position(|name| token.starts_with(name))) {
            month = Some(Month::January.nth_next(found as u8));
        } else if year.is_none() {
            year = number(token, 2..=4);
        }
    }
    let year = match year? {
        year @ ..70 => year + 2000,
        year @ ..100 => year + 1900,
        year => year,
    };
    let [hour, minute, second] = time?.map(|part| part as u8);
    let date = Date::from_calendar_date(year.into(), month?, day? as u8).ok()?;
    Some(date.with_hms(hour, minute, second).ok()?.assume_utc().into())
}
