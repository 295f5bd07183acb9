//! The sessions that clients may resume. rustls cannot write one as bytes, so they stay here and glue gets a number.

use parking_lot::Mutex;
use rustls::client::{Tls12ClientSessionValue, Tls13ClientSessionValue};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Older ones are forgotten, which costs a full handshake.
const MOST_SESSIONS: usize = 256;

pub enum Session {
    Tls12(Tls12ClientSessionValue),
    /// It can be used only once.
    Tls13(Tls13ClientSessionValue),
}

static SESSIONS: Mutex<BTreeMap<u32, Session>> = Mutex::new(BTreeMap::new());

pub fn keep(session: Session) -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    let (number, mut sessions) = (LAST.fetch_add(1, Relaxed) + 1, SESSIONS.lock());
    sessions.insert(number, session);
    if sessions.len() > MOST_SESSIONS {
        sessions.pop_first();
    }
    number
}

pub fn tls12(number: u32) -> Option<Tls12ClientSessionValue> {
    match SESSIONS.lock().get(&number)? {
        Session::Tls12(session) => Some(session.clone()),
        Session::Tls13(_) => None,
    }
}

pub fn take_tls13(number: u32) -> Option<Tls13ClientSessionValue> {
    let mut sessions = SESSIONS.lock();
    match sessions.remove(&number)? {
        Session::Tls13(ticket) => Some(ticket),
        other => {
            sessions.insert(number, other);
            None
        }
    }
}
