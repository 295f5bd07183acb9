//! Searches for the orders in which a Playwright or Puppeteer test fails.
//!
//! A run of the user's command takes seconds, so this search varies less than the one for pages: what comes from
//! outside a page, its timers, and the test's own actions. Each run tries one order for every test in the command.

mod record;
mod report;
mod search;

pub use record::{Note, Ran, TestRun, TestVerdict, is_varied};
pub use report::TestReport;
pub use search::TestSearch;

use crate::token;
use tabscope_protocol::schedule::{Name, Schedule};
use tabscope_words::{Phrase, say};

/// Stands for a test in tokens. A script that has no tests goes by the empty title.
pub fn test_name(title: &str) -> Name {
    Name::default().child(title, 0)
}

/// `t`, the test's name, a dot, and the token of the schedule.
pub fn format_token(title: &str, schedule: &Schedule) -> String {
    format!("t{:08x}.{}", test_name(title).0, token::format(schedule))
}

pub fn parse_token(text: &str) -> Result<(Name, Schedule), Phrase> {
    let parts = text.trim().strip_prefix('t').and_then(|rest| rest.split_once('.'));
    let parts = parts.and_then(|(test, rest)| Some((Name(u32::from_str_radix(test, 16).ok()?), rest)));
    let (test, rest) = parts.ok_or_else(|| say!("tests.not-a-token"))?;
    Ok((test, token::parse(rest)?))
}
