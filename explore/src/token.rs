//! A schedule as a word that people can copy.
//!
//! It is `v` and a version, and then, if there are delays, a dot and their bytes in URL-safe base64. A
//! delay is the names of its event and of its `until`, or its event's twice when it has none, each
//! in four little-endian bytes. The version says which choices and names the delays are about.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use tabscope_protocol::schedule::{Delay, Name, Schedule};
use tabscope_words::{Phrase, say};

const VERSION: u32 = 2;

pub fn format(schedule: &Schedule) -> String {
    let names = schedule.0.iter().flat_map(|delay| [delay.event, delay.until.unwrap_or(delay.event)]);
    let bytes: Vec<u8> = names.flat_map(|name| name.0.to_le_bytes()).collect();
    if bytes.is_empty() { format!("v{VERSION}") } else { format!("v{VERSION}.{}", BASE64.encode(bytes)) }
}

pub fn parse(token: &str) -> Result<Schedule, Phrase> {
    let token = token.trim();
    let (version, delays) = token.split_once('.').unwrap_or((token, ""));
    match version.strip_prefix('v').and_then(|number| number.parse::<u32>().ok()) {
        Some(VERSION) => {}
        None | Some(0) => return Err(say!("token.not-a-token")),
        Some(version @ ..VERSION) => return Err(say!("token.too-old", version)),
        Some(version) => return Err(say!("token.too-new", version)),
    }
    let bytes = BASE64
        .decode(delays)
        .ok()
        .filter(|bytes| bytes.len() % 8 == 0 && !token.ends_with('.'))
        .ok_or_else(|| say!("token.damaged"))?;
    let names: Vec<Name> = bytes.as_chunks().0.iter().map(|name| Name(u32::from_le_bytes(*name))).collect();
    let delays = names
        .as_chunks()
        .0
        .iter()
        .map(|[event, until]| Delay { event: *event, until: (until != event).then_some(*until) });
    Ok(Schedule(delays.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_come_back_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut delay =
                || Delay { event: Name(random.u32(..)), until: random.bool().then(|| Name(random.u32(..))) };
            let schedule = Schedule((0..length).map(|_| delay()).collect());
            assert_eq!(parse(&format(&schedule)), Ok(schedule));
        }
    }
}
